package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/door/cli/download"
	"attest/internal/door/view"
	"attest/internal/market"
)

type candleFlags struct {
	symbol, interval, limit, source, out, funding string
	period                                        *period
	asCSV                                         bool
}

func (a *app) candlesCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "candles SYMBOL",
		Short: "Show or download a coin's or a stock's price history",
		Args:  arguments(1, 1),
		Example: "  attest candles BTC --interval 1d\n" +
			"  attest candles BTC --interval 1m --from 2026-01-01 --to 2026-02-01 --out btc.csv\n" +
			"  attest candles BTC-PERP --interval 1m --from 2026-01-01 --out btc.csv --funding btc-funding.csv",
	}
	var f candleFlags
	flags := command.Flags()
	flags.StringVar(&f.interval, "interval", "",
		"`length` of each candle, such as 1m, 15m, 2h, 1d or 1w (default 1h, or a replay's own)")
	flags.StringVar(&f.limit, "limit", "", "`number` of candles (default: the last 30, or all of them after --from)")
	f.period = periodFlags(flags)
	flags.BoolVar(&f.asCSV, "csv", false, "write CSV that a replay account can read")
	flags.StringVar(&f.out, "out", "", "write CSV to this `file`, or go on after its last row")
	flags.StringVar(&f.source, "source", "", "`name` of the only exchange to ask, such as binance")
	flags.StringVar(&f.funding, "funding", "", "take the coin's perpetual, and write its funding rates to this `file`")
	command.RunE = func(c *cobra.Command, args []string) error {
		f.symbol = args[0]
		switch {
		case f.asCSV && a.jsonFlag:
			return usagef("give --csv or --json, not both")
		case f.funding != "" && isSamePath(f.funding, f.out):
			return usagef("give --funding another file than --out")
		case f.out != "" || !f.period.from.IsZero():
			return a.downloadCandles(c.Context(), f)
		case f.funding != "":
			return usagef("--funding needs --from, or an --out to go on with")
		}
		return a.latestCandles(c.Context(), f)
	}
	return command
}

func isSamePath(a, b string) bool {
	a, aErr := filepath.Abs(a)
	b, bErr := filepath.Abs(b)
	return aErr == nil && bErr == nil && a == b
}

// market is perps if the command can only mean a perpetual, and otherwise empty for the account's own.
func (f candleFlags) market() account.Market {
	_, asSpot := market.ParseSymbol(f.symbol)
	_, asPerp := market.ParseSymbolOf(account.Perps, f.symbol)
	if f.funding != "" || asSpot != nil && (asPerp == nil || errors.As(asPerp, new(*market.Bundle))) {
		return account.Perps
	}
	return ""
}

// latestCandles shows the last candles of a period, which take one call.
func (a *app) latestCandles(ctx context.Context, f candleFlags) error {
	given := api.Args{"symbol": f.symbol, "interval": f.interval, "limit": f.limit, "source": f.source}
	if m := f.market(); m != "" {
		given["market"] = m
	}
	f.period.addTo(given)
	_, result, err := ask[api.Candles](ctx, a, "get_candles", given)
	switch {
	case err != nil:
		return err
	case !f.asCSV:
		return a.print(result, func(s view.Style) string { return s.Candles(result) })
	case len(result.Candles) == 0:
		return a.refuseCandles(result.Common, result.Summary)
	}
	fmt.Fprint(a.stderr, style(a.stderr).Labels(result.Common))
	sheet := download.SheetOf(result)
	_, err = a.stdout.Write(append(sheet.Header(result.Candles[0]), sheet.Rows(result.Candles)...))
	return err
}

// refuseCandles prints why candles are missing, with what is known of the account.
func (a *app) refuseCandles(common api.Common, reason string) error {
	rejection := api.Reject(account.Refuse(account.NoQuote, "%s", reason))
	common.Summary = rejection.Summary
	rejection.Common = common
	return a.refuse(rejection)
}
