package cli

import (
	"context"

	"github.com/spf13/cobra"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/door/view"
)

func (a *app) ordersCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "orders",
		Short:   "List this run's orders, newest first",
		Example: "  attest orders --status open",
		Args:    arguments(0, 0),
	}
	flags := command.Flags()
	given := api.Args{
		"status": flags.String("status", "", "only orders with this `status`: open, filled, cancelled or closed"),
		"symbol": flags.String("symbol", "", "only orders for this `symbol`"),
		"limit":  flags.String("limit", "", "the `number` to show (default 20, at most 500)"),
		"cursor": flags.String("cursor", "", "only orders older than this `id`"),
	}
	command.RunE = func(c *cobra.Command, _ []string) error {
		return show(c.Context(), a, "get_orders", given, view.Style.Orders)
	}
	return command
}

func (a *app) amendCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "amend ID",
		Short:   "Change the price or size of an open order",
		Example: "  attest amend 12 --stop 61000",
		Args:    arguments(1, 1),
	}
	flags := command.Flags()
	given := api.Args{
		"limit_price": flags.String("limit", "", "the new `price` of a limit order or take-profit"),
		"stop_price":  flags.String("stop", "", "the new `price` of a stop order or stop-loss"),
		"quantity":    flags.String("quantity", "", "the new `size`, in coins or shares"),
	}
	command.RunE = func(c *cobra.Command, args []string) error {
		if !flags.Changed("limit") && !flags.Changed("stop") && !flags.Changed("quantity") {
			return usagef("say what to change: --limit, --stop or --quantity")
		}
		given["order_id"] = args[0]
		return show(c.Context(), a, "amend_order", given, view.Style.Order)
	}
	return command
}

func (a *app) setExitsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "set-exits SYMBOL",
		Short:   "Give a position a stop-loss, take-profit or trailing stop",
		Example: "  attest set-exits BTC --stop-loss 60000 --take-profit 10%\n  attest set-exits ETH --trail 5",
		Args:    arguments(1, 1),
		Long: "Replace every open order that would reduce a position with one linked pair of exits for all of it.\n" +
			"A percentage is measured from the present price.",
	}
	given := api.Args{}
	exitFlags(command, given, "")
	command.RunE = func(c *cobra.Command, args []string) error {
		if flags := c.Flags(); !flags.Changed("stop-loss") && !flags.Changed("take-profit") && !flags.Changed("trail") {
			return usagef("give an exit: --stop-loss, --take-profit or --trail")
		}
		given["symbol"] = args[0]
		return show(c.Context(), a, "set_exits", given, view.Style.Exits)
	}
	return command
}

// exitFlags adds the flags of the exits, each with a help text that begins with when.
func exitFlags(command *cobra.Command, given api.Args, when string) {
	flags := command.Flags()
	given["stop_loss"] = flags.String("stop-loss", "",
		when+"close at a loss at this `price` (or a share away, as in 5%)")
	given["take_profit"] = flags.String("take-profit", "",
		when+"close at a profit at this `price` (or a share away, as in 10%)")
	given["trail_pct"] = flags.String("trail", "", when+"close if the market turns this `percent` from its best since")
}

func (a *app) cancelCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "cancel (ID | --all)",
		Short:   "Cancel an open order, or all of them",
		Example: "  attest cancel 12\n  attest cancel --all --symbol BTC",
		Args:    arguments(0, 1),
		Long: "Cancel an open order, unless the market has filled it meanwhile.\n" +
			"At a terminal this works even while the candles that would tell cannot be had.",
	}
	all := command.Flags().Bool("all", false, "cancel every open order, stop-losses included")
	given := api.Args{"symbol": command.Flags().String("symbol", "", "with --all: only the orders for this `symbol`")}
	command.RunE = func(c *cobra.Command, args []string) error {
		switch {
		case *all == (len(args) == 1):
			return usagef("give one order's ID, or --all; for one coin's orders, use --all --symbol BTC")
		case *all || args[0] == "all":
			given["all"] = true
			return cancel(c.Context(), a, given, view.Style.Cancelled)
		}
		given["order_id"] = args[0]
		return cancel(c.Context(), a, given, view.Style.Order)
	}
	return command
}

// cancel tries again as the owner if settling is behind and a person is at the terminal.
func cancel[R any](ctx context.Context, a *app, args api.Args, text func(view.Style, *R) string) error {
	answer, result, rejection, err := call[R](ctx, a, "cancel_order", args)
	switch {
	case err != nil:
		return err
	case rejection == nil:
		return a.print(answer, func(s view.Style) string { return text(s, result) })
	case rejection.Code == account.Settling && isTerminal(a.stdin):
		return show(ctx, a, "force_cancel", args, text)
	}
	return a.refuse(rejection)
}
