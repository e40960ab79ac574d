package account

import (
	"time"

	"attest/internal/money"
)

// A proposal is a new order, sized and priced but not yet admitted. One that
// fills at once and one that rests are proposed alike.
type proposal struct {
	Order
	// given holds the prices that were sent with it just now.
	given []namedAmount
	data  MarketData
	// book is set if the fill model walks one, and levels if this order would take from it.
	book   *Book
	levels []Level
	rests  bool
	// price is what the order is sized at: the touch, or its own price if it rests.
	price    money.Amount
	quantity money.Amount
	// opens is the part of the quantity that opens a position or adds to one.
	opens money.Amount
	// whole is set if the quantity is all of the position.
	whole bool
	// trade is the fill or, if the order rests, the one that it expects.
	trade Trade
}

func (s State) propose(o Order, quote Quote, book *Book) proposal {
	touch := quote.Touch(o.Side)
	p := proposal{
		Order: o, given: o.prices(), data: MarketData{Quote: &quote}, book: book, price: touch,
		rests: o.restsAt(touch) || o.IsQueued(),
	}
	if book != nil {
		p.data.PairRules = book.Rules
	}
	if p.rests {
		p.price = o.SizingPrice()
	} else if book != nil {
		p.levels = book.levelsFor(o.Side)
	}
	p.quantity, p.whole = currentRules.size(s, o, p.price, p.levels, p.data.PairRules)
	if p.rests {
		p.trade = currentRules.expectedTrade(o, p.quantity)
	} else {
		p.trade, p.data.Levels = currentRules.tradeAtOnce(o, p.quantity, touch, p.levels)
	}
	p.opens = s.opening(o.Request, p.quantity)
	p.MarginTerms = s.marginTerms(p)
	return p
}

// sized is the request with the quantity that it has come to.
func (p proposal) sized() Request { return p.Sized(p.quantity) }

// sent is when the order was placed or, if it is being amended, when that is.
func (p proposal) sent() time.Time {
	if p.Amended.IsZero() {
		return p.Placed
	}
	return p.Amended
}

// value is the order's size in money, before slippage.
func (p proposal) value() money.Amount { return p.quantity.Mul(p.price) }

// openedValue is the part of that which adds exposure.
func (p proposal) openedValue() money.Amount { return p.opens.Mul(p.price) }

// mark is the price that a position in the order's coin is valued at.
func (p proposal) mark() money.Amount { return p.data.Quote.markFor(p.Symbol) }

// places is how many more of the account's open orders it would take up.
func (p proposal) places() int {
	if p.rests {
		return p.Request.places()
	}
	return p.ExitCount()
}
