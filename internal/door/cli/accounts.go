package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/door/view"
	"attest/internal/ledger"
	"attest/internal/service"
)

func (a *app) accountsCommand() *cobra.Command {
	list := func(c *cobra.Command, _ []string) error {
		return show(c.Context(), a, "list_accounts", nil, view.Style.Accounts)
	}
	command := &cobra.Command{
		Use: "accounts", Short: "List the accounts, or create or delete one", Example: "  attest accounts",
		Args: arguments(0, 0), RunE: list,
	}
	command.AddCommand(&cobra.Command{
		Use: "list", Short: "List the accounts", Example: "  attest accounts list", Args: arguments(0, 0), RunE: list,
	}, a.createAccountCommand(), a.deleteAccountCommand(), a.revealAccountCommand())
	return command
}

func (a *app) createAccountCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "create NAME",
		Short: "Open a new account",
		Args:  arguments(1, 1),
		Example: "  attest accounts create momentum --balance 2000\n  attest status --account momentum\n" +
			"  attest accounts create desk --market perps\n" +
			"  attest accounts create crash --replay BTC=candles.csv --from 2021-02-22\n" +
			"  attest accounts create apple --market stocks --replay AAPL=aapl.csv",
	}
	balance := command.Flags().String("balance", "",
		"`amount` of USDT, or USD for stocks, to start with (default: the setting starting_balance)")
	market := command.Flags().String("market", "", marketHelp())
	replay := addReplayFlags(command)
	command.RunE = func(c *cobra.Command, args []string) error {
		if replay.given() {
			return a.createReplay(c.Context(), args[0], *balance, *market, replay)
		}
		given := api.Args{"name": args[0], "balance": balance, "market": market}
		return show(c.Context(), a, "create_account", given, view.Style.Done)
	}
	return command
}

func marketHelp() string {
	return "`name` of what it trades: " + strings.Join(account.MarketNames(), ", ") + " (default: the setting market)"
}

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
