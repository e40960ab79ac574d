package account

import (
	"slices"
	"time"
)

// A scan takes one coin through the candles at hand, up to the first that may fill an order or liquidate,
// or to a funding, a split, a dividend or a lapse. It need not wait for other coins,
// since all that it does on the way is to tighten trailing stops.
type scan struct {
	*draft
	CoinProgress
	symbol Symbol
	// orders holds the places of the coin's orders among the open ones.
	orders []int
	hazard hazard
	// missing counts the minutes passed that had no candle.
	missing int
}

func (d *draft) scan(symbol Symbol, progress CoinProgress, history History) *scan {
	s := &scan{draft: d, CoinProgress: progress, symbol: symbol, hazard: d.hazardOf(symbol)}
	for i := range d.Open {
		if d.Open[i].Symbol == symbol {
			s.orders = append(s.orders, i)
		}
	}
	for !s.IsDue() {
		switch minutes, hours := history.Pages[symbol], history.Hours[symbol]; {
		case s.orders == nil && history.Actions[symbol].covers(s.Through):
			s.readMinutes(history.Actions[symbol])
		case minutes.covers(s.Through):
			s.readMinutes(minutes)
		case hours.covers(s.Through) && !s.Through.Before(s.MinutesUntil):
			s.readHours(hours)
		default:
			return s
		}
	}
	return s
}

func (s *scan) anyOrder(test func(*Resting) bool) bool {
	return slices.ContainsFunc(s.orders, func(i int) bool { return test(&s.Open[i]) })
}

// nextFunding returns a page's first funding whose turn lies from a time on and before the page's end.
func (s *scan) nextFunding(page Page, from time.Time) (funding *FundingRate, turn time.Time) {
	for i := range page.Funding {
		if turn := s.turnOf(page.Funding[i]); !turn.Before(from) && turn.Before(page.Through) {
			return &page.Funding[i], turn
		}
	}
	return nil, page.Through
}

// owedFunding is nextFunding for one that the position has to pay.
func (s *scan) owedFunding(page Page) (funding *FundingRate, turn time.Time) {
	funding, turn = s.nextFunding(page, s.Through)
	for funding != nil && !s.Positions[s.symbol].owes(*funding) {
		funding, turn = s.nextFunding(page, turn.Add(time.Millisecond))
	}
	return funding, turn
}

// stopForCalendar goes to the end of a stock's page, or to the first lapse or corporate action before that.
func (s *scan) stopForCalendar(page Page) {
	from := s.Through
	s.Through = page.Through
	// What was missed has its turn at once.
	turnOf := func(t time.Time) time.Time { return latest(t, from).Add(-time.Millisecond) }
	for _, i := range s.orders {
		if expires := s.Open[i].Expires; !expires.IsZero() && turnOf(expires).Before(s.Through) {
			s.Through, s.Lapse = turnOf(expires), true
		}
	}
	for i, action := range page.Actions {
		if turnOf(action.Time).Before(s.Through) && s.isChangedBy(s.symbol, action) {
			s.Through, s.Lapse, s.Action = turnOf(action.Time), false, &page.Actions[i]
			s.IsLate = !action.Time.After(from)
			return
		}
	}
}

func (s *scan) readMinutes(page Page) {
	from, candles, read := s.Through, page.Since(s.Through), 0
	if s.Market == Stocks {
		s.stopForCalendar(page)
	} else {
		s.Funding, s.Through = s.owedFunding(page)
	}
	for ; read < len(candles) && !candles[read].Time.After(s.Through); read++ {
		candle := &candles[read]
		if s.hazard.strikesIn(candle) || s.anyOrder(func(r *Resting) bool { return s.mayFillIn(r, candle) }) {
			s.CoinProgress = CoinProgress{
				Through: candle.Time, Due: &SourcedCandle{*candle, page.Origin}, MinutesUntil: s.MinutesUntil,
			}
			// The candle may open the position that pays at its close.
			if funding, turn := s.nextFunding(page, candle.Time); turn.Equal(candle.Time) {
				s.Funding = funding
			}
			break
		}
		s.tightenStops(candle, page.Origin)
	}
	if s.Replay == nil && s.Market != Stocks && !page.Coarse && (s.orders != nil || !s.hazard.IsZero()) {
		passed := s.Through.Sub(from)
		if s.Due == nil && s.Funding != nil {
			passed += time.Minute
		}
		s.missing += max(0, int(passed/time.Minute)-read)
	}
}

// readHours passes the hours that reach no order. It stops at one that has to be read by the minute,
// as one that is missing from the page has.
func (s *scan) readHours(page Page) {
	// An hour whose last minute has had its turn is over.
	candles := page.Since(s.NextMinute().Truncate(time.Hour))
	funding, turn := s.owedFunding(page)
	for i := range candles {
		hour, end := &candles[i], candles[i].Time.Add(time.Hour)
		isFunded := funding != nil && turn.Before(end)
		switch {
		case hour.Time.Sub(s.Through) >= time.Minute:
			s.MinutesUntil = hour.Time
			return
		case isFunded && !funding.Time.Equal(end), end.After(s.hazard.from) && s.hazard.isInRangeOf(hour),
			s.anyOrder(func(r *Resting) bool { return end.After(r.watchesFrom()) && r.needsMinutesOf(hour) }):
			s.Through, s.MinutesUntil = latest(s.Through, hour.Time), end
			return
		}
		s.tightenStops(hour, page.Origin)
		if isFunded {
			s.Through, s.Funding = turn, funding
			return
		}
		s.Through = end
	}
	if page.Through.Sub(s.Through) < time.Minute {
		s.Through = page.Through
	}
	s.MinutesUntil = page.Through
}

// needsMinutesOf reports whether an hour's range may have filled an order, or holds a price that
// would tighten it but may have come before it was placed.
func (r *Resting) needsMinutesOf(hour *Candle) bool {
	return hour.traded() && (r.isInRangeOf(hour) || hour.Time.Before(r.Placed) && r.isMovedIn(hour))
}

// tightenStops takes the trailing stops through a candle that fills nothing.
func (s *scan) tightenStops(candle *Candle, origin Origin) {
	if s.anyOrder(func(r *Resting) bool { return r.follows(candle) && r.isMovedIn(candle) }) {
		s.walkCandle(s.symbol, &SourcedCandle{*candle, origin}, moment{})
	}
}

// mayFillIn reports whether some path through a candle could fill an order. It errs towards yes.
func (s *State) mayFillIn(r *Resting, candle *Candle) bool {
	return (r.isInRangeOf(candle) || r.IsQueued() && r.isImmediate()) && currentRules.counts(s, r, candle)
}

func (r *Resting) isInRangeOf(candle *Candle) bool {
	if _, reached := currentRules.priceInCandle(r, candle); reached || !r.Trails() {
		return reached
	}
	best, worst := r.Side.extremes(candle)
	return !r.Side.worse(r.stopBehind(best), worst)
}

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
