package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"os"

	"github.com/spf13/cobra"

	"attest/internal/api"
	"attest/internal/home"
	"attest/internal/settings"
)

// A host runs attest with the home and the account that were chosen when it was set up. When a trial runs
// that host, the trial's account has to take their place, while the host's own guard has to stay in force.

func isInTrial() bool { return os.Getenv(home.OuterVariable) != "" }

// refuseInTrial is for a command that would show a trial's agent how the same history went for other accounts.
func refuseInTrial(c *cobra.Command) error {
	if isInTrial() {
		return usagef("`%s` shows other accounts, so it is not for the agent of a trial", c.CommandPath())
	}
	return nil
}

// joinTrial makes the command act on the trial's home and account, if it runs in one. It
// returns the app as it would have been outside the trial.
func (a *app) joinTrial() (outside *app) {
	if !isInTrial() {
		return a
	}
	outside = &app{homeFlag: cmp.Or(a.homeFlag, os.Getenv(home.OuterVariable)), accountFlag: a.accountFlag}
	a.homeFlag, a.accountFlag = "", ""
	return outside
}

// withGuardOf gives a trial's settings the guard that the host has outside it, unless that guards nothing.
func withGuardOf(outside *settings.Settings, inside func(string) *settings.Settings) func(string) *settings.Settings {
	return func(account string) *settings.Settings {
		merged := *inside(account)
		if merged.Broken = cmp.Or(merged.Broken, outside.Broken); outside.Guard.IsInForce() {
			merged.Guard = outside.Guard
		}
		return &merged
	}
}

// onAccount is a Caller that makes every call on one account.
type onAccount struct {
	api.Caller
	account string
}

func (o onAccount) Call(ctx context.Context, request api.Request) (json.RawMessage, error) {
	request.Account = o.account
	return o.Caller.Call(ctx, request)
}
