package account

// RulesVersion is the version of the rules that new fills follow.
const RulesVersion = 3

// currentRules size and price every new fill. The checks that admit a new order
// are no part of them: those are in admit.go, and may change in any release.
var currentRules rules3

// rules are one released version of how fills are worked out. A version never
// changes, so that honest history passes every later audit. A change to the
// arithmetic, or a new limit that an audit is to hold fills to, is a new version.
type rules interface {
	// rework returns the trade that a stored fill's order and prices give on the
	// books before it, or why it could not have filled.
	rework(s State, f Filled) (Trade, error)
}

func rulesOf(version int) (r rules, known bool) {
	switch version {
	case 1:
		return rules1{}, true
	case 2:
		return rules2{}, true
	case 3:
		return rules3{}, true
	}
	return nil, false
}

// oldestRules is the version that a new fill names: the first that gives the same
// trade. So an account that uses nothing new stays readable by older versions.
func (s State) oldestRules(f Filled) int {
	if s.Market == Perps {
		return 3
	}
	r, rested := s.Resting(f.Order.ID)
	if f.Order.format() > 1 || r.format() > 1 {
		return 2
	}
	switch {
	case rested:
		if trade, reached := (rules1{}).tradeResting(&s, &r, f.MarketData); !reached || !trade.Price.Equal(f.Price) {
			return 2
		}
	case !s.IncreasesExposure(f.Order.Request):
		// Rules 1 let only "all" past the size limit, and know no position by its rounded quantity.
		if trade, err := (rules1{}).reworkAtOnce(s, f); err != nil || !trade.Quantity.Equal(f.Quantity) {
			return 2
		}
	}
	return 1
}
