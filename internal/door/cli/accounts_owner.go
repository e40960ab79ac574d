package cli

import (
	"context"

	"github.com/spf13/cobra"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/door/view"
	"attest/internal/ledger"
	"attest/internal/service"
)

func (a *app) deleteAccountCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "delete NAME",
		Short:   "Delete a replay account",
		Long:    "Delete a replay account for good, and its candles unless others use them." + needsTerminal,
		Example: "  attest accounts delete crash",
		Args:    arguments(1, 1),
		RunE: func(c *cobra.Command, args []string) error {
			local, _, err := a.ownReplay(c.Context(), args[0])
			if err != nil {
				return err
			}
			if err := a.confirm(c, "Delete the account "+args[0]+" and its journal, for good?", ""); err != nil {
				return err
			}
			result, err := local.DeleteReplay(c.Context(), args[0])
			if err != nil {
				return err
			}
			return a.print(result, func(s view.Style) string { return s.Done(result) })
		},
	}
}

func (a *app) revealAccountCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "reveal NAME",
		Short:   "Show the real coins and dates of a blind replay account",
		Long:    "Show the real coins and dates of a blind replay account. The account stays blind." + needsTerminal,
		Example: "  attest accounts reveal crash",
		Args:    arguments(1, 1),
		RunE: func(c *cobra.Command, args []string) error {
			local, replay, err := a.ownReplay(c.Context(), args[0])
			if err != nil {
				return err
			}
			if !ledger.IsDisguise(replay.Recording) {
				return usagef("%s is not blind: its coins and dates are the real ones", args[0])
			}
			if err := a.confirm(c, "Show what the account "+args[0]+" hides from its agent?", ""); err != nil {
				return err
			}
			result, err := local.Reveal(c.Context(), replay)
			if err != nil {
				return err
			}
			return a.print(result, func(s view.Style) string { return s.Revealed(result) })
		},
	}
}

// ownReplay finds a replay account in this machine's ledger, and prints why if there is no such.
func (a *app) ownReplay(ctx context.Context, name string) (*service.Service, account.Replay, error) {
	local, err := a.ownLedger()
	if err != nil {
		return nil, account.Replay{}, err
	}
	replay, refusal, err := local.CheckReplay(ctx, name)
	if refusal != nil {
		err = a.refuse(api.Reject(refusal))
	}
	return local, replay, err
}
