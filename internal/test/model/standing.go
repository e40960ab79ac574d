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
	if i := slices.IndexFunc(a.open, o.linkedTo); i >= 0 {
		fields["linked_order_id"] = strconv.Itoa(a.open[i].id)
	}
	return fields
}

func (a *Account) describeUnfilled(o order, status string) Fields {
	fields := Fields{
		"status": status, "order_id": strconv.Itoa(o.id), "symbol": a.symbol(o.Coin), "side": o.Side,
		"quantity": Text(o.size), "price": "null", "reserved_cash": "absent", "linked_order_id": "absent",
		"limit_price": optional(o.Limit), "stop_price": optional(o.Stop), "parent_order_id": optionalID(o.parent),
		"trail_pct": optional(cmp.Or(o.trailsBy, o.TrailPct)),
	}
	if o.All {
		fields["quantity"] = "null"
	}
	return fields
}
