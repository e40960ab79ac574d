package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"attest/internal/api"
	"attest/internal/door/cli/download"
	"attest/internal/door/view"
)

// maxListedCandles bounds a period that is held in memory. CSV is streamed.
const maxListedCandles = 100_000

// downloadCandles gets all the candles from a time on, and prints or saves them.
func (a *app) downloadCandles(ctx context.Context, f candleFlags) error {
	ctx, stop := untilStopped(ctx)
	defer stop()
	context.AfterFunc(ctx, stop) // A second Ctrl-C ends even a write to a full pipe.
	const label = "Downloading candles"
	bar := a.progress(label)
	d := &download.Download{
		Symbol: f.symbol, Interval: f.interval, Limit: f.limit, Source: f.source,
		Market: f.market(), WithFunding: f.funding != "",
		From: f.period.from.Time, To: f.period.to.Time,
		Ask: func(ctx context.Context, args api.Args) (*api.Candles, *api.Rejection, error) {
			_, page, rejection, err := call[api.Candles](ctx, a, "get_candles", args)
			return page, rejection, err
		},
		Say: func(line string) {
			bar.finish()
			fmt.Fprintln(a.stderr, view.Printable(line))
			bar = a.progress(label)
		},
		Progress: func(done, total int64) { bar.update(done, total) },
	}
	funding := fundingDownload{path: f.funding}
	run, report := a.listCandles, a.reportListed
	if f.out != "" {
		run, report = f.saveCandles, func(d *download.Download) error { return a.reportSaved(d, f.out, funding) }
	} else if f.asCSV {
		run, report = a.streamCandles, a.reportStreamed
	}
	err := d.Open(ctx)
	if err == nil {
		err = funding.after(ctx, d, run)
	}
	bar.finish()

	if errors.Is(err, context.Canceled) {
		stopped := d.Interrupted()
		fmt.Fprint(a.stderr, style(a.stderr).Labels(d.Result.Common))
		return errors.New(stopped.Reason + f.howToGoOn(stopped, d.Result.Source))
	} else if refused, ok := errors.AsType[download.Refused](err); ok {
		return a.refuse(refused.Rejection)
	} else if stopped, ok := errors.AsType[*download.Stopped](err); ok {
		return a.refuseCandles(d.Result.Common, stopped.Reason+f.howToGoOn(stopped, d.Result.Source))
	} else if errors.As(err, new(download.Unfit)) {
		return usagef("%s", view.Printable(err.Error()))
	} else if err != nil {
		return err
	}
	if f.funding != "" && f.out == "" {
		fmt.Fprintln(a.stderr, view.Printable(funding.summary()))
	}
	return report(d)
}

// A fundingDownload is what --funding asks for, if its path is set.
type fundingDownload struct {
	path  string
	rates int
}

// after runs the download of the candles and then its own. A file that is unfit stops both before they start.
func (f *fundingDownload) after(
	ctx context.Context, d *download.Download, candles func(context.Context, *download.Download) error,
) error {
	if f.path == "" {
		return candles(ctx, d)
	}
	file, err := download.OpenFundingFile(f.path)
	if err == nil {
		err = candles(ctx, d)
	}
	if err == nil {
		f.rates, err = d.SaveFunding(ctx, file)
	}
	return err
}

func (f *fundingDownload) summary() string {
	return fmt.Sprintf("Funding rates in %s: %d.", f.path, f.rates)
}

func (f candleFlags) howToGoOn(stopped *download.Stopped, source string) string {
	const appendHint = ", and add to a file with >>, since > would empty it."
	next := stopped.Next.UTC().Format(time.RFC3339)
	switch {
	case stopped.Next.IsZero():
		return ""
	case f.out != "" && stopped.Lasting:
		return " " + f.out + " has the candles before that. To go on, run the same command once that is mended, " +
			"or with another exchange as --source."
	case f.out != "":
		return " " + f.out + " has the candles before that. To go on, run the same command again later."
	case f.asCSV && stopped.Lasting:
		return " The candles before that were written. For the rest, give --from " + next + " and another --source" +
			appendHint
	case f.asCSV:
		return fmt.Sprintf(" The candles before that were written. For the rest, run it later with --from %s "+
			"--source %s%s With --out FILE, a download goes on by itself.", next, source, appendHint)
	case stopped.Lasting:
		return " Give another --source, or --to " + next + "."
	}
	return " Run it again later. With --out FILE, a download keeps what has come and goes on from there."
}

func (a *app) listCandles(ctx context.Context, d *download.Download) error {
	return d.Run(ctx, func(candles []api.Candle) error {
		if d.Result.Candles = append(d.Result.Candles, candles...); len(d.Result.Candles) > maxListedCandles {
			return usagef("that period has over %d candles; add --csv, or choose a longer --interval", maxListedCandles)
		}
		return nil
	})
}

func (a *app) reportListed(d *download.Download) error {
	d.Result.Summarize()
	return a.print(d.Result, func(s view.Style) string { return s.Candles(&d.Result) })
}

func (a *app) streamCandles(ctx context.Context, d *download.Download) error {
	return d.Run(ctx, func(candles []api.Candle) error {
		text := d.Sheet.Rows(candles)
		if d.Count == 0 {
			text = append(d.Sheet.Header(candles[0]), text...)
		}
		_, err := a.stdout.Write(text)
		return err
	})
}

func (a *app) reportStreamed(d *download.Download) error {
	fmt.Fprintf(a.stderr, "Wrote %s.\n%s", view.Printable(downloaded(d)), style(a.stderr).Labels(d.Result.Common))
	return nil
}

func (f candleFlags) saveCandles(ctx context.Context, d *download.Download) error {
	file, err := download.OpenFile(f.out)
	if err != nil {
		return err
	}
	err = d.RunInto(ctx, file)
	if closeErr := file.Close(); closeErr != nil {
		return closeErr // It comes first, since the rows may not be on the disk.
	}
	return err
}

func (a *app) reportSaved(d *download.Download, path string, funding fundingDownload) error {
	result := &api.Downloaded{
		Symbol: d.Result.Symbol, Interval: d.Result.Interval, Source: d.Result.Source,
		File: path, Added: d.Count, Last: d.Last, Common: d.Result.Common,
	}
	last := d.Last.UTC().Format(time.RFC3339)
	result.Summary = fmt.Sprintf("Added %s to %s, up to that of %s.", downloaded(d), path, last)
	if d.Count == 0 {
		result.Summary = fmt.Sprintf("There is nothing to add to %s, whose last candle is that of %s.", path, last)
	}
	if funding.path != "" {
		result.FundingFile, result.FundingRates = funding.path, funding.rates
		result.Summary += " " + funding.summary()
	}
	return a.print(result, func(s view.Style) string { return s.Downloaded(result) })
}

// downloaded words what has come: "600 1m candles of ETH from okx".
func downloaded(d *download.Download) string {
	noun := "candles"
	if d.Count == 1 {
		noun = "candle"
	}
	return fmt.Sprintf("%d %s %s of %s from %s",
		d.Count, d.Result.Interval, noun, d.Result.Symbol.Coin(), d.Result.Source)
}
