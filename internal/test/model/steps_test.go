package model_test

// A step is something that can happen, and how often it does in each market.
type step struct {
	inSpot, inPerps, inStocks int
	take                      func(*simulation)
}

var steps = []step{
	{340, 340, 340, (*simulation).placeOrder},
	{60, 60, 60, (*simulation).repeatOrder},
	{15, 0, 15, (*simulation).sellAboveTheLimit},
	{30, 30, 30, (*simulation).sellPartOfAPosition},
	{5, 5, 5, (*simulation).raiseABid},
	{8, 3, 3, (*simulation).spendAllOfALittle},
	{90, 90, 90, (*simulation).readPortfolio},
	{30, 30, 30, (*simulation).readPnL},
	{40, 40, 40, (*simulation).readOrders},
	{25, 25, 25, (*simulation).cancel},
	{14, 14, 14, (*simulation).cancelAll},
	{60, 60, 60, (*simulation).amend},
	{35, 35, 35, (*simulation).setExits},
	{12, 12, 0, (*simulation).turnClockBack},
	{150, 150, 150, (*simulation).movePrice},
	{150, 150, 150, (*simulation).passTime},
	{6, 6, 0, (*simulation).stayAway},
	{7, 4, 0, (*simulation).holdUpACoin},
	{3, 3, 0, (*simulation).sitOutAnOutage},
	{10, 10, 0, (*simulation).spoilQuote},
	{15, 15, 0, (*simulation).spoilCandles},
	{25, 25, 0, (*simulation).disturbVenue},
	{6, 6, 0, (*simulation).haltCoin},
	{8, 0, 0, (*simulation).showAbsurdTick},
	{45, 45, 0, (*simulation).endOutages},
	{20, 20, 45, (*simulation).changeSettings},
	{5, 5, 5, (*simulation).restart},
	{30, 30, 30, (*simulation).switchAccount},
	{30, 30, 30, (*simulation).resume},
	{5, 5, 5, (*simulation).writeOff},
	{3, 3, 3, (*simulation).reset},
	{0, 6, 0, (*simulation).changeVenue},
	{0, 15, 0, (*simulation).flipAtOnce},
	{0, 25, 0, (*simulation).flipFromACandle},
	{0, 60, 0, (*simulation).courtLiquidation},
	{0, 0, 70, (*simulation).passBell},
	{0, 0, 30, (*simulation).announceAnything},
	{0, 0, 15, (*simulation).readQuote},
	{0, 0, 8, (*simulation).lagQuotes},
	{0, 0, 18, (*simulation).holdThroughAnAction},
	{0, 0, 5, (*simulation).splitAwayDust},
	{0, 0, 20, (*simulation).gapOvernight},
	{0, 0, 6, (*simulation).queueBeyondMeans},
	{0, 0, 7, (*simulation).openWithoutABar},
	{0, 0, 3, (*simulation).goToOddDays},
	{0, 0, 10, (*simulation).missSessions},
	{0, 0, 7, (*simulation).reportLate},
}

func (s *simulation) weight(step step) int {
	switch {
	case s.stocks:
		return step.inStocks
	case s.perps:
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
