package download

import (
	"fmt"
	"strings"
	"time"

	"attest/internal/market"
)

// Stopped is a download that was left unfinished.
type Stopped struct {
	// Reason is whole sentences. Unless Next is set, they include what to do.
	Reason string
	// Next is where to go on, if some candles have come.
	Next time.Time
	// Lasting is set if it takes another source to go on.
	Lasting bool
}

func (s *Stopped) Error() string { return s.Reason }

// stopAt is for a source that failed after some candles had come.
func (d *Download) stopAt(c *cursor) *Stopped {
	next := d.afterLast()
	return &Stopped{
		Reason: fmt.Sprintf("The download stopped before the candle of %s (%s).", market.Stamp(next), c.outcome()),
		Next:   next, Lasting: c.retryAt.IsZero(),
	}
}

// Interrupted says how far a download had come when its context ended.
func (d *Download) Interrupted() *Stopped {
	if d.Last.IsZero() {
		return &Stopped{Reason: "The download was interrupted before its first candle."}
	}
	next := d.afterLast()
	return &Stopped{Reason: "The download was interrupted before the candle of " + market.Stamp(next) + ".", Next: next}
}

// stopEmpty is for a period in which no source gave a candle.
func (d *Download) stopEmpty(all []*cursor) *Stopped {
	var outcomes []string
	var unlisted, passing, answered int
	for _, c := range all {
		outcomes = append(outcomes, c.outcome())
		switch {
		case c.isUnlisted():
			unlisted++
		case !c.retryAt.IsZero():
			passing++
		case !c.failed:
			answered++
		}
	}
	advice := "Try another source."
	if d.Sheet.ofStock {
		advice = "Mend that, and run the same command again." // There is no other source.
	}
	switch {
	case unlisted == len(all) && d.Source == "":
		advice = "Check the symbol."
	case unlisted == len(all):
		advice = "Check the symbol, or try another source."
	case passing > 0:
		advice = "Run the same command again later."
	case answered > 0:
		advice = "Choose another period."
	}
	return &Stopped{Reason: fmt.Sprintf("No %s candles of %s were downloaded (%s). %s",
		d.Result.Interval, d.Result.Symbol, strings.Join(outcomes, "; "), advice)}
}

// stopUndecided is for a source that lacks the period's start, while one that may have it is out.
func (d *Download) stopUndecided(late, out *cursor) *Stopped {
	return &Stopped{Reason: fmt.Sprintf("Nothing was downloaded: %[1]s has no candles before %[2]s, and a source "+
		"that may have gave no answer (%[3]s). Run the same command again later, or add --source %[1]s.",
		late.source, market.Stamp(late.ready[0].Time), out.outcome())}
}

func (c *cursor) isUnlisted() bool {
	return c.cause == market.Unlisted().Reason || c.cause == market.UnknownTicker().Reason
}

// outcome says why a source gives no more candles.
func (c *cursor) outcome() string {
	switch {
	case c.failed && c.retryAt.IsZero():
		return c.source + ": " + c.cause
	case c.failures > maxRetries:
		return fmt.Sprintf("%s: %s, even after %d retries", c.source, c.cause, maxRetries)
	case c.failed:
		return fmt.Sprintf("%s: %s; a download waits at most %.0f minutes for a page",
			c.source, c.cause, maxWaiting.Minutes())
	case !c.keptFrom.IsZero():
		return c.source + ": keeps none from before " + market.Stamp(c.keptFrom)
	}
	return c.source + ": has none in that period"
}
