package trial

import (
	"fmt"
	"time"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/nyse"
	"attest/internal/replay"
	"attest/internal/replay/candlefile"
	"attest/internal/service"
)

// A trial of stocks counts in trading time, so that no call is spent on a night or a weekend.
// A day is one session, and a week is five.

const day = 24 * time.Hour

func sessionsIn(length time.Duration) int {
	days := int(length / day)
	return days/7*5 + min(days%7, 5)
}

// openTimeIn is about how long the market is open in a length of trading time.
func openTimeIn(length time.Duration) time.Duration {
	if length < day {
		return length
	}
	return time.Duration(sessionsIn(length)) * nyse.FullSession
}

// tradingSpan words a length of trading time.
func tradingSpan(length time.Duration) string {
	switch {
	case length < day:
		return candlefile.Span(length)
	case length == day:
		return "1 trading day"
	}
	return fmt.Sprintf("%d trading days", sessionsIn(length))
}

// stepAfter returns the moment of the step after a time. Days go from bell to bell.
// Shorter steps are counted from the open, and the bell ends the last.
func stepAfter(calendar account.Calendar, t time.Time, step time.Duration) time.Time {
	if step >= day {
		for range sessionsIn(step) {
			t = calendar.From(t).Closes
		}
		return t
	}
	session := calendar.From(t)
	passed := max(0, t.Sub(session.Opens)).Truncate(step)
	return market.Earliest(session.Opens.Add(passed+step), session.Closes)
}

// onSessions is the rest of newPlan for stocks.
func (p plan) onSessions(r service.Recording, gaps []replay.Period) (plan, error) {
	calendar, interval := r.Disguise.Calendar(), r.Interval()
	isOdd := func(length time.Duration) bool {
		return length%day != 0 && (length > day || length%interval != 0)
	}
	switch {
	case isOdd(p.Step) || isOdd(p.Length):
		return p, refuse("The candles are %s long, so --step and --length must be whole days, "+
			"or multiples of a candle under a day.", candlefile.Span(interval))
	case p.Step > p.Length:
		return p, refuse("--step is longer than --length.")
	}
	// Periods start and end at bells or, if they are shorter than a day, at steps.
	unit, units := day, sessionsIn(p.Length)
	if p.Length < day {
		unit, units = p.Step, p.stepsEach()
	}
	moments, stretches := momentsIn(stretchesOf(r, gaps), calendar, unit)
	if room := roomIn(stretches, time.Duration(units)); room < p.Periods {
		return p, refuse("%d periods of %s do not fit. The time in which every stock has prices holds %d of them. "+
			"Choose fewer or shorter periods, or add candles.", p.Periods, tradingSpan(p.Length), room)
	}
	history := (historyCandles*openTimeIn(interval) + openTimeIn(unit) - 1) / openTimeIn(unit)
	for _, place := range spread(stretches, p.Periods, time.Duration(units), 1, history) {
		from, to := moments[placeOf(place)], moments[placeOf(place)+units]
		p.Starts, p.Ends = append(p.Starts, from), append(p.Ends, to)
		for t := from; t.Before(to); t = stepAfter(calendar, t, p.Step) {
			if p.Calls++; p.Calls > MaxCalls {
				return p, refuse("That would be more than the limit of %d calls. Choose a longer --step.", MaxCalls)
			}
		}
	}
	return p, nil
}

// momentsIn lists the steps of some length that lie in the stretches. It also returns the stretches on a
// scale where each such step takes a nanosecond, so that periods can be spread as if the market never closed.
func momentsIn(
	stretches []*stretch, calendar account.Calendar, step time.Duration,
) (moments []time.Time, scaled []*stretch) {
	for _, s := range stretches {
		first, t := len(moments), stepAfter(calendar, s.from.Add(-time.Millisecond), step)
		for ; !t.After(s.from.Add(s.span)); t = stepAfter(calendar, t, step) {
			moments = append(moments, t)
		}
		if steps := len(moments) - first - 1; steps > 0 {
			scaled = append(scaled, &stretch{from: time.Unix(0, int64(first)), span: time.Duration(steps)})
		}
	}
	return moments, scaled
}

func placeOf(scaled time.Time) int { return int(scaled.UnixNano()) }

// shortHistory words the history before the first period. It is empty if there is enough.
func (p plan) shortHistory(r service.Recording) string {
	if r.Market() != account.Stocks {
		if history := p.Starts[0].Sub(r.First); history < historyCandles*r.Interval() {
			return candlefile.Span(history)
		}
		return ""
	}
	for t, candles := r.First, 0; candles < historyCandles; candles++ {
		if t = stepAfter(r.Disguise.Calendar(), t, r.Interval()); t.After(p.Starts[0]) {
			return fmt.Sprintf("%d × %s", candles, candlefile.Span(r.Interval()))
		}
	}
	return ""
}
