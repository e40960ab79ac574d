package cli

import (
	"github.com/spf13/cobra"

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
		"symbol": flags.String("symbol", "", "only orders for this `coin`"),
		"limit":  flags.String("limit", "", "the `number` to show (default 20, at most 500)"),
		"cursor": flags.String("cursor", "", "only orders older than this `id`"),
	}
	command.RunE = func(c *cobra.Command, _ []string) error {
		return show(c.Context(), a, "get_orders", given, view.Style.Orders)
	}
	return command
}
