package model_test

// A step is something that can happen, and how often it does in each market.
type step struct {
	inSpot, inPerps int
	take            func(*simulation)
}

var steps = []step{
	{340, 340, (*simulation).placeOrder},
	{60, 60, (*simulation).repeatOrder},
	{15, 0, (*simulation).sellAboveTheLimit},
	{30, 30, (*simulation).sellPartOfAPosition},
	{5, 5, (*simulation).raiseABid},
	{3, 3, (*simulation).spendAllOfALittle},
	{90, 90, (*simulation).readPortfolio},
	{30, 30, (*simulation).readPnL},
	{40, 40, (*simulation).readOrders},
	{25, 25, (*simulation).cancel},
	{14, 14, (*simulation).cancelAll},
	{60, 60, (*simulation).amend},
	{35, 35, (*simulation).setExits},
	{12, 12, (*simulation).turnClockBack},
	{150, 150, (*simulation).movePrice},
	{150, 150, (*simulation).passTime},
	{6, 6, (*simulation).stayAway},
	{4, 4, (*simulation).holdUpACoin},
	{3, 3, (*simulation).sitOutAnOutage},
	{10, 10, (*simulation).spoilQuote},
	{15, 15, (*simulation).spoilCandles},
	{25, 25, (*simulation).disturbVenue},
	{6, 6, (*simulation).haltCoin},
	{8, 0, (*simulation).showAbsurdTick},
	{45, 45, (*simulation).endOutages},
	{20, 20, (*simulation).changeSettings},
	{5, 5, (*simulation).restart},
	{30, 30, (*simulation).switchAccount},
	{30, 30, (*simulation).resume},
	{5, 5, (*simulation).writeOff},
	{3, 3, (*simulation).reset},
	{0, 6, (*simulation).changeVenue},
	{0, 15, (*simulation).flipAtOnce},
	{0, 25, (*simulation).flipFromACandle},
	{0, 60, (*simulation).courtLiquidation},
}

func (s *simulation) weight(step step) int {
	if s.perps {
		return step.inPerps
	}
	return step.inSpot
}

func (s *simulation) takeStep() {
	total := 0
	for _, step := range steps {
		total += s.weight(step)
	}
	lot := s.random.IntN(total)
	for _, step := range steps {
		if lot -= s.weight(step); lot < 0 {
			step.take(s)
			return
		}
	}
}
