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
		"status": flags.String("status", "", "only orders with this `status`: open, filled or cancelled"),
		"symbol": flags.String("symbol", "", "only orders for this `coin`"),
		"limit":  flags.String("limit", "", "the `number` to show (default 20, at most 500)"),
		"cursor": flags.String("cursor", "", "only orders older than this `id`"),
	}
	command.RunE = func(c *cobra.Command, _ []string) error {
		return show(c.Context(), a, "get_orders", given, view.Style.Orders)
	}
	return command
}

func (a *app) cancelCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "cancel ID",
		Short:   "Cancel an open order",
		Example: "  attest cancel 12",
		Args:    arguments(1, 1),
		Long: "Cancel an open order, unless the market has filled it meanwhile.\n" +
			"At a terminal this works even while the candles that would tell cannot be had.",
		RunE: func(c *cobra.Command, args []string) error {
			return a.cancel(c.Context(), api.Args{"order_id": args[0]})
		},
	}
}

func (a *app) cancel(ctx context.Context, args api.Args) error {
	answer, result, rejection, err := call[api.OrderResult](ctx, a, "cancel_order", args)
	switch {
	case err != nil:
		return err
	case rejection == nil:
		return a.print(answer, func(s view.Style) string { return s.Order(result) })
	case rejection.Code == account.Settling && isTerminal(a.stdin):
		return show(ctx, a, "force_cancel", args, view.Style.Order)
	}
	return a.refuse(rejection)
}
