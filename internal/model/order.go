package model

import (
	"fmt"
	"maps"
	"math/big"
	"strconv"
)

// The sides of an order.
const (
	Buy  = "buy"
	Sell = "sell"
)

// An Order has one size: Quantity, Notional or All. A nil amount is absent.
type Order struct {
	Session, ClientID, Coin, Side string
	Quantity, Notional, Limit     *big.Rat
	All, DryRun                   bool
}

// request is equal for orders that ask for the same thing.
func (o Order) request() string {
	return fmt.Sprintln(o.Side, o.Coin, Text(o.Quantity), Text(o.Notional), o.All, Text(o.Limit))
}

// pastLimit reports whether a price is worse than the order allows.
func (o Order) pastLimit(price *big.Rat) bool {
	return o.Limit != nil && (o.Side == Buy && above(price, o.Limit) || o.Side == Sell && above(o.Limit, price))
}

type acceptance struct {
	request string
	answer  Fields
}

type sessionRequest struct{ session, request string }

// Place answers an order and changes the account as it should.
func (a *Account) Place(o Order) Fields {
	if o.Quantity != nil {
		o.Quantity = roundDown(o.Quantity, 8)
	}
	if answer := a.screen(o); answer != nil {
		return answer
	}
	if o.DryRun {
		// A preview is the real thing, done to a copy.
		trial := *a
		trial.positions = maps.Clone(a.positions)
		answer := trial.execute(o)
		if answer["status"] == "filled" {
			answer["status"], answer["order_id"] = "preview", "null"
		}
		return answer
	}
	answer := a.execute(o)
	if answer["status"] == "filled" {
		a.lastAccepted[sessionRequest{o.Session, o.request()}] = a.world.Now
		if o.ClientID != "" {
			a.byClientID[o.ClientID] = acceptance{o.request(), answer}
		}
	}
	return answer
}

// screen makes the checks that need no price, and returns nil if they pass.
func (a *Account) screen(o Order) Fields {
	first, idUsed := a.byClientID[o.ClientID]
	last, repeated := a.lastAccepted[sessionRequest{o.Session, o.request()}]
	switch {
	case o.All && o.Side == Buy, !isAbsentOrPositive(o.Quantity), !isAbsentOrPositive(o.Notional), !isAbsentOrPositive(o.Limit):
		return rejected("invalid_order")
	case idUsed && first.request == o.request():
		answer := maps.Clone(first.answer)
		answer["replayed"] = "true"
		return answer
	case idUsed:
		answer := rejected("order_id_reused")
		answer["original.order_id"] = first.answer["order_id"]
		return answer
	case o.ClientID == "" && repeated && a.world.Now.Sub(last) < a.world.Settings.DedupeWindow:
		return rejected("possible_duplicate")
	case o.Side == Buy && a.today().tripped:
		return rejected("kill_switch")
	}
	return nil
}

func isAbsentOrPositive(n *big.Rat) bool { return n == nil || n.Sign() > 0 }

// execute makes the checks that need prices, and fills the order if they pass.
func (a *Account) execute(o Order) Fields {
	settings := a.world.Settings
	quote, live := a.world.live(o.Coin)
	if !live {
		return rejected("no_quote")
	}
	if code := a.checkRisk(o); code != "" {
		return rejected(code)
	}
	touch, price := quote.Ask, mul(quote.Ask, add(whole(1), rate(settings.SlippageBps)))
	if o.Side == Sell {
		touch, price = quote.Bid, mul(quote.Bid, sub(whole(1), rate(settings.SlippageBps)))
	}
	if o.pastLimit(price) {
		price = o.Limit
	}
	quantity := a.size(o, touch)
	notional := mul(quantity, price)
	fee := mul(notional, rate(settings.FeeBps))
	switch {
	case o.pastLimit(touch):
		return rejected("limit_not_marketable")
	case !o.All && quantity.Sign() == 0:
		return rejected("invalid_order")
	case !o.All && above(mul(quantity, touch), settings.MaxOrderNotional):
		return rejected("order_too_large")
	case o.Side == Buy && above(add(notional, fee), a.cash):
		return rejected("insufficient_cash")
	case o.Side == Sell && (quantity.Sign() == 0 || above(quantity, a.Held(o.Coin))):
		return rejected("insufficient_position")
	}
	a.orders++
	answer := a.fill(a.orders, o, quantity, price, fee)
	answer["status"], answer["replayed"], answer["cash"] = "filled", "false", Text(a.cash)
	answer["quote.bid"], answer["quote.ask"] = Text(quote.Bid), Text(quote.Ask)
	return answer
}

func (a *Account) size(o Order, touch *big.Rat) *big.Rat {
	switch {
	case o.All:
		return a.Held(o.Coin)
	case o.Notional != nil:
		return roundDown(div(o.Notional, touch), 8)
	}
	return o.Quantity
}

// fill books a trade and describes it.
func (a *Account) fill(id int, o Order, quantity, price, fee *big.Rat) Fields {
	p, notional, realized := a.position(o.Coin), mul(quantity, price), whole(0)
	if o.Side == Buy {
		paid := add(notional, fee)
		a.cash, a.positions[o.Coin] = sub(a.cash, paid), position{add(p.quantity, quantity), add(p.cost, paid)}
		a.buys++
	} else {
		received, released := sub(notional, fee), roundDown(div(mul(p.cost, quantity), p.quantity), 18)
		a.positions[o.Coin] = position{sub(p.quantity, quantity), sub(p.cost, released)}
		if quantity.Cmp(p.quantity) == 0 {
			released = p.cost
			delete(a.positions, o.Coin)
		}
		a.cash, realized = add(a.cash, received), sub(received, released)
		a.sells++
	}
	a.realized, a.fees = add(a.realized, realized), add(a.fees, fee)

	trade := Fields{
		"order_id": strconv.Itoa(id), "symbol": o.Coin + "USDT", "side": o.Side, "time": a.world.timestamp(),
		"quantity": Text(quantity), "price": Text(price), "notional": Text(notional), "fee": Text(fee), "realized_pnl": Text(realized),
	}
	a.recentFills = append([]Fields{trade}, a.recentFills[:min(len(a.recentFills), 4)]...)
	return maps.Clone(trade)
}
