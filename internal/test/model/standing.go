package model

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
)

// standing describes an order of this run as it is now, or returns nil if there is none.
func (a *Account) standing(id int) Fields {
	if o, isOpen := a.findOpen(id); isOpen {
		return a.describeOpen(o)
	}
	return maps.Clone(a.closed[id])
}

func (a *Account) describeOpen(o order) Fields {
	fields := a.describeUnfilled(o, "open")
	if o.reserved.Sign() > 0 {
		fields["reserved_cash"] = Text(o.reserved)
	} else if !o.All || o.isExit() {
		fields["quantity"] = Text(a.tradable(o))
		a.meet("exit shows what is left", o.isExit() && !o.All && above(o.size, a.Held(o.Coin)))
	}
	if fields["liquidation_price"] = "absent"; a.opening(o).Sign() > 0 {
		maps.Copy(fields, a.wouldLeave(o).describeStance())
	}
	if a.stocks {
		maps.Copy(fields, a.describeTiming(o))
	}
	if i := slices.IndexFunc(a.open, o.linkedTo); i >= 0 {
		fields["linked_order_id"] = strconv.Itoa(a.open[i].id)
	}
	return fields
}

// wouldLeave is the position after a waiting order, if that filled now at its own price.
func (a *Account) wouldLeave(o order) position {
	if a.addsAtAnotherLeverage(o) {
		return position{}
	}
	return a.booking(o, o.tradeAt(o.slipped(o.price()), o.from, "")).position
}

// describeStance is what an order says of the position that it leaves.
func (p position) describeStance() Fields {
	price := p.liquidationPrice()
	if price == nil {
		return Fields{"liquidation_price": "absent"}
	}
	return Fields{"liquidation_price": Text(price), "leverage": Text(p.leverage)}
}

func (a *Account) describeUnfilled(o order, status string) Fields {
	fields := Fields{
		"status": status, "order_id": strconv.Itoa(o.id), "symbol": a.symbol(o.Coin), "side": o.Side,
		"quantity": Text(o.size), "price": "null", "reserved_cash": "absent", "linked_order_id": "absent",
		"limit_price": optional(o.Limit), "stop_price": optional(o.Stop), "parent_order_id": optionalID(o.parent),
		"trail_pct": optional(cmp.Or(o.TrailsBy, o.TrailPct)),
	}
	if a.perps {
		fields["reduce_only"] = flag(a.onlyCloses(o.Order))
	}
	if o.All {
		fields["quantity"] = "null"
	}
	return fields
}
