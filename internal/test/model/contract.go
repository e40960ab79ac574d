package model

import (
	"math/big"
	"slices"
	"time"
)

// The venues of perpetuals. Only the first has candles of the mark.
const (
	OKX         = "okx"
	Hyperliquid = "hyperliquid"
)

// A Listing is a coin's perpetual at one venue.
type Listing struct{ Venue, Coin string }

// A Contract is what a venue has of a perpetual besides its trades.
type Contract struct {
	Mark *big.Rat
	// Tiers go from small to large, and Funding from old to new.
	Tiers   []Tier
	Funding []Funding
}

// A Tier holds for positions up to a quantity or a notional. A nil bound does not apply.
type Tier struct {
	MaxQuantity, MaxNotional            *big.Rat
	MaxLeverage, Maintenance, Deduction *big.Rat
}

// A Funding is a settled rate.
type Funding struct {
	Time time.Time
	Rate *big.Rat
}

// venueOf is the venue that a position stays with or, with none, the one that would open it.
func (a *Account) venueOf(coin string) string {
	if p, held := a.positions[coin]; held {
		return p.venue
	}
	return a.world.TradedAt[coin]
}

// isStranded reports whether a position is at another venue than the one that trades its coin.
func (a *Account) isStranded(coin string) bool { return a.venueOf(coin) != a.world.TradedAt[coin] }

// halts reports whether a venue quotes a coin without trading it.
func (w *World) halts(venue, coin string) bool {
	home, isPerpetual := w.TradedAt[coin]
	return w.Venues[venue].Halted == coin || isPerpetual && venue != home
}

// mark is a contract's live mark at a venue, or nil.
func (w *World) mark(coin, venue string) *big.Rat {
	contract := w.Contracts[Listing{venue, coin}]
	if _, live := w.live(coin); !live || contract == nil || !w.answers(w.Venues[venue]) {
		return nil
	}
	return contract.Mark
}

// tier is the one for a quantity at a price. The last has no end.
func (c *Contract) tier(quantity, price *big.Rat) Tier {
	within := func(size, bound *big.Rat) bool { return bound == nil || !above(size, bound) }
	return c.Tiers[slices.IndexFunc(c.Tiers, func(t Tier) bool {
		return within(quantity, t.MaxQuantity) && within(mul(quantity, price), t.MaxNotional)
	})]
}

// marksIn is how a position's mark moved during a candle, and what a fill calls that.
func (p position) marksIn(c Candle) (Candle, string) {
	if p.venue == OKX && c.Mark != nil {
		return *c.Mark, "mark_candle"
	}
	return c, "candle"
}

// FindCandle returns where the candle of a time is, or would be.
func FindCandle(candles []Candle, opens time.Time) (int, bool) {
	return slices.BinarySearchFunc(candles, opens, func(c Candle, t time.Time) int { return c.Time.Compare(t) })
}
