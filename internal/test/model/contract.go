package model

import (
	"math/big"
	"slices"
	"time"
)

// The venues of perpetuals, in the order in which they are asked. Only the first has candles of the mark.
const (
	OKX         = "okx"
	Hyperliquid = "hyperliquid"
)

// A Listing is a coin's perpetual at one venue.
type Listing struct{ Venue, Coin string }

// A Contract is what a venue has of a perpetual besides its trades.
type Contract struct {
	Mark *big.Rat
	// Tiers go from small to large, and the others from old to new.
	Tiers       []Tier
	MarkCandles []Candle
	Funding     []Funding
}

// A Tier holds for positions up to a quantity, or from a notional on. A nil bound does not apply.
type Tier struct {
	MaxQuantity, MinNotional            *big.Rat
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
	return a.world.quotingVenue(coin)
}

func (w *World) quotingVenue(coin string) string {
	if w.mark(coin, OKX) != nil && w.Venues[OKX].Halted != coin {
		return OKX
	}
	return Hyperliquid
}

// mark is a contract's live mark at a venue, or nil.
func (w *World) mark(coin, venue string) *big.Rat {
	contract := w.Contracts[Listing{venue, coin}]
	if _, live := w.live(coin); !live || contract == nil || !w.answers(w.Venues[venue]) {
		return nil
	}
	return contract.Mark
}

// tier is the one for a position's size. The last has no end.
func (w *World) tier(coin string, p position) Tier {
	tiers := w.Contracts[Listing{p.venue, coin}].Tiers
	for i, tier := range tiers[:len(tiers)-1] {
		next := tiers[i+1].MinNotional
		if tier.MaxQuantity != nil && !above(p.quantity, tier.MaxQuantity) || next != nil && above(next, p.cost) {
			return tier
		}
	}
	return tiers[len(tiers)-1]
}

// markCandles are the candles that the mark is read from, with what a fill calls them.
func (a *Account) markCandles(coin string) ([]Candle, string) {
	if a.position(coin).venue == OKX {
		return a.world.Contracts[Listing{OKX, coin}].MarkCandles, "mark_candle"
	}
	return a.world.Candles[coin], "candle"
}

// A markCandle is what the mark did in a minute, and what a fill calls that.
type markCandle struct {
	Candle
	basis string
}

// markCandle goes with a candle of trades, which stands in if there is none.
func (a *Account) markCandle(coin string, trades Candle) markCandle {
	candles, basis := a.markCandles(coin)
	if i, found := FindCandle(candles, trades.Time); found {
		return markCandle{candles[i], basis}
	}
	return markCandle{trades, "candle"}
}

// FindCandle returns where the candle of a time is, or would be.
func FindCandle(candles []Candle, opens time.Time) (int, bool) {
	return slices.BinarySearchFunc(candles, opens, func(c Candle, t time.Time) int { return c.Time.Compare(t) })
}
