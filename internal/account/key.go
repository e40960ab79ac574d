package account

import (
	"cmp"
	"strings"
)

// Key is a request's identity for retries and duplicates: two requests are the
// same order exactly when their keys are equal. Every field that changes the
// trade is in it; the client_order_id, the note and the group are not.
//
// Ledgers store keys, so a request's key never changes. A new field adds a clause
// only when it is set. Unlike String, this is not to be reworded.
func (r Request) Key() string {
	size := r.Quantity.Grouped()
	switch {
	case r.All:
		size = "all"
	case r.AllCash:
		size = "all USDT of"
	case !r.Percent.IsZero():
		size = r.Percent.Grouped() + "% of"
	case !r.Notional.IsZero():
		size = r.Notional.Grouped() + " USDT of"
	}
	clauses := []string{string(r.Side) + " " + size + " " + r.Symbol.Coin()}
	for _, named := range [...]namedAmount{
		{"limit", r.LimitPrice}, {"stop", r.StopPrice}, {"stop-loss", r.StopLoss}, {"take-profit", r.TakeProfit},
		{"stop-loss %", r.StopLossPct}, {"take-profit %", r.TakeProfitPct},
		{"trail %", r.TrailPct}, {"trails by %", r.TrailsByPct}, {"leverage", r.Leverage},
	} {
		if !named.amount.IsZero() {
			clauses = append(clauses, named.name+" "+named.amount.Grouped())
		}
	}
	if r.ReduceOnly && !r.isShare() {
		clauses = append(clauses, "reduce only")
	}
	if r.ForTheDay {
		clauses = append(clauses, "for the day")
	} else if r.GTC {
		clauses = append(clauses, "until cancelled")
	}
	return strings.Join(clauses, ", ")
}

// placedKey is the Key of the request that placed the order, however that has been amended.
func (o Order) placedKey() string { return cmp.Or(o.PlacedAs, o.Key()) }
