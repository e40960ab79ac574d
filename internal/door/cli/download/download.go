// Package download reads a long stretch of candles through get_candles, page by page and
// all from one source. It waits and retries here, where it can say so, since a call to
// a server has only seconds.
package download

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/market"
)

// A Download is one period of one coin's candles. Call Open, and then Run.
type Download struct {
	// These are as the user wrote them. An empty Interval is the account's default, and an empty Limit is none.
	Symbol, Interval, Limit string
	// Market is empty for the account's own.
	Market account.Market
	// WithFunding is set if SaveFunding is to follow.
	WithFunding bool
	// Source is empty to choose the one whose candles begin earliest.
	Source string
	// To is zero for the present.
	From, To time.Time

	// Ask calls get_candles.
	Ask func(context.Context, api.Args) (*api.Candles, *api.Rejection, error)
	// Say tells the user of a wait.
	Say func(string)
	// Progress is told how many minutes of the period are done.
	Progress func(done, total int64)

	// Result is all that is known of the candles, without the candles themselves.
	Result api.Candles
	// Count is how many candles were passed on, and Last the time of the latest, or of a file's last row.
	Count int
	Last  time.Time
	// Sheet writes the candles that are passed on.
	Sheet *Sheet

	sources  []string
	interval time.Duration
	limit    int
	gaps     gaps
	// first is the time of the first candle. If the download continues a file, that is the file's.
	first     time.Time
	continues bool
}

// A Refused is a download that the account turned down, such as one with a bad interval.
type Refused struct{ *api.Rejection }

func (r Refused) Error() string { return r.Reason }

// Open checks the request and fills in the Result's symbol and interval. It asks no exchange.
func (d *Download) Open(ctx context.Context) error {
	args := d.arguments(d.Source, d.From)
	args["list_sources"] = true
	if d.WithFunding {
		args["funding"] = true
	}
	if d.Limit != "" {
		args["limit"], d.limit = d.Limit, readLimit(d.Limit)
	}
	result, rejection, err := d.Ask(ctx, args)
	if err != nil {
		return err
	} else if rejection != nil {
		return Refused{rejection}
	}
	if len(result.Sources) == 0 {
		return errors.New("the server's attest is too old to keep a download to one source; update it")
	}
	d.Result, d.sources, d.Source = *result, result.Sources, strings.ToLower(strings.TrimSpace(d.Source))
	d.Result.Sources, d.Sheet = nil, SheetOf(result)
	d.interval, err = market.ParseInterval(result.Interval)
	return err
}

// readLimit reads a limit as get_candles does, which is left to refuse a bad one.
func readLimit(text string) int {
	op, _ := api.Lookup("get_candles")
	args, _ := op.Read(api.Request{}.With(op.Name, api.Args{"limit": text}).Arguments)
	return int(args.Count("limit", api.DefaultCandles, api.MaxCandles))
}

// Run passes the candles to use, oldest first. If a source is at fault, the error is a *Stopped.
func (d *Download) Run(ctx context.Context, use func([]api.Candle) error) error {
	if !d.To.IsZero() && !d.From.Before(d.To) {
		return nil // It continues one that was complete.
	}
	c, err := d.choose(ctx)
	if err != nil {
		return err
	}
	if len(c.ready) > 0 {
		if !d.Last.IsZero() && c.source != d.Result.Source {
			d.warn("The source changes from %s to %s at %s.", d.Result.Source, c.source, market.Stamp(c.ready[0].Time))
		}
		d.Result.Source, d.first = c.source, cmp.Or(d.first, c.ready[0].Time)
	}
	defer d.warnOfGaps()
	for {
		if len(c.ready) > 0 {
			if err := use(c.ready); err != nil {
				return err
			}
			d.count(c.ready)
			c.ready = nil
		}
		switch {
		case d.limit > 0 && d.Count >= d.limit:
			d.Result.Next = c.next
			return nil
		case c.failed:
			return d.stopAt(c)
		case c.next.IsZero():
			d.warnOfEarlyEnd(c.source)
			return nil
		}
		if err := d.advance(ctx, c); err != nil {
			return err
		}
	}
}

func (d *Download) arguments(source string, from time.Time) api.Args {
	args := api.Args{"symbol": d.Symbol, "interval": d.Interval, "source": source, "limit": d.pageSize()}
	if d.Market != "" {
		args["market"] = d.Market
	}
	for name, t := range map[string]time.Time{"from": from, "to": d.To} {
		if !t.IsZero() {
			args[name] = t
		}
	}
	return args
}

// pageSize is the most candles that are still wanted and that one call may ask for.
func (d *Download) pageSize() int {
	size := api.MaxCandles
	if length, err := market.ParseInterval(d.Interval); err == nil && market.MostCandles(length) > 0 {
		size = min(size, market.MostCandles(length))
	}
	if d.limit > 0 {
		size = min(size, d.limit-d.Count)
	}
	return size
}

// warn adds a warning to the Result, unless it is there.
func (d *Download) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(d.Result.Warnings, warning) {
		d.Result.Warnings = append(d.Result.Warnings, warning)
	}
}

// afterLast is where the candles go on after the latest. A session's first is shorter than the others.
func (d *Download) afterLast() time.Time {
	if d.Sheet.ofStock {
		return market.EndOfCandle(d.Last, d.interval)
	}
	return d.Last.Add(d.interval)
}

// now is the time on the account's clock.
func (d *Download) now() time.Time {
	if clock := d.Result.ReplayClock; clock != nil {
		return clock.Now
	}
	return time.Now()
}
