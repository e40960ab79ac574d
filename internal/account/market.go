package account

import (
	"strings"

	"attest/internal/money"
)

// A Market is the kind of instrument that an account trades. An account has one
// for life, and with it one currency.
type Market string

const (
	// Spot is coins that are bought outright for USDT. It is the market of every
	// account whose first entry names no other.
	Spot Market = "spot"
	// Perps is perpetual futures with isolated margin in USDT.
	Perps Market = "perps"
	// Stocks is US shares and ETFs, bought outright for USD.
	Stocks Market = "stocks"
)

// MarketNames lists the markets as settings and arguments spell them.
func MarketNames() []string { return []string{string(Spot), string(Perps), string(Stocks)} }

// HowToGetPerps ends the refusal of what only a perps account can do.
const HowToGetPerps = "For shorts and leverage, the owner can open a perps account: " +
	"`attest accounts create NAME --market perps`."

// HowToGetStocks ends the refusal of a ticker that may be a stock's.
const HowToGetStocks = "For US stocks and ETFs, the owner can open a stocks account: " +
	"`attest accounts create NAME --market stocks`."

// A Currency is what an account's cash, prices and limits are counted in.
type Currency string

// Currency returns the currency of the market's accounts.
func (m Market) Currency() Currency { return m.mechanics().currency() }

// Wording names a market's kinds of order, in the plural, and what they trade.
type Wording struct {
	// Adding orders are those that the limits hold up. Reducing ones pass.
	Adding, Reducing string
	// Counted is a shorter name for Adding, to follow a number or an adjective.
	Counted string
	// Asset is what one symbol names, and Units what its quantity counts.
	Asset, Units string
}

// Capitalized makes some words fit to begin a sentence.
func Capitalized(words string) string { return strings.ToUpper(words[:1]) + words[1:] }

// Wording returns the market's words for its orders.
func (m Market) Wording() Wording { return m.mechanics().wording() }

// mechanics are what differs between markets in the books.
type mechanics interface {
	currency() Currency
	wording() Wording
	// increasesExposure reports whether a request opens a position or adds to one.
	increasesExposure(held Position, r Request) bool
	// checkPosition refuses a quantity that the position does not allow.
	checkPosition(held Position, r Request, quantity money.Amount) *Refusal
	// charge is the fee that a trade pays.
	charge(held Position, o Order, trade Trade) money.Amount
	// reserve is the cash that must be free for a trade, and that a resting order holds back.
	reserve(held Position, o Order, trade Trade, fee money.Amount) money.Amount
	// book works out what a trade does to the position and to cash.
	book(held Position, o Order, trade Trade, fee money.Amount) (booking, error)
	// mark is the price of a quote that positions are valued at, or zero if it has none.
	mark(Quote) money.Amount
	// value is what a position adds to equity at a mark.
	value(held Position, mark money.Amount) money.Amount
	// stake is the cash that is tied up in a position. Its unrealized P&L is its value less that.
	stake(held Position) money.Amount
}

func (m Market) mechanics() mechanics {
	switch m {
	case Perps:
		return perps{}
	case Stocks:
		return stocks{}
	}
	return spot{}
}

// A booking is what a trade does to the books.
type booking struct {
	position Position
	// cashFlow is negative for what is paid.
	cashFlow, realized money.Amount
	// closes is the quantity that it takes off a perpetual's position.
	closes money.Amount
}

// Currency returns the account's currency.
func (s State) Currency() Currency { return s.Market.Currency() }

// Stake is the cash that is tied up in a position: a coin's cost, or a perpetual's margin.
func (m Market) Stake(held Position) money.Amount { return m.mechanics().stake(held) }

// IncreasesExposure reports whether a request would put more at risk. The kill switch stops such
// an order, and never one that only reduces a position. Whether an order flips a position is known
// only from its quantity, so a request for a notional should be Sized first.
func (s State) IncreasesExposure(r Request) bool {
	return s.Market.mechanics().increasesExposure(s.Positions[r.Symbol], r)
}

// WouldAdd is IncreasesExposure for an open order.
func (s State) WouldAdd(r Resting) bool { return s.IncreasesExposure(r.Sized(r.Size)) }

// opening is the part of a request's quantity that opens a position or adds to one.
func (s State) opening(r Request, quantity money.Amount) money.Amount {
	switch held := s.Positions[r.Symbol]; {
	case !s.IncreasesExposure(r.Sized(quantity)):
		return money.Zero
	case held.isClosedBy(r.Side):
		return quantity.Sub(held.Quantity)
	}
	return quantity
}

func (s State) fee(o Order, trade Trade) money.Amount {
	return s.Market.mechanics().charge(s.Positions[o.Symbol], o, trade)
}

// cashNeeded is what an order must have free to make a trade, its fee included.
func (s State) cashNeeded(o Order, trade Trade) money.Amount {
	return s.Market.mechanics().reserve(s.Positions[o.Symbol], o, trade, s.fee(o, trade))
}

func (s State) book(o Order, trade Trade, fee money.Amount) (booking, error) {
	return s.Market.mechanics().book(s.Positions[o.Symbol], o, trade, fee)
}
