package report

import (
	"fmt"
	"time"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/nyse"
)

const (
	// Exchanges give some 300 candles to a request. A replay's are on the disk.
	liveCandlesPerCoin = 1500
	liveCandles        = 9000
	replayCandles      = 2_000_000
	// A live stock takes about requestsPerStock. Candles under a day are made of minutes, and take one more
	// for each week. The source lets stockRequests through at once.
	requestsPerStock, stockRequests = 5, 45
)

// A grid is the closing times of candles of one length.
type grid struct {
	interval time.Duration
	// finest is the shortest candle that the market has.
	finest time.Duration
	// offset is how far a recording's candles are off the UTC hour or day.
	offset time.Duration

	// keepsHours is set for stocks, which have candles only in the calendar's sessions. The bell ends the last.
	keepsHours bool
	calendar   account.Calendar
	// fromOpen is set if a session is cut into candles from its open, as in a replay, and not at UTC.
	fromOpen bool
}

// chooseGrid picks the shortest interval that keeps the number of candles within the limits.
func chooseGrid(s Subject, p period) grid {
	coins := int64(len(s.State.Traded) + 1)
	g := grid{finest: time.Minute, keepsHours: s.State.Market == account.Stocks, calendar: s.Market.Calendar}
	most, weeks := min(liveCandlesPerCoin, liveCandles/coins), int64(p.length()/week)+1
	switch replay := s.State.Replay; {
	case replay != nil:
		g.finest, most = replay.Interval(), replayCandles/min(coins, int64(len(replay.Symbols)))
		g.offset, g.fromOpen = replay.End.Sub(replay.End.Truncate(g.finest)), g.keepsHours
	case g.keepsHours && weeks > 1 && (requestsPerStock+weeks)*coins > stockRequests:
		most = 0
	case s.Market.Depth > 0:
		most = min(most, s.Market.Depth)
	}
	g.interval = g.roundInterval(g.tradingTime(p.from, p.to), most)
	return g
}

// roundInterval is the shortest of the usual intervals that cuts some trading time into at most so many parts.
func (g grid) roundInterval(length time.Duration, most int64) time.Duration {
	interval := g.finest
	intervals := []time.Duration{5 * time.Minute, 15 * time.Minute, 30 * time.Minute, time.Hour, 4 * time.Hour, day}
	for _, longer := range intervals {
		if g.parts(length, interval) > most && longer%g.finest == 0 {
			interval = longer
		}
	}
	return interval
}

// parts is about how many candles of an interval some trading time has.
func (g grid) parts(length, interval time.Duration) int64 {
	if g.keepsHours {
		interval = min(interval, nyse.FullSession)
	}
	return int64(length / interval)
}

// tradingTime is for how long the market is open between two moments.
func (g grid) tradingTime(from, to time.Time) time.Duration {
	if !g.keepsHours {
		return to.Sub(from)
	}
	return g.calendar.OpenTime(from, to)
}

// after returns the first close later than t.
func (g grid) after(t time.Time) time.Time {
	if !g.keepsHours {
		return t.Add(-g.offset).Truncate(g.interval).Add(g.offset + g.interval)
	}
	session := g.calendar.From(t)
	t = market.Latest(t, session.Opens)
	opened := t.Truncate(g.interval)
	if g.fromOpen {
		opened = session.Opens.Add(t.Sub(session.Opens).Truncate(g.interval))
	}
	return market.Earliest(opened.Add(g.interval), session.Closes)
}

// of returns the same market's grid of another interval.
func (g grid) of(interval time.Duration) grid {
	g.interval = interval
	return g
}

// closeOf returns when the candle closes that opened at some time.
func (g grid) closeOf(opened time.Time) time.Time {
	switch {
	case !g.keepsHours:
		return opened.Add(g.interval)
	case g.fromOpen: // A file's own candles may be off the grid.
		return market.Earliest(opened.Add(g.interval), g.calendar.From(opened).Closes)
	}
	return g.after(opened)
}

// lastOpening returns the latest time at which a candle may open that has closed by a close of the grid.
func (g grid) lastOpening(closed time.Time) time.Time {
	if g.keepsHours && (!g.fromOpen || !g.calendar.IsOpen(closed)) {
		return closed.Add(-time.Millisecond)
	}
	return closed.Add(-g.interval)
}

// isFirstOfSession reports whether a close is the first after a night.
func (g grid) isFirstOfSession(closed time.Time) bool {
	return g.keepsHours && g.after(g.calendar.Latest(closed).Opens).Equal(closed)
}

// name is the interval as people write it: "15m", "4h".
func (g grid) name() string {
	switch {
	case g.interval%day == 0:
		return fmt.Sprintf("%dd", g.interval/day)
	case g.interval%time.Hour == 0:
		return fmt.Sprintf("%dh", g.interval/time.Hour)
	case g.interval%time.Minute == 0:
		return fmt.Sprintf("%dm", g.interval/time.Minute)
	}
	return fmt.Sprintf("%ds", g.interval/time.Second)
}
