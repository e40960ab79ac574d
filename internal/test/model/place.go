package model

import (
	"slices"
	"strconv"
	"time"
)

// ordersSearchedForEquals is how far back the warning of an equal order looks. Exits do not count.
const ordersSearchedForEquals = 20

type acceptance struct {
	request string
	id      int
	time    time.Time
}

type sessionRequest struct{ session, request string }

// Place answers an order and changes the account as it should.
func (a *Account) Place(o Order) Fields {
	if o.Size = o.canonical(); o.AllCash && o.ReduceOnly {
		o.Size = Size{All: true}
	}
	if answer := a.screen(o); answer != nil {
		return answer
	}
	if o.DryRun {
		return a.preview(o)
	}
	a.settleCandles()
	id, answer := a.execute(o)
	if id != 0 {
		answer[WarnsOfEqualOrder] = optionalID(a.equalOrder(o))
		a.remember(o, id)
	}
	return answer
}

func (a *Account) remember(o Order, id int) {
	accepted := acceptance{o.request(), id, a.world.Now}
	// A window that is widened later brings no order back.
	expired := func(earlier acceptance) bool { return !a.insideDedupeWindow(earlier.time) }
	a.accepted = append(a.accepted[max(0, len(a.accepted)+1-ordersSearchedForEquals):], accepted)
	a.accepted = slices.DeleteFunc(a.accepted, expired)
	a.lastAccepted[sessionRequest{o.Session, accepted.request}] = accepted.time
	if o.ClientID != "" {
		a.byClientID[o.ClientID] = accepted
	}
}

func (a *Account) insideDedupeWindow(t time.Time) bool {
	return a.world.Now.Sub(t).Abs() < a.world.Settings.DedupeWindow
}

// equalOrder returns the id of a recent order that asked for the same as a new one, or 0.
func (a *Account) equalOrder(o Order) int {
	request := o.request()
	for _, earlier := range slices.Backward(a.accepted) {
		if earlier.request == request && a.insideDedupeWindow(earlier.time) {
			a.meet("equal order warned of", true)
			return earlier.id
		}
	}
	return 0
}

// preview settles the resting orders, and then does the real thing to a copy.
func (a *Account) preview(o Order) Fields {
	a.settle()
	id, answer := a.trial().execute(o)
	if id != 0 {
		answer["status"], answer["order_id"] = "preview", "null"
	}
	if _, rests := answer[WarnsOfSecondStop]; rests {
		// The warning names the other stop, so that must be a real one and not the copy's.
		isOther := func(open order) bool { return open.Coin == o.Coin && open.Side == o.Side && open.Stop != nil }
		isStop := o.Stop != nil || o.TrailsBy != nil
		answer[WarnsOfSecondStop] = strconv.FormatBool(isStop && slices.ContainsFunc(a.open, isOther))
	}
	return answer
}

// screen makes the checks that need no price, and returns nil if they pass.
func (a *Account) screen(o Order) Fields {
	request := o.request()
	first, idUsed := a.byClientID[o.ClientID]
	last, repeated := a.lastAccepted[sessionRequest{o.Session, request}]
	switch {
	case a.malformed(o):
		return rejected("invalid_order")
	case idUsed && first.request == request:
		answer := a.standing(first.id)
		answer["replayed"] = "true"
		return answer
	case idUsed:
		answer := rejected("order_id_reused")
		answer["original.order_id"] = strconv.Itoa(first.id)
		return answer
	case o.ClientID == "" && repeated && a.insideDedupeWindow(last):
		return rejected("possible_duplicate")
	}
	// Settling may yet give the order a position to close.
	mayChange := a.perps && slices.ContainsFunc(a.open, func(waiting order) bool { return waiting.Coin == o.Coin })
	if code := a.checkAllowed(o.Coin, true); code != "" && a.plainlyOpens(o) && !mayChange {
		return rejected(code)
	}
	return nil
}

// execute makes the checks that need prices. The id is 0 unless they pass.
func (a *Account) execute(o Order) (id int, answer Fields) {
	if a.mustWait(o.Coin, a.plainlyOpens(o)) {
		return 0, rejected("settling")
	}
	if answer := a.screen(o); answer != nil {
		return 0, answer // A candle has tripped the switch.
	}
	a.settleLive(a.presentFor(o.Coin))
	quote, refusal := a.quoteFor(o)
	if refusal != nil {
		return 0, refusal
	}
	accepted := a.newOrder(o)
	if o.TrailsBy != nil {
		accepted.Stop = lowerBy(quote.Bid, o.TrailsBy)
	}
	t, refusal := a.admit(&accepted, quote, o.Limit, o.Stop, o.StopLoss, o.TakeProfit)
	if refusal != nil {
		return 0, refusal
	}
	a.orders++
	if a.opening(accepted).Sign() > 0 {
		a.countBuy()
	}
	answer = a.carryOut(accepted, t, quote)
	if !o.DryRun {
		answer[WarnsOfLateStop] = strconv.FormatBool(a.hasLateStop(accepted, t == nil))
	}
	if t == nil || !o.DryRun {
		answer[WarnsOfSecondStop] = strconv.FormatBool(a.placedSecondStop(accepted))
	}
	return accepted.id, answer
}

// quoteFor prices an order and measures the account for it, or refuses it.
func (a *Account) quoteFor(o Order) (Quote, Fields) {
	quote, trades := a.world.trading(o.Coin)
	if !trades {
		a.meet("order on a halted coin", a.world.bid(o.Coin) != nil && !a.stocks)
		a.meet("order refused at a last trade", a.world.hasOnlyATrade(o.Coin))
		return quote, rejected("no_quote")
	}
	if code := a.checkRisk(!a.perps && o.Side == Buy, a.presentFor(o.Coin)); code != "" {
		return quote, rejected(code)
	}
	return quote, nil
}

// carryOut fills an admitted order or, if it has no trade, lets it rest.
func (a *Account) carryOut(o order, t *trade, quote Quote) Fields {
	if t == nil {
		a.rest(o)
	} else {
		a.fill(o, *t)
		a.closed[o.id]["quote.bid"], a.closed[o.id]["quote.ask"] = Text(quote.Bid), Text(quote.Ask)
	}
	answer := a.standing(o.id)
	answer["replayed"] = "false"
	return answer
}
