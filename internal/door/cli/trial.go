package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"attest/internal/api"
	"attest/internal/door/view"
	"attest/internal/service"
	"attest/internal/trial"
)

const defaultStepTimeout = 10 * time.Minute

// trialFlags are the flags of "trial".
type trialFlags struct {
	files, funding        []string
	length, step, timeout lengthFlag
	jobs                  int
	choices               trial.Choices
}

func (a *app) trialCommand() *cobra.Command {
	command := &cobra.Command{
		Use:                   "trial NAME --replay COIN=FILE [flags] -- COMMAND...",
		Short:                 "Try an agent on periods of history, and tell skill from luck",
		DisableFlagsInUseLine: true,
		Long: "Open a replay account for each period. At each step, run COMMAND, check what it printed, " +
			"and move the clock.\n" +
			"COMMAND gets ATTEST_HOME, ATTEST_ACCOUNT, ATTEST_MARKET, ATTEST_SYMBOLS and ATTEST_NOW.\n" +
			"Run it again under the same name to go on with an interrupted trial, or to see a finished one.",
		Example: "  attest trial grid --replay BTC=btc.csv --periods 8 --length 14d --step 4h -- python3 grid.py\n" +
			"  attest trial model --replay BTC=btc.csv --blind --jobs 4 -- claude -p 'Trade the paper account.'\n" +
			"  attest trial both-ways --market perps --replay BTC=btc.csv --funding BTC=rates.csv -- ./agent\n" +
			"  attest trial shares --market stocks --replay AAPL=aapl.csv --length 30d --step 1d -- ./agent\n" +
			"  attest trial grid",
	}
	f, flags := new(trialFlags), command.Flags()
	flags.StringArrayVar(&f.files, "replay", nil, "a file of candles, given as `COIN=FILE`; repeat it for more files")
	flags.StringArrayVar(&f.funding, "funding", nil, fundingHelp)
	flags.StringVar(&f.choices.Market, "market", "", marketHelp())
	flags.IntVar(&f.choices.Periods, "periods", 0, "`number` of periods, spread evenly over the files (default 8)")
	flags.Var(&f.length, "length", "`length` of each period (default 14d)")
	flags.Var(&f.step, "step", "`length` of time between two calls of the agent (default 4h, or one candle)")
	flags.BoolVar(&f.choices.Blind, "blind", false, blindHelp)
	flags.StringVar(&f.choices.Balance, "balance", "",
		"`amount` of USDT, or USD for stocks, that each period starts with (default: the setting starting_balance)")
	flags.IntVar(&f.jobs, "jobs", 1, "`number` of periods to run at once")
	flags.Var(&f.timeout, "timeout", "`length` of time after which a step is stopped, and has failed (default 10m)")
	command.RunE = func(c *cobra.Command, args []string) error {
		if names := c.ArgsLenAtDash(); len(args) == 0 || names != 1 && (names >= 0 || len(args) > 1) {
			return usagef("the form is: %s", c.UseLine())
		}
		if err := cmp.Or(refuseInTrial(c), f.check(c)); err != nil {
			return err
		}
		// The agent is in a process group of its own, so it ends only if attest ends it.
		ctx, stop := untilStopped(c.Context(), syscall.SIGHUP)
		defer stop()
		return a.explainTrial(a.runTrial(ctx, args[0], f, args[1:]))
	}
	return command
}

func (f *trialFlags) check(c *cobra.Command) (err error) {
	switch {
	case c.Flags().Changed("periods") && (f.choices.Periods < 1 || f.choices.Periods > trial.MaxPeriods):
		return usagef("--periods takes 1 to %d", trial.MaxPeriods)
	case f.jobs < 1 || f.jobs > trial.MaxJobs:
		return usagef("--jobs takes 1 to %d", trial.MaxJobs)
	}
	f.choices.Length, f.choices.Step = f.length.Duration, f.step.Duration
	if f.choices.Files, err = parseTrialFiles("--replay", f.files); err == nil {
		f.choices.Funding, err = parseTrialFiles("--funding", f.funding)
	}
	return err
}

// parseTrialFiles makes the paths absolute, since a trial may be taken up again from another folder.
func parseTrialFiles(flag string, given []string) ([]service.ReplayFile, error) {
	files, err := parseReplayFiles(flag, given)
	for i := 0; i < len(files) && err == nil; i++ {
		files[i].Path, err = filepath.Abs(files[i].Path)
	}
	return files, err
}

// explainTrial prints a refusal as any other command does.
func (a *app) explainTrial(err error) error {
	if refused, ok := errors.AsType[trial.Refused](err); ok {
		return a.refuse(api.Reject(refused.Refusal))
	}
	return err
}

func (a *app) runTrial(ctx context.Context, name string, f *trialFlags, command []string) error {
	local, err := a.ownLedger()
	if err != nil {
		return err
	}
	if len(command) == 0 {
		t, err := a.findTrial(ctx, local, name)
		if err != nil {
			return err
		}
		if err := t.Check(f.choices); err != nil {
			return err
		}
		return a.showTrial(ctx, t)
	}
	agent, err := trial.Command(local.Home(), command)
	if err != nil {
		return err
	}
	unlock, err := trial.Lock(local.Home(), name)
	if err != nil {
		return err
	}
	defer unlock()
	t, err := a.openTrial(ctx, local, name, f.choices)
	if err != nil {
		return err
	}
	switch ended, err := t.HasEnded(ctx); {
	case err != nil:
		return err
	case ended && len(t.Agents()) > 0 && !slices.Contains(t.Agents(), agent.Identity):
		return usagef("the trial %s was finished by another command. To see it, leave out the command. "+
			"To try this one, choose another name", t.Name())
	case ended:
		a.notice("The trial %s had finished already, so nothing was run. To try again, choose another name.", t.Name())
		return a.showTrial(ctx, t)
	}
	return a.makeSteps(ctx, t, agent, f)
}

func (a *app) makeSteps(ctx context.Context, t *trial.Trial, agent trial.Agent, f *trialFlags) error {
	done, total := t.Steps()
	a.notice("Trial %s: %s. It will make %s.", t.Name(), t.Outline(), describeCalls(agent.Program, done, total))
	progress := a.progress("Trial " + t.Name())
	failure := t.Run(ctx, agent, trial.Options{
		Jobs: f.jobs, Timeout: cmp.Or(f.timeout.Duration, defaultStepTimeout), Progress: progress.update,
		Notice: func(text string) { progress.clear(); a.notice("%s", text) },
	})
	progress.finish()
	_, stopped := errors.AsType[trial.Stopped](failure)
	switch {
	case stopped:
		a.notice("%v", failure)
	case failure != nil && ctx.Err() == nil:
		return failure
	}
	return a.showTrial(context.WithoutCancel(ctx), t)
}

func describeCalls(program string, done, total int) string {
	calls := fmt.Sprintf("%d calls of %s", total-done, program)
	if total-done == 1 {
		calls = "1 call of " + program
	}
	if done > 0 {
		calls += fmt.Sprintf(", after the %d already made", done)
	}
	return calls
}

// openTrial finds a trial, or begins it.
func (a *app) openTrial(
	ctx context.Context, local *service.Service, name string, c trial.Choices,
) (*trial.Trial, error) {
	switch t, err := trial.Find(ctx, local, name); {
	case err != nil:
		return nil, err
	case t != nil:
		return t, t.Check(c)
	case c.Files == nil:
		return nil, usagef("there is no trial %.70q yet, and a new one needs candles: add --replay COIN=FILE", name)
	}
	progress := a.progress("Importing candles")
	t, warnings, err := trial.Begin(ctx, local, name, c, progress.update)
	progress.finish()
	for _, warning := range warnings {
		a.notice("warning: %s", warning)
	}
	return t, err
}

// showTrial prints a trial's result. The exit code says whether it has finished, with any step that worked.
func (a *app) showTrial(ctx context.Context, t *trial.Trial) error {
	result, err := t.Result(ctx)
	if err != nil {
		return err
	}
	succeeded := result.Finished && result.Steps.Failed < result.Steps.Total
	return failUnless(succeeded, a.print(result, func(s view.Style) string { return s.Trial(result) }))
}
