package account

// RulesVersion is the version of the rules that new fills follow.
const RulesVersion = 4

// currentRules size and price every new fill. The checks that admit a new order
// are no part of them: those are in admit.go, and may change in any release.
var currentRules rules4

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
	case 4:
		return rules4{}, true
	}
	return nil, false
}

// rulesVersion is the version that brought a market. It is 0 for spot, whose fills name 1 or 2.
func (m Market) rulesVersion() int {
	switch m {
	case Perps:
		return 3
	case Stocks:
		return 4
	}
	return 0
}

// oldestRules is the version that a new fill names: the first that gives the same
// trade. So an account that uses nothing new stays readable by older versions.
func (s State) oldestRules(f Filled) int {
	if s.Market != Spot {
		return s.Market.rulesVersion()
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
