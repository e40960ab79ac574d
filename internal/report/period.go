package report

import (
	"context"
	"fmt"
	"time"

	"attest/internal/ledger"
	"attest/internal/market"
)

const (
	day = 24 * time.Hour

	// Exchanges give some 300 candles to a request. A replay's are on the disk.
	liveCandlesPerCoin = 1500
	liveCandles        = 9000
	replayCandles      = 2_000_000
)

// An EmptyPeriod says why an account has nothing to report for a period.
type EmptyPeriod string

func (e EmptyPeriod) Error() string { return string(e) }

// A period is the stretch of an account's life that a report covers.
type period struct {
	from, to time.Time
	// wholeRun leaves out earlier runs, even where a replay's clock stood still at the reset.
	wholeRun bool
	// toNow takes in the present moment, and ends at live prices.
	toNow bool
	// startsAtOpening is set if the period asked for began before the account was opened.
	startsAtOpening bool
}

func resolve(ctx context.Context, s Subject, from, to time.Time) (period, error) {
	p := period{
		from:     from,
		to:       to,
		wholeRun: from.IsZero() || from.Equal(s.State.Started),
		toNow:    to.IsZero() || !to.Before(s.Now),
	}
	if p.toNow {
		p.to = market.Latest(s.Now, s.HeadTime)
	}
	if p.wholeRun {
		p.from = s.State.Started
		if !p.toNow && !p.from.Before(to) {
			return p, EmptyPeriod(fmt.Sprintf("This run began at %s, so nothing of it lies before %s. "+
				"Give a later to, or an earlier from as well.", market.Stamp(p.from), market.Stamp(to)))
		}
		return p, nil
	}

	var opened ledger.Entry
	err := s.Ledger.View(ctx, s.Name, func(tx *ledger.Tx) (err error) {
		opened, err = tx.Entry(1)
		return err
	})
	p.from, p.startsAtOpening = market.Latest(from, opened.Time), from.Before(opened.Time)
	if err == nil && !p.from.Before(p.limit()) {
		err = EmptyPeriod(fmt.Sprintf("The account's history runs from %s to %s, and the period lies outside it.",
			market.Stamp(opened.Time), market.Stamp(s.Now)))
	}
	return p, err
}

// limit is the first moment that is not part of the period.
func (p period) limit() time.Time {
	if p.toNow {
		return p.to.Add(time.Millisecond)
	}
	return p.to
}

func (p period) length() time.Duration { return p.to.Sub(p.from) }

// A grid is the closing times of candles of one length.
type grid struct {
	interval time.Duration
	// finest is the shortest candle that the market has.
	finest time.Duration
	// offset is how far a recording's candles are off the UTC hour or day.
	offset time.Duration
}

// chooseGrid picks the shortest interval that keeps the number of candles within the limits.
func chooseGrid(s Subject, p period) grid {
	coins := int64(len(s.State.Traded) + 1)
	g, most := grid{finest: time.Minute}, min(liveCandlesPerCoin, liveCandles/coins)
	if replay := s.State.Replay; replay != nil {
		g.finest, most = replay.Interval(), replayCandles/min(coins, int64(len(replay.Symbols)))
		g.offset = replay.End.Sub(replay.End.Truncate(g.finest))
	} else if s.Market.Depth > 0 {
		most = min(most, s.Market.Depth)
	}
	g.interval = roundInterval(g.finest, p.length(), most)
	return g
}

// roundInterval is the shortest of the usual intervals that cuts a length into at most so many parts.
func roundInterval(finest, length time.Duration, most int64) time.Duration {
	interval := finest
	intervals := []time.Duration{5 * time.Minute, 15 * time.Minute, 30 * time.Minute, time.Hour, 4 * time.Hour, day}
	for _, longer := range intervals {
		if int64(length/interval) > most && longer%finest == 0 {
			interval = longer
		}
	}
	return interval
}

// after returns the first close later than t.
func (g grid) after(t time.Time) time.Time {
	return t.Add(-g.offset).Truncate(g.interval).Add(g.offset + g.interval)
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
