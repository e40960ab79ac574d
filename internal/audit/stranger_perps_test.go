package audit_test

import (
	"cmp"
	"errors"
	"math/big"
)

// This is the stranger's verifier of a perps account. It takes each trade's quantity and price as
// given, and follows docs/reference/perpetuals.md from there.

type strangersPerps struct {
	cash      *big.Rat
	positions map[any]*strangersPosition
}

// A strangersPosition has a sign of 1 if it is long, and of −1 if it is short.
type strangersPosition struct{ sign, quantity, cost, margin, leverage *big.Rat }

func (b *strangersPerps) balance() *big.Rat { return b.cash }

func (b *strangersPerps) apply(kind any, data object) error {
	switch held := b.positions[data["symbol"]]; {
	case kind == "opened" || kind == "reset":
		*b = strangersPerps{data.num("balance"), map[any]*strangersPosition{}}
	case kind == "filled":
		return b.fill(data.in("order"), data)
	case kind != "funded" && kind != "written_off":
	case held == nil:
		return errors.New("no such position is held")
	case kind == "funded":
		paid := mul(mul(held.sign, held.quantity), mul(data.num("mark"), data.num("rate")))
		held.margin = sub(held.margin, paid)
		return errors.Join(same("paid", data, paid), same("margin", data, held.margin))
	default:
		delete(b.positions, data["symbol"])
		return same("cost", data, held.margin)
	}
	return nil
}

func (b *strangersPerps) fill(order, data object) error {
	zero, sign := new(big.Rat), map[any]*big.Rat{"buy": big.NewRat(1, 1), "sell": big.NewRat(-1, 1)}[order["side"]]
	held := cmp.Or(b.positions[order["symbol"]], &strangersPosition{sign, zero, zero, zero, zero})
	opens, price, fee, realized := data.num("quantity"), data.num("price"), zero, zero
	if held.sign.Cmp(sign) != 0 {
		closes := least(opens, held.quantity)
		released, returned := held.reduce(closes, price)
		if order["liquidation"] == true {
			returned = zero
		}
		opens, fee = sub(opens, closes), least(returned, bps(order, "fee_bps", mul(closes, price)))
		b.cash, realized = add(b.cash, returned), sub(returned, released)
	}
	if opens.Sign() > 0 {
		atPlacing := order.in("margin_terms").num("leverage")
		for _, leverage := range []*big.Rat{atPlacing, held.leverage, order.num("leverage")} {
			if leverage.Sign() > 0 {
				held.leverage = leverage
			}
		}
		notional := mul(opens, price)
		margin := down(div(notional, held.leverage), big.NewRat(1, 1e18))
		held.sign, held.quantity, held.cost = sign, add(held.quantity, opens), add(held.cost, notional)
		held.margin, b.cash = add(held.margin, margin), sub(b.cash, margin)
		fee = add(fee, bps(order, "fee_bps", notional))
	}
	if b.positions[order["symbol"]] = held; held.quantity.Sign() == 0 {
		delete(b.positions, order["symbol"])
	}
	b.cash = sub(b.cash, fee)
	return errors.Join(same("fee", data, fee), same("realized_pnl", data, sub(realized, fee)),
		same("cash", data, b.cash), same("margin", data.in("leaves"), held.margin))
}

// reduce closes a quantity, and returns the margin that it releases and the cash that comes of that.
func (p *strangersPosition) reduce(quantity, price *big.Rat) (released, returned *big.Rat) {
	cost, released := p.cost, p.margin
	if quantity.Cmp(p.quantity) < 0 {
		share := div(quantity, p.quantity)
		cost, released = down(mul(cost, share), big.NewRat(1, 1e18)), down(mul(released, share), big.NewRat(1, 1e18))
	}
	p.quantity, p.cost, p.margin = sub(p.quantity, quantity), sub(p.cost, cost), sub(p.margin, released)
	returned = add(released, mul(p.sign, sub(mul(quantity, price), cost)))
	return released, sub(returned, least(returned, new(big.Rat)))
}

func least(a, b *big.Rat) *big.Rat {
	if b.Cmp(a) < 0 {
		return b
	}
	return a
}
