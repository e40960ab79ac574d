package model

import (
	"fmt"
	"maps"
	"math/big"
	"slices"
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
	Stop, StopLoss, TakeProfit    *big.Rat
	All, GTC, DryRun              bool
}

// request is equal for orders that ask for the same thing.
func (o Order) request() string {
	return fmt.Sprintln(o.Side, o.Coin, Text(o.Quantity), Text(o.Notional), o.All,
		Text(o.Limit), o.GTC, Text(o.Stop), Text(o.StopLoss), Text(o.TakeProfit))
}

func (o Order) malformed() bool {
	amounts := []*big.Rat{o.Quantity, o.Notional, o.Limit, o.Stop, o.StopLoss, o.TakeProfit}
	return slices.ContainsFunc(amounts, func(n *big.Rat) bool { return n != nil && n.Sign() <= 0 }) ||
		o.All && o.Side == Buy || o.Stop != nil && o.Limit != nil || o.Side == Sell && o.exits() > 0
}

// pastLimit reports whether a price is worse than the order allows.
func (o Order) pastLimit(price *big.Rat) bool {
	return o.Limit != nil && (o.Side == Buy && above(price, o.Limit) || o.Side == Sell && above(o.Limit, price))
}

// triggers reports whether the order is a stop that a price has reached.
func (o Order) triggers(price *big.Rat) bool {
	return o.Stop != nil && (o.Side == Buy && !above(o.Stop, price) || o.Side == Sell && !above(price, o.Stop))
}

type acceptance struct {
	request string
	id      int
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
		return a.preview(o)
	}
	if !a.settleCandles() {
		return rejected("settling")
	}
	id, answer := a.execute(o)
	if id != 0 {
		a.lastAccepted[sessionRequest{o.Session, o.request()}] = a.world.Now
		if o.ClientID != "" {
			a.byClientID[o.ClientID] = acceptance{o.request(), id}
		}
	}
	return answer
}

// preview settles as a read does, and then does the real thing to a copy.
func (a *Account) preview(o Order) Fields {
	if !a.settle() {
		return rejected("settling")
	}
	trial := *a
	trial.positions, trial.lastLiveFill = maps.Clone(a.positions), maps.Clone(a.lastLiveFill)
	trial.open, trial.standing = slices.Clone(a.open), map[int]Fields{}
	id, answer := trial.execute(o)
	if id != 0 {
		answer["status"], answer["order_id"] = "preview", "null"
	}
	return answer
}

// screen makes the checks that need no price, and returns nil if they pass.
func (a *Account) screen(o Order) Fields {
	first, idUsed := a.byClientID[o.ClientID]
	last, repeated := a.lastAccepted[sessionRequest{o.Session, o.request()}]
	switch {
	case o.malformed():
		return rejected("invalid_order")
	case idUsed && first.request == o.request():
		answer := maps.Clone(a.standing[first.id])
		answer["replayed"] = "true"
		return answer
	case idUsed:
		answer := rejected("order_id_reused")
		answer["original.order_id"] = a.standing[first.id]["order_id"]
		return answer
	case o.ClientID == "" && repeated && a.world.Now.Sub(last).Abs() < a.world.Settings.DedupeWindow:
		return rejected("possible_duplicate")
	case o.Side == Buy && a.dayOf(a.world.Now).tripped:
		return rejected("kill_switch")
	}
	return nil
}

// execute makes the checks that need prices. The id is 0 unless they pass.
func (a *Account) execute(o Order) (id int, answer Fields) {
	if answer := a.screen(o); answer != nil {
		return 0, answer // A candle has tripped the switch.
	}
	a.settleLive()
	quote, live := a.world.live(o.Coin)
	if !live {
		return 0, rejected("no_quote")
	}
	if code := a.checkRisk(o.Side, a.world.Now, a.Equity()); code != "" {
		return 0, rejected(code)
	}
	settings := a.world.Settings
	accepted := order{Order: o, id: a.orders + 1, placed: a.world.Now, feeRate: rate(settings.FeeBps), slippage: rate(settings.SlippageBps)}
	if code := a.admit(accepted, quote); code != "" {
		return 0, rejected(code)
	}
	answer = maps.Clone(a.standing[accepted.id])
	answer["replayed"] = "false"
	return accepted.id, answer
}
