package account

import "attest/internal/money"

// A Market is the kind of instrument that an account trades. An account has one
// for life, and with it one currency.
type Market string

const (
	// Spot is coins that are bought outright for USDT. It is the market of every
	// account whose first entry names no other.
	Spot Market = "spot"
	// Perps is perpetual futures with isolated margin in USDT.
	Perps Market = "perps"
)

// MarketNames lists the markets as settings and arguments spell them.
func MarketNames() []string { return []string{string(Spot), string(Perps)} }

// HowToGetPerps ends the refusal of what only a perps account can do.
const HowToGetPerps = "For shorts and leverage, the owner can open a perps account: " +
	"`attest accounts create NAME --market perps`."

// A Currency is what an account's cash, prices and limits are counted in.
type Currency string

// Currency returns the currency of the market's accounts.
func (m Market) Currency() Currency { return m.mechanics().currency() }

// mechanics are all that differs between markets in the books. The rest of the
// package asks them, and compares an order's side only to choose a price.
type mechanics interface {
	currency() Currency
	// increasesExposure reports whether a request opens a position or adds to one.
	increasesExposure(held Position, r Request) bool
	// checkPosition refuses a quantity that the position does not allow.
	checkPosition(held Position, r Request, quantity money.Amount) *Refusal
	// reserve is the cash that must be free for a trade, and that a resting order holds back.
	reserve(held Position, r Request, trade Trade, fee money.Amount) money.Amount
	// book works out what a trade does to the position and to cash.
	book(held Position, r Request, trade Trade, fee money.Amount) (booking, error)
	// mark is the price of a quote that positions are valued at.
	mark(Quote) money.Amount
	// value is what a position adds to equity at a mark.
	value(held Position, mark money.Amount) money.Amount
}

// Spot is the only market so far.
func (Market) mechanics() mechanics { return spot{} }

// A booking is what a trade does to the books.
type booking struct {
	position Position
	// cashFlow is negative for what is paid.
	cashFlow, realized money.Amount
}

// Currency returns the account's currency.
func (s State) Currency() Currency { return s.Market.Currency() }

// IncreasesExposure reports whether a request would put more at risk. The kill
// switch stops such an order, and never one that only reduces a position.
func (s State) IncreasesExposure(r Request) bool {
	return s.Market.mechanics().increasesExposure(s.Positions[r.Symbol], r)
}

// cashNeeded is what an order must have free to make a trade, its fee included.
func (s State) cashNeeded(o Order, trade Trade) money.Amount {
	return s.Market.mechanics().reserve(s.Positions[o.Symbol], o.Request, trade, currentRules.fee(o, trade))
}

func (s State) book(f Filled) (booking, error) {
	return s.Market.mechanics().book(s.Positions[f.Order.Symbol], f.Order.Request, f.Trade, f.Fee)
}
