package account

import (
	"cmp"
	"fmt"
	"time"

	"attest/internal/money"
)

// MaxOpenOrders is how many orders may rest in one account.
const MaxOpenOrders = 200

// A proposal is a new order, sized and priced but not yet admitted. One that
// fills at once and one that rests are proposed alike.
type proposal struct {
	Order
	data  MarketData
	rests bool
	// price is what the order is sized at: the touch, or its own price if it rests.
	price    money.Amount
	quantity money.Amount
	// whole is set if the quantity is all of the position.
	whole bool
	// trade is the fill or, if the order rests, the one that it expects.
	trade Trade
}

func (s State) propose(o Order, quote Quote, book *Book) proposal {
	touch := quote.Touch(o.Side)
	p := proposal{Order: o, data: MarketData{Quote: &quote}, rests: o.restsAt(touch), price: touch}
	var levels []Level
	if book != nil {
		p.data.PairRules, levels = book.Rules, book.against(o.Side)
	}
	if p.rests {
		p.price = o.OwnPrice()
	}
	p.quantity, p.whole = currentRules.size(s, o.Request, p.price, p.data.PairRules)
	if p.rests {
		p.trade = currentRules.expectedTrade(o, p.quantity)
	} else {
		p.trade, p.data.Levels = currentRules.tradeAtOnce(o, p.quantity, touch, levels)
	}
	return p
}

// admit is the ladder of checks that every new order climbs once it has a price.
// The first refusal wins. No audit runs these, so they can grow stricter without
// failing old fills.
func (s State) admit(p proposal, prices Prices) *Refusal {
	return cmp.Or(
		s.checkKillSwitch(p.Request, p.Placed),
		s.checkRiskIsKnown(p, prices),
		p.checkTick(),
		p.checkEntry(),
		p.checkExits(),
		p.checkMinimum(),
		s.checkSizeLimit(p),
		s.Market.mechanics().checkPosition(s.Positions[p.Symbol], p.Request, p.quantity),
		p.checkDepth(),
		s.checkCash(p),
		s.checkRoom(p),
	)
}

func (s State) checkKillSwitch(r Request, now time.Time) *Refusal {
	trip := s.Today(now).Trip
	if trip == nil || !s.IncreasesExposure(r) {
		return nil
	}
	return Refuse(KillSwitch, "The kill switch is on: %s. Buys are refused until the next UTC day, "+
		"unless the owner lifts it. Sells still work.", trip.Reason(s.Currency()))
}

func (s State) checkRiskIsKnown(p proposal, prices Prices) *Refusal {
	unquoted := s.Unquoted(prices)
	if unquoted == nil || !s.IncreasesExposure(p.Request) {
		return nil
	}
	return Refuse(RiskUnknown, "The day's loss cannot be measured, because the position in %s has no live price (%s). "+
		"Buys wait until it has one; sells still work. If the coin is gone for good, tell the owner.",
		unquoted[0].Coin(), prices.Why(unquoted[0]))
}

func (p proposal) checkTick() *Refusal {
	tick := p.data.PairRules.Tick
	for _, named := range p.prices() {
		if below := inSteps(named.price, tick); !below.Equal(named.price) {
			return Refuse(InvalidOrder, "The %s price %s is not a multiple of the pair's tick, %s. Use %s or %s.",
				named.name, named.price.Grouped(), tick, below.Grouped(), below.Add(tick).Grouped())
		}
	}
	return nil
}

// checkEntry refuses a stop that would not wait, and a limit that may not.
func (p proposal) checkEntry() *Refusal {
	switch touch := p.data.Quote.Touch(p.Side); {
	case p.IsStop() && p.triggersAt(touch):
		return Refuse(InvalidOrder, "stop_price %s would trigger at once, as the market is at %s. "+
			"A stop sell goes below the market and a stop buy above it. To trade now, leave stop_price out.",
			p.StopPrice.Grouped(), touch.Grouped())
	case p.rests && !p.IsStop() && !p.GTC:
		return Refuse(LimitNotMarketable, "A %s limit of %s does not reach the market, which is at %s. "+
			`Move the limit, leave it out, or send time_in_force "gtc" to let the order wait.`,
			p.Side, p.LimitPrice.Grouped(), touch.Grouped())
	}
	return nil
}

// checkExits refuses an exit that would fill as soon as it is placed.
func (p proposal) checkExits() *Refusal {
	entry := p.data.Quote.Bid
	if p.rests {
		entry = p.OwnPrice()
	}
	switch {
	case !p.StopLoss.IsZero() && !p.StopLoss.Below(entry):
		return Refuse(InvalidOrder, "stop_loss %s would trigger at once. Set it below %s.",
			p.StopLoss.Grouped(), entry.Grouped())
	case !p.TakeProfit.IsZero() && !p.TakeProfit.Above(entry):
		return Refuse(InvalidOrder, "take_profit %s would fill at once. Set it above %s.",
			p.TakeProfit.Grouped(), entry.Grouped())
	}
	return nil
}

func (p proposal) checkMinimum() *Refusal {
	pair, coin, currency := p.data.PairRules, p.Symbol.Coin(), p.Symbol.Currency()
	switch least := money.Max(pair.MinQuantity, pair.Lot); {
	case p.whole:
		return nil
	case p.quantity.Below(least):
		return Refuse(BelowMinimum, "The order rounds down to %s %s, and the exchange's minimum is %s %s. "+
			"Send a larger one.", p.quantity.Grouped(), coin, least.Grouped(), coin)
	case p.quantity.IsZero():
		return Refuse(InvalidOrder, "notional %s %s is less than the smallest quantity, 0.00000001 %s, "+
			"at a price of %s. Send a larger order.", p.Notional.Grouped(), currency, coin, p.price.Grouped())
	case p.value().Below(pair.MinNotional):
		value, minimum := apart(p.value(), pair.MinNotional)
		return Refuse(BelowMinimum, "The order comes to %s %s, and the exchange's minimum is %s %s. "+
			"Send a larger one.", value, currency, minimum, currency)
	}
	return nil
}

// value is the order's size in money, before slippage.
func (p proposal) value() money.Amount { return p.quantity.Mul(p.price) }

// checkSizeLimit lets a whole position be closed, and one of any size be protected.
func (s State) checkSizeLimit(p proposal) *Refusal {
	reduces := !s.IncreasesExposure(p.Request)
	exempt := p.All || p.rests && reduces
	if exempt || !p.value().Above(p.Terms.MaxOrderNotional) {
		return nil
	}
	value, limit := apart(p.value(), p.Terms.MaxOrderNotional)
	refusal := Refuse(OrderTooLarge, "The order comes to %s %s, above the owner's limit of %s %s for one order. "+
		"Send a smaller one.", value, s.Currency(), limit, s.Currency())
	if reduces {
		refusal.Reason += ` A sell of quantity "all" is exempt from the limit.`
	}
	return refusal
}

// checkDepth refuses an order that the order book could fill only in part.
func (p proposal) checkDepth() *Refusal {
	if !p.trade.Quantity.Below(p.quantity) {
		return nil
	}
	coin, within := p.Symbol.Coin(), ""
	if !p.LimitPrice.IsZero() {
		within = " within the limit of " + p.LimitPrice.Grouped()
	}
	return Refuse(InsufficientLiquidity, "The order is for %s %s, and the order book has only %s %s%s. "+
		"Send a smaller one.", p.quantity.Grouped(), coin, p.trade.Quantity.Grouped(), coin, within)
}

func (s State) checkCash(p proposal) *Refusal {
	cost := s.cashNeeded(p.Order, p.trade)
	if !cost.Above(s.FreeCash()) {
		return nil
	}
	needed, free := apart(cost, s.FreeCash())
	refusal := Refuse(InsufficientCash, "The order needs %s %s with its fee, and %s %s is free to spend. "+
		"Send a smaller one, or sell something first.", needed, s.Currency(), free, s.Currency())
	if reserved := s.ReservedCash(); !reserved.IsZero() {
		refusal.Reason += fmt.Sprintf(" Open buy orders reserve another %s %s.", reserved.Cents(), s.Currency())
	}
	return refusal
}

func (s State) checkRoom(p proposal) *Refusal {
	places := len(p.exits(p.quantity))
	if p.rests {
		places = p.places()
	}
	if places == 0 || s.placesTaken()+places <= MaxOpenOrders {
		return nil
	}
	return Refuse(TooManyOrders, "At most %d orders may rest, counting each stop-loss and take-profit, "+
		"and this would make %d. Cancel some first.", MaxOpenOrders, s.placesTaken()+places)
}

// RefuseUnquoted explains why there is no price for a symbol.
func (s State) RefuseUnquoted(symbol Symbol, prices Prices) *Refusal {
	return Refuse(NoQuote, "There is no live price for %s (%s). Check the symbol, or try again %s; "+
		"do not guess a price.", symbol, prices.Why(symbol), s.WhenToRetry("shortly"))
}

// apart shows two unequal sums in cents, or in full if cents would hide the difference.
func apart(a, b money.Amount) (string, string) {
	if a.Cents() == b.Cents() {
		return a.Grouped(), b.Grouped()
	}
	return a.Cents(), b.Cents()
}
