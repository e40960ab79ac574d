package model

import "slices"

// cancelAll cancels some of the open orders, and describes them.
func (a *Account) cancelAll(which func(order) bool) (cancelled []Fields) {
	a.open = slices.DeleteFunc(a.open, func(o order) bool {
		if !which(o) {
			return false
		}
		a.closed[o.id] = o.describeUnfilled("cancelled")
		cancelled = append(cancelled, a.closed[o.id])
		return true
	})
	return cancelled
}

// Cancel answers cancel_order, or the owner's cancel.
func (a *Account) Cancel(id int, byOwner bool) Fields {
	if a.standing(id) == nil {
		return rejected("unknown_order")
	}
	switch caughtUp := a.settle(); {
	case a.closed[id] != nil:
		return rejected("order_not_open")
	case !caughtUp && !byOwner:
		return rejected("settling")
	}
	return a.cancelAll(func(o order) bool { return o.id == id })[0]
}

// CancelAll answers cancel_order with all. An empty coin is any.
func (a *Account) CancelAll(coin string) Fields {
	chosen := func(o order) bool { return coin == "" || o.Coin == coin }
	if !a.settle() && slices.ContainsFunc(a.open, chosen) {
		return rejected("settling")
	}
	cancelled := a.cancelAll(chosen)
	answer := Fields{"status": "cancelled"}
	if len(cancelled) == 0 {
		answer["status"] = "unchanged"
	}
	a.meet("several cancelled at once", len(cancelled) > 1)
	answer.list("orders", cancelled)
	return answer
}
