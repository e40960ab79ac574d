package cli

import (
	"cmp"
	"context"
	"encoding/csv"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"attest/internal/api"
	"attest/internal/door/view"
	"attest/internal/market"
)

// maxListedCandles bounds a period that is held in memory. CSV is streamed.
const maxListedCandles = 100_000

func (a *app) candlesCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "candles SYMBOL",
		Short: "Show or download a coin's price history",
		Args:  arguments(1, 1),
		Example: "  attest candles BTC --interval 1d\n" +
			"  attest candles BTC --interval 1m --from 2026-01-01 --to 2026-02-01 --csv > btc.csv",
	}
	flags := command.Flags()
	interval := flags.String("interval", "",
		"`length` of each candle, such as 1m, 15m, 2h, 1d or 1w (default 1h, or a replay's own)")
	limit := flags.String("limit", "", "`number` of candles (default: the last 30, or all of them after --from)")
	period := periodFlags(flags)
	asCSV := flags.Bool("csv", false, "write CSV that a replay account can read")
	command.RunE = func(c *cobra.Command, args []string) error {
		given := api.Args{"symbol": args[0], "interval": *interval, "limit": *limit}
		period.addTo(given)
		if *asCSV && a.jsonFlag {
			return usagef("give --csv or --json, not both")
		} else if *asCSV {
			return a.writeCandles(c.Context(), given, period)
		}
		var all *api.Candles
		err := a.eachCandlePage(c.Context(), given, period, func(page *api.Candles) error {
			if all != nil {
				page.Candles = append(all.Candles, page.Candles...)
				page.Warnings = append(page.Warnings, all.Corrections()...) // Only the first page has one.
			}
			all = page
			if len(all.Candles) > maxListedCandles {
				return usagef("that period has over %d candles; add --csv, or choose a longer --interval",
					maxListedCandles)
			}
			return nil
		})
		if err != nil {
			return err
		}
		all.Summarize()
		return a.print(all, func(s view.Style) string { return s.Candles(all) })
	}
	return command
}

func (a *app) writeCandles(ctx context.Context, given api.Args, period *period) error {
	out, width := csv.NewWriter(a.stdout), 0
	return a.eachCandlePage(ctx, given, period, func(page *api.Candles) error {
		var rows [][]string
		if width == 0 {
			fmt.Fprint(a.stderr, style(a.stderr).Labels(page.Common))
			width = len(page.Columns)
			if len(page.Candles) > 0 && page.Candles[0].NoVolume {
				width--
			}
			rows = append(rows, page.Columns[:width])
		}
		for _, c := range page.Candles {
			row := []string{
				c.Time.Format(time.RFC3339),
				c.Open.String(), c.High.String(), c.Low.String(), c.Close.String(), c.Volume.String(),
			}
			rows = append(rows, row[:width])
		}
		return out.WriteAll(rows)
	})
}

// eachCandlePage passes each page of the period to use. With a limit, or no start, there is only one.
func (a *app) eachCandlePage(ctx context.Context, given api.Args, period *period, use func(*api.Candles) error) error {
	whole := !period.from.IsZero() && given["limit"] == ""
	if whole {
		given["limit"] = largestPage(fmt.Sprint(given["interval"]))
	}
	bar := a.progress("Downloading candles")
	defer bar.finish()
	for {
		_, page, err := ask[api.Candles](ctx, a, "get_candles", given)
		if err != nil {
			return err
		}
		if err := use(page); err != nil || !whole || page.Next.IsZero() {
			return err
		}
		done, total := page.Next.Sub(period.from.Time), cmp.Or(period.to.Time, time.Now()).Sub(period.from.Time)
		bar.update(int64(done/time.Minute), int64(total/time.Minute))
		given["from"] = page.Next
	}
}

// largestPage is the most candles of an interval that one call is sure to give.
func largestPage(interval string) int {
	if length, err := market.ParseInterval(interval); err == nil && market.MostCandles(length) > 0 {
		return min(api.MaxCandles, market.MostCandles(length))
	}
	return api.MaxCandles
}
