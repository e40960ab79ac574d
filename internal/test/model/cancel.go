package model

import (
	"maps"
	"slices"
)

// cancelAll cancels some of the open orders, and describes them.
func (a *Account) cancelAll(which func(order) bool) (cancelled []Fields) {
	a.open = slices.DeleteFunc(a.open, func(o order) bool {
		if !which(o) {
			return false
		}
		a.closed[o.id] = a.describeUnfilled(o, "cancelled")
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
	a.settle()
	switch o, isOpen := a.findOpen(id); {
	case !isOpen:
		return rejected("order_not_open")
	case a.behind(o.Coin) && !byOwner:
		return rejected("settling")
	}
	return a.cancelAll(func(o order) bool { return o.id == id })[0]
}

// CancelAll answers cancel_order with all. An empty coin is any.
func (a *Account) CancelAll(coin string) Fields {
	chosen := func(o order) bool { return coin == "" || o.Coin == coin }
	a.settle()
	behind := a.coinsBehind()
	cancelled := a.cancelAll(func(o order) bool { return chosen(o) && !slices.Contains(behind, o.Coin) })
	leftOut := slices.ContainsFunc(a.open, chosen)
	if leftOut && len(cancelled) == 0 {
		return rejected("settling")
	}
	a.meet("cancel of all left a coin out", leftOut)
	answer := Fields{"status": "cancelled"}
	maps.Copy(answer, a.describeSettling())
	if len(cancelled) == 0 {
		answer["status"] = "unchanged"
	}
	a.meet("several cancelled at once", len(cancelled) > 1)
	answer.list("orders", cancelled)
	return answer
}
