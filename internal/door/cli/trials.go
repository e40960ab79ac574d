package cli

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"attest/internal/api"
	"attest/internal/door/view"
	"attest/internal/service"
	"attest/internal/trial"
)

func (a *app) trialsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "trials [NAME...]",
		Short: "Compare trials side by side, or delete one",
		Long: "Compare the named trials, or all of them. A name may be a pattern such as 'grid-*'.\n" +
			"Among many trials one looks good by luck, so each verdict allows for the number compared.",
		Example: "  attest trials\n  attest trials grid momentum",
		Args:    cobra.ArbitraryArgs,
		RunE: func(c *cobra.Command, patterns []string) error {
			if err := refuseInTrial(c); err != nil {
				return err
			}
			trials, err := a.pickTrials(c.Context(), patterns)
			if err != nil {
				return err
			}
			compared, err := trial.Compare(c.Context(), trials)
			if err != nil {
				return err
			}
			return a.print(compared, func(s view.Style) string { return s.Trials(compared) })
		},
	}
	command.AddCommand(a.deleteTrialCommand())
	return command
}

func (a *app) pickTrials(ctx context.Context, patterns []string) ([]*trial.Trial, error) {
	local, err := a.ownLedger()
	if err != nil {
		return nil, err
	}
	trials, err := trial.All(ctx, local)
	if err != nil || len(patterns) == 0 {
		return trials, err
	}
	fits := func(pattern string, t *trial.Trial) bool {
		matched, _ := path.Match(strings.ToLower(pattern), strings.ToLower(t.Name()))
		return matched
	}
	for _, pattern := range patterns {
		if !slices.ContainsFunc(trials, func(t *trial.Trial) bool { return fits(pattern, t) }) {
			return nil, usagef("no trial is named %.70q; `attest trials` lists them", pattern)
		}
	}
	return slices.DeleteFunc(trials, func(t *trial.Trial) bool {
		return !slices.ContainsFunc(patterns, func(pattern string) bool { return fits(pattern, t) })
	}), nil
}

func (a *app) findTrial(ctx context.Context, local *service.Service, name string) (*trial.Trial, error) {
	t, err := trial.Find(ctx, local, name)
	if t == nil && err == nil {
		return nil, usagef("there is no trial %.70q. `attest trials` lists them, and a new one needs "+
			"--replay COIN=FILE -- COMMAND", name)
	}
	return t, err
}

func (a *app) deleteTrialCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "delete NAME",
		Short:   "Delete a trial and its accounts",
		Long:    "Delete a trial and its accounts for good, and its candles unless others use them." + needsTerminal,
		Example: "  attest trials delete grid",
		Args:    arguments(1, 1),
		RunE: func(c *cobra.Command, args []string) error {
			local, err := a.ownLedger()
			if err != nil {
				return err
			}
			unlock, err := trial.Lock(local.Home(), args[0])
			if err != nil {
				return a.explainTrial(err)
			}
			defer unlock()
			t, err := a.findTrial(c.Context(), local, args[0])
			if err != nil {
				return err
			}
			question := fmt.Sprintf("Delete the trial %s (%s) and its accounts, for good?", t.Name(), t.Outline())
			if err := a.confirm(c, question, ""); err != nil {
				return err
			}
			if err := t.Delete(c.Context()); err != nil {
				return err
			}
			result := &api.Done{Status: "done"}
			result.Summary, result.Warnings = "Deleted the trial "+t.Name()+".", []string{}
			return a.print(result, func(s view.Style) string { return s.Done(result) })
		},
	}
}
