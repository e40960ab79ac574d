package report

import (
	"context"
	"fmt"
	"time"

	"attest/internal/ledger"
	"attest/internal/market"
)

const (
	day  = 24 * time.Hour
	week = 7 * day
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
