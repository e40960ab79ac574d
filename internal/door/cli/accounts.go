package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/door/view"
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
		"`amount` of USDT to start with (default: the setting starting_balance)")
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
