package model

import (
	"cmp"
	"math/big"
	"slices"
	"strconv"
	"time"
)

const maxResting = 200

// An order is an Order that was accepted, with the fee and slippage of that moment.
type order struct {
	Order
	id, parent              int
	placed                  time.Time
	size, feeRate, slippage *big.Rat
	// sitsOut is set on a take-profit, for the candle that filled its buy.
	sitsOut bool
}

// exits counts the sells that a buy places when it fills.
func (o Order) exits() int {
	return len(slices.DeleteFunc([]*big.Rat{o.StopLoss, o.TakeProfit}, func(n *big.Rat) bool { return n == nil }))
}

// places counts the resting orders, with room for the exits that they may turn into.
func (a *Account) places() (n int) {
	for _, o := range a.open {
		n += max(1, o.exits())
	}
	return n
}

func (o order) reservation() *big.Rat {
	if o.Side == Sell {
		return whole(0)
	}
	return o.cost(trade{notional: mul(o.size, o.slipped(cmp.Or(o.Stop, o.Limit)))})
}

func (a *Account) reserved() *big.Rat {
	sum := whole(0)
	for _, o := range a.open {
		sum = add(sum, o.reservation())
	}
	return sum
}

func (o order) unfilled(status string) Fields {
	fields := Fields{
		"status": status, "order_id": strconv.Itoa(o.id), "symbol": o.Coin + "USDT", "side": o.Side,
		"quantity": Text(o.size), "price": "null", "reserved_cash": "absent",
	}
	if o.All {
		fields["quantity"] = "null"
	}
	if status == "open" && o.Side == Buy {
		fields["reserved_cash"] = Text(o.reservation())
	}
	return fields
}

func (a *Account) rest(o order) {
	a.open, a.standing[o.id] = append(a.open, o), o.unfilled("open")
}

func (a *Account) placeExits(buy order, t trade) {
	for _, exit := range []Order{{Stop: buy.StopLoss}, {Limit: buy.TakeProfit}} {
		if cmp.Or(exit.Stop, exit.Limit) == nil {
			continue
		}
		exit.Coin, exit.Side = buy.Coin, Sell
		a.orders++
		a.rest(order{
			Order: exit, id: a.orders, parent: buy.id, placed: t.time, sitsOut: t.basis == "candle" && exit.Limit != nil,
			size: buy.size, feeRate: buy.feeRate, slippage: buy.slippage,
		})
	}
}

func (a *Account) cancelAll(which func(order) bool) {
	a.open = slices.DeleteFunc(a.open, func(o order) bool {
		if which(o) {
			a.standing[o.id] = o.unfilled("cancelled")
		}
		return which(o)
	})
}

// Cancel answers cancel_order, or the owner's cancel.
func (a *Account) Cancel(id int, byOwner bool) Fields {
	if a.standing[id] == nil {
		return rejected("unknown_order")
	}
	switch caughtUp := a.settle(); {
	case a.standing[id]["status"] != "open":
		return rejected("order_not_open")
	case !caughtUp && !byOwner:
		return rejected("settling")
	}
	a.cancelAll(func(o order) bool { return o.id == id })
	return a.standing[id]
}

// NotableIDs lists the open orders, the run's last order and one yet to come.
func (a *Account) NotableIDs() []int {
	ids := []int{a.orders + maxResting}
	if a.standing[a.orders] != nil {
		ids = append(ids, a.orders)
	}
	for _, o := range a.open {
		ids = append(ids, o.id)
	}
	return ids
}
