package account

import "strings"

// Key is a request's identity for retries and duplicates: two requests are the
// same order exactly when their keys are equal. Every field that changes the
// trade is in it; the client_order_id and the note are not.
//
// Ledgers store keys, so a request's key never changes. A new field adds a clause
// only when it is set. Unlike String, this is not to be reworded.
func (r Request) Key() string {
	size := r.Quantity.Grouped()
	switch {
	case r.All:
		size = "all"
	case !r.Notional.IsZero():
		size = r.Notional.Grouped() + " USDT of"
	}
	clauses := []string{string(r.Side) + " " + size + " " + r.Symbol.Coin()}
	for _, named := range [...]namedPrice{
		{"limit", r.LimitPrice}, {"stop", r.StopPrice}, {"stop-loss", r.StopLoss}, {"take-profit", r.TakeProfit},
	} {
		if !named.price.IsZero() {
			clauses = append(clauses, named.name+" "+named.price.Grouped())
		}
	}
	if r.GTC {
		clauses = append(clauses, "until cancelled")
	}
	return strings.Join(clauses, ", ")
}
