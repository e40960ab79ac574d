package cli

import (
	"math"
	"strings"

	"github.com/spf13/cobra"

	"attest/internal/api"
	"attest/internal/door/view"
)

func (a *app) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "status",
		Short:   "Show cash, positions, P&L and limits",
		Example: "  attest status",
		Args:    arguments(0, 0),
		RunE: func(c *cobra.Command, _ []string) error {
			return show(c.Context(), a, "get_portfolio", nil, view.Style.Status)
		},
	}
}

func (a *app) pnlCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "pnl",
		Short:   "Show profit and loss",
		Example: "  attest pnl --json",
		Args:    arguments(0, 0),
		RunE: func(c *cobra.Command, _ []string) error {
			return show(c.Context(), a, "get_pnl", nil, view.Style.PnL)
		},
	}
}

func (a *app) quoteCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "quote SYMBOL...",
		Short:   "Show live bids and asks",
		Example: "  attest quote BTC ETH",
		Args:    arguments(1, math.MaxInt),
		RunE: func(c *cobra.Command, args []string) error {
			return show(c.Context(), a, "get_quote", api.Args{"symbol": strings.Join(args, ",")}, view.Style.Quote)
		},
	}
}

func (a *app) buyCommand() *cobra.Command {
	return a.orderCommand("buy", "Buy a coin, a stock or a perpetual with paper money",
		"  attest buy ETH 0.1 --limit 3200 --gtc --stop-loss 3000\n  attest buy BTC --usd 500")
}

func (a *app) sellCommand() *cobra.Command {
	return a.orderCommand("sell", "Sell what the account holds, or a perpetual",
		"  attest sell ETH --usd 100 --dry-run\n  attest sell BTC all --stop 60000")
}

func (a *app) shortCommand() *cobra.Command {
	return a.orderCommand("short", "Go short on a perps account",
		"  attest short ETH --usd 900 --leverage 5 --stop-loss 3%\n  attest buy ETH all")
}

func (a *app) orderCommand(side, summary, example string) *cobra.Command {
	command := &cobra.Command{
		Use:     side + " SYMBOL (QUANTITY | --usd N)",
		Short:   summary,
		Example: example,
		Args:    arguments(1, 2),
	}
	flags := command.Flags()
	given := api.Args{
		"side":        side,
		"notional":    flags.String("usd", "", "size as an `amount` of USDT or USD, instead of a quantity"),
		"limit_price": flags.String("limit", "", "the worst `price` to accept"),
		"stop_price": flags.String("stop", "",
			"wait until the market reaches this `price`, then trade at the market"),
		"client_order_id": flags.String("id", "", "your own `id` for the order; repeating it never trades twice"),
		"note":            flags.String("note", "", "`text` to keep with the order"),
		"dry_run":         flags.Bool("dry-run", false, "show what would happen and store nothing"),
		"leverage": flags.String("leverage", "",
			"a perpetual's leverage, as a `number` (default: the position's, or 1)"),
	}
	exitFlags(command, given, "once filled, ")
	gtc := flags.Bool("gtc", false, "let a limit order wait until it fills or is cancelled")
	var day, reduceOnly bool
	if side != "short" { // A short is no stock's order, and is meant to open a position.
		flags.BoolVar(&reduceOnly, "reduce-only", false, "only close a perpetual's position, and never open one")
		flags.BoolVar(&day, "day", false, "let a stock's order wait until the market's close")
		command.MarkFlagsMutuallyExclusive("gtc", "day")
	}
	command.RunE = func(c *cobra.Command, args []string) error {
		if *gtc {
			given["time_in_force"] = "gtc"
		} else if day {
			given["time_in_force"] = "day"
		}
		if reduceOnly {
			given["reduce_only"] = true
		}
		if hasQuantity := len(args) == 2; hasQuantity == flags.Changed("usd") {
			return usagef("give one size: a quantity, as in `attest %[1]s BTC 0.01`, "+
				"or a sum, as in `attest %[1]s BTC --usd 500`", side)
		} else if hasQuantity {
			given["quantity"] = args[1]
		}
		given["symbol"] = args[0]
		return show(c.Context(), a, "paper_order", given, view.Style.Order)
	}
	return command
}
