package cli

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"attest/internal/api"
	"attest/internal/door/view"
	"attest/internal/home"
	"attest/internal/service"
)

func (a *app) advanceCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "advance LENGTH",
		Short: "Move a replay account's clock forward",
		Args:  arguments(1, 1),
		Long: "Move a replay account's clock forward by LENGTH, such as 90m, 2h, 3d or 1d12h.\n" +
			"Resting orders settle on the way. The clock stops at the end of the candles, and never goes back.\n" +
			"For stocks too, a day is 24 hours, whether the market is open or not.",
		Example: "  attest advance 90m --account crash",
		RunE: func(c *cobra.Command, args []string) error {
			length, ok := parseLength(args[0])
			if !ok {
				return usagef("%.40q is not a length of time from a second to 100 years. "+
					"Write it like 90m, 2h, 3d or 1d12h", args[0])
			}
			given := api.Args{"seconds": int64(length / time.Second)}
			return show(c.Context(), a, "advance", given, view.Style.Advanced)
		},
	}
}

const fundingHelp = "a file of a perpetual's funding rates, given as `COIN=FILE`; repeat it for more files"

const blindHelp = "give the coins made-up names, prices and dates, so that a model cannot trade on its memory"

// replayFlags are the flags of "accounts create" that make a replay account.
type replayFlags struct {
	files, funding    []string
	from, to          timeFlag
	agentClock, blind bool
}

func addReplayFlags(command *cobra.Command) *replayFlags {
	f, flags := new(replayFlags), command.Flags()
	flags.StringArrayVar(&f.files, "replay", nil,
		"trade on the candles in a file, given as `COIN=FILE`; repeat it for more files")
	flags.StringArrayVar(&f.funding, "funding", nil, fundingHelp)
	flags.Var(&f.from, "from",
		"`time` at which the replay's clock starts, in UTC (default: the close of the first candle)")
	flags.Var(&f.to, "to", "`time` at which it stops, in UTC (default: the close of the last candle)")
	flags.BoolVar(&f.agentClock, "agent-clock", false, "let the agent move the replay's clock too")
	flags.BoolVar(&f.blind, "blind", false, blindHelp)
	return f
}

func (f *replayFlags) given() bool {
	return f.files != nil || f.funding != nil || !f.from.IsZero() || !f.to.IsZero() || f.agentClock || f.blind
}

func (f *replayFlags) parse() (spec service.NewReplay, err error) {
	if f.files == nil {
		return spec, usagef("--from, --to, --funding, --blind and --agent-clock are for a replay account: " +
			"add --replay COIN=FILE")
	}
	if spec.Files, err = parseReplayFiles("--replay", f.files); err == nil {
		spec.Funding, err = parseReplayFiles("--funding", f.funding)
	}
	spec.From, spec.To, spec.AgentClock, spec.Blind = f.from.Time, f.to.Time, f.agentClock, f.blind
	return spec, err
}

func parseReplayFiles(flag string, given []string) (files []service.ReplayFile, err error) {
	for _, file := range given {
		coin, path, _ := strings.Cut(file, "=")
		if coin == "" || path == "" {
			return nil, usagef("%s takes a coin or a ticker, and a file, such as BTC=btc.csv, not %.80q", flag, file)
		}
		if path, err = home.ExpandTilde(path); err != nil {
			return nil, err
		}
		files = append(files, service.ReplayFile{Coin: coin, Path: path})
	}
	return files, nil
}

func (a *app) createReplay(ctx context.Context, name, balance, market string, flags *replayFlags) error {
	spec, err := flags.parse()
	if err != nil {
		return err
	}
	local, err := a.ownLedger()
	if err != nil {
		return err
	}
	// An interrupted import takes its candles out of the ledger again.
	ctx, stop := untilStopped(ctx)
	defer stop()
	progress := a.progress("Importing candles")
	spec.Name, spec.Balance, spec.Market, spec.Progress = name, balance, market, progress.update
	opened, rejection, err := local.CreateReplay(ctx, spec)
	progress.finish()
	switch {
	case err != nil:
		return err
	case rejection != nil:
		return a.refuse(rejection)
	}
	return a.print(opened, func(s view.Style) string { return s.Done(opened) })
}
