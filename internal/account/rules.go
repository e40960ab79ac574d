package account

import "attest/internal/money"

// RulesVersion is the version of the rules that new fills follow and store.
const RulesVersion = 1

// currentRules size and price every new fill. The checks that admit a new order
// are no part of them: those are in admit.go, and may change in any release.
var currentRules rules1

// rules are one released version of how fills are worked out. A version never
// changes, so that honest history passes every later audit. A change to the
// arithmetic, or a new limit that an audit is to hold fills to, is a new version.
type rules interface {
	// rework returns the trade that a stored fill's order and prices give on the
	// books before it, or why it could not have filled.
	rework(s State, f Filled) (Trade, error)
	fee(o Order, trade Trade) money.Amount
}

func rulesOf(version int) (r rules, known bool) {
	if version == 1 {
		return rules1{}, true
	}
	return nil, false
}
