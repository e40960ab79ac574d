package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"strconv"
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
			"Resting orders settle on the way. The clock stops at the end of the candles, and never goes back.",
		Example: "  attest advance 90m --account crash",
		RunE: func(c *cobra.Command, args []string) error {
			step, ok := parseStep(args[0])
			if !ok {
				return usagef("%.40q is not a length of time from a second to 100 years. "+
					"Write it like 90m, 2h, 3d or 1d12h", args[0])
			}
			return show(c.Context(), a, "advance", api.Args{"seconds": int64(step / time.Second)}, advancedText)
		},
	}
}

// parseStep reads a Go duration with an optional count of days before it. Only
// lower case will do, since a chart's 1M is a month.
func parseStep(text string) (step time.Duration, ok bool) {
	if days, rest, found := strings.Cut(text, "d"); found {
		n, err := strconv.ParseUint(days, 10, 16)
		if err != nil {
			return 0, false
		}
		text = fmt.Sprintf("%dh%s", 24*n, rest)
	}
	step, err := time.ParseDuration(text)
	return step, err == nil && step > 0 && step <= api.MaxAdvance && step%time.Second == 0
}

func advancedText(s view.Style, r *api.Advanced) string {
	text := s.Done(&api.Done{Common: r.Common})
	if len(r.Orders) > 0 {
		text += s.Orders(&api.Orders{Orders: r.Orders})
	}
	return text
}

// replayFlags are the flags of "accounts create" that make a replay account.
type replayFlags struct {
	files      []string
	from       timeFlag
	agentClock bool
}

func addReplayFlags(command *cobra.Command) *replayFlags {
	f, flags := new(replayFlags), command.Flags()
	flags.StringArrayVar(&f.files, "replay", nil,
		"trade on the candles in a CSV or zip file, given as `COIN=FILE`; repeat it for more files")
	flags.Var(&f.from, "from",
		"`time` at which the replay's clock starts, in UTC (default: the close of the first candle)")
	flags.BoolVar(&f.agentClock, "agent-clock", false, "let the agent move the replay's clock too")
	return f
}

func (f *replayFlags) given() bool { return f.files != nil || !f.from.IsZero() || f.agentClock }

func (f *replayFlags) parse() (spec service.NewReplay, err error) {
	if f.files == nil {
		return spec, usagef("--from and --agent-clock are for a replay account: add --replay COIN=FILE")
	}
	for _, file := range f.files {
		coin, path, _ := strings.Cut(file, "=")
		if coin == "" || path == "" {
			return spec, usagef("--replay takes a coin and a file, such as BTC=candles.csv, not %.80q", file)
		}
		if path, err = home.ExpandTilde(path); err != nil {
			return spec, err
		}
		spec.Files = append(spec.Files, service.ReplayFile{Coin: coin, Path: path})
	}
	spec.From, spec.AgentClock = f.from.Time, f.agentClock
	return spec, nil
}

func (a *app) createReplay(ctx context.Context, name, balance string, flags *replayFlags) error {
	spec, err := flags.parse()
	if err != nil {
		return err
	}
	local, err := a.ownLedger()
	if err != nil {
		return err
	}
	// An interrupted import takes its candles out of the ledger again.
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	progress := a.progress("Importing candles")
	spec.Name, spec.Balance, spec.Progress = name, balance, progress.update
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
