package download

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/market"
)

// One page is asked for again after 1, 2, 4, 8, 16 and 32 s, or after a longer Retry-After.
const (
	maxRetries = 6
	maxWaiting = 5 * time.Minute
	// maxWarnings bounds those of the account, which may differ on every page.
	maxWarnings = 20
)

// A cursor is how far one source has been read.
type cursor struct {
	source string
	// ready holds candles that have come and are not passed on yet.
	ready []api.Candle
	// next is where the next page starts, or zero if there is none.
	next time.Time
	// keptFrom is set if the source keeps no candles as old as the period's start.
	keptFrom time.Time
	// fundingThrough is set if the cursor gathers rates, up to and including that time, in place of candles.
	fundingThrough time.Time
	rates          []account.FundingRate
	// failed is set once the source is given up.
	failed bool
	trouble
}

// trouble is what has gone wrong with the page that is due.
type trouble struct {
	cause    string
	failures int
	waited   time.Duration
	// retryAt is zero if waiting would not help.
	retryAt time.Time
}

// advance asks once for a cursor's next page, after any wait that is owed. A source's failure is noted in the cursor.
func (d *Download) advance(ctx context.Context, c *cursor) error {
	args := d.arguments(c.source, c.next)
	if c.fundingThrough.IsZero() {
		d.showProgress(c.next)
	} else {
		args["funding"], args["to"], args["limit"] = true, c.fundingThrough.Add(time.Minute), 1
	}
	if err := d.wait(ctx, c); err != nil {
		return err
	}
	page, rejection, err := d.Ask(ctx, args)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil: // The server answered when the download opened, so it may again.
		c.fail(err.Error(), time.Second)
	case rejection != nil && rejection.SourceFailure != nil:
		c.fail(rejection.SourceFailure.Cause, time.Duration(rejection.SourceFailure.RetryAfterSeconds)*time.Second)
	case rejection != nil:
		return Refused{rejection}
	case !page.KeptFrom.IsZero() && !d.Last.IsZero():
		c.fail("keeps no candles from before "+market.Stamp(page.KeptFrom)+", so some would be missing", 0)
	default:
		c.ready, c.next, c.trouble = page.Candles, page.Next, trouble{}
		c.keptFrom, c.rates = cmp.Or(page.KeptFrom, c.keptFrom), append(c.rates, page.Funding...)
		d.notePage(page)
	}
	return nil
}

// fail notes a failure that may pass after some time, or that will not if that is 0.
func (c *cursor) fail(cause string, retryAfter time.Duration) {
	c.cause, c.retryAt = cause, time.Time{}
	wait := max(retryAfter, time.Second<<c.failures)
	if retryAfter > 0 {
		c.retryAt = time.Now().Add(wait)
	}
	c.failures++
	c.waited += wait
	c.failed = retryAfter == 0 || c.failures > maxRetries || c.waited > maxWaiting
}

func (d *Download) wait(ctx context.Context, c *cursor) error {
	wait := time.Until(c.retryAt)
	if wait <= 0 {
		return nil
	}
	d.Say(fmt.Sprintf("%s: %s. Waiting %s before retry %d of %d.",
		c.source, c.cause, max(time.Second, wait.Round(time.Second)), c.failures, maxRetries))
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(wait):
		return nil
	}
}

func (d *Download) notePage(page *api.Candles) {
	d.Result.Settling = page.Settling
	d.Result.Actions = append(d.Result.Actions, page.Actions...)
	d.Sheet.pending = append(d.Sheet.pending, page.Actions...)
	for _, warning := range page.Warnings {
		if len(d.Result.Warnings) < maxWarnings {
			d.warn("%s", warning)
		}
	}
}

// showProgress counts the period as done up to a time.
func (d *Download) showProgress(upTo time.Time) {
	d.Progress(int64(upTo.Sub(d.From)/time.Minute), int64(cmp.Or(d.To, d.now()).Sub(d.From)/time.Minute))
}
