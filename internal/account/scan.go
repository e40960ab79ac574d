package account

import (
	"slices"
	"time"
)

// A scan takes one coin through the candles at hand, up to the first that may fill an order.
// It need not wait for other coins, since all that it does on the way is to raise trailing stops.
type scan struct {
	*draft
	CoinProgress
	symbol Symbol
	// orders holds the places of the coin's orders among the open ones.
	orders []int
	// missing counts the minutes passed that had no candle.
	missing int
}

func (d *draft) scan(symbol Symbol, progress CoinProgress, history History) *scan {
	s := &scan{draft: d, CoinProgress: progress, symbol: symbol}
	for i := range d.Open {
		if d.Open[i].Symbol == symbol {
			s.orders = append(s.orders, i)
		}
	}
	for s.Due == nil {
		switch minutes, hours := history.Pages[symbol], history.Hours[symbol]; {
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

func (s *scan) readMinutes(page Page) {
	from, candles, read := s.Through, page.Since(s.Through), 0
	for s.Through = page.Through; read < len(candles); read++ {
		candle := &candles[read]
		if s.anyOrder(func(r *Resting) bool { return s.mayFillIn(r, candle) }) {
			s.Through, s.Due = candle.Time, &SourcedCandle{*candle, page.Origin}
			break
		}
		s.raiseStops(candle, page.Origin)
	}
	if s.Replay == nil && s.orders != nil {
		s.missing += max(0, int(s.Through.Sub(from)/time.Minute)-read)
	}
}

// readHours stops at an hour that has to be read by the minute. So has one that is not in the page.
func (s *scan) readHours(page Page) {
	candles := page.Since(s.Through.Truncate(time.Hour))
	for i := range candles {
		hour, end := &candles[i], candles[i].Time.Add(time.Hour)
		switch {
		case hour.Time.After(s.Through):
			s.MinutesUntil = hour.Time
			return
		case s.anyOrder(func(r *Resting) bool { return end.After(r.watchesFrom()) && r.needsMinutesOf(hour) }):
			s.MinutesUntil = end
			return
		}
		s.raiseStops(hour, page.Origin)
		s.Through = end
	}
	s.MinutesUntil = page.Through
}

// needsMinutesOf reports whether an hour's range may have filled an order, or holds a high that
// would raise it but may have come before it was placed.
func (r *Resting) needsMinutesOf(hour *Candle) bool {
	return hour.traded() && (r.isInRangeOf(hour) || hour.Time.Before(r.Placed) && r.isMovedBy(hour.High))
}

// raiseStops takes the trailing stops through a candle that fills nothing.
func (s *scan) raiseStops(candle *Candle, origin Origin) {
	if s.anyOrder(func(r *Resting) bool { return r.follows(candle) && r.isMovedBy(candle.High) }) {
		s.walkCandle(s.symbol, &SourcedCandle{*candle, origin}, moment{})
	}
}

// mayFillIn reports whether some path through a candle could fill an order. It errs towards yes.
func (s *State) mayFillIn(r *Resting, candle *Candle) bool {
	return currentRules.counts(s, r, candle) && r.isInRangeOf(candle)
}

func (r *Resting) isInRangeOf(candle *Candle) bool {
	_, reached := currentRules.priceInCandle(r, candle)
	return reached || r.Trails() && !candle.Low.Above(trailingStop(candle.High, r.TrailsByPct))
}
