package cli

import (
	"context"
	"fmt"
	"net"

	"github.com/spf13/cobra"

	"attest/internal/api"
	"attest/internal/diagnose/demo"
	"attest/internal/door/dashboard"
)

func (a *app) demoCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "demo",
		Short:   "See attest at work, with no network or set-up",
		Args:    arguments(0, 0),
		Example: "  attest demo\n  attest demo --dashboard\n  attest demo --trial",
	}
	month := command.Flags().Bool("dashboard", false, "show a month of synthetic trading on the dashboard")
	trials := command.Flags().Bool("trial", false, "try three built-in agents on a synthetic market, for skill or luck")
	address := dashboardAddressFlag(command.Flags())
	command.RunE = func(c *cobra.Command, _ []string) error {
		switch {
		case *month && *trials:
			return usagef("give --dashboard or --trial, not both")
		case *month:
			return withDashboardListener(c.Context(), *address, a.serveMonth)
		case c.Flags().Changed("listen"):
			return usagef("--listen goes with --dashboard")
		case *trials:
			return demo.Trial(c.Context(), a.stdout, style(a.stdout))
		}
		return demo.Tour(c.Context(), a.stdout, style(a.stdout))
	}
	return command
}

func (a *app) serveMonth(ctx context.Context, listener net.Listener) error {
	const notice = "A month of trading on a synthetic market: these prices are made up, and nothing is kept."
	fmt.Fprintln(a.stdout, style(a.stdout).Faint(notice))
	return demo.Month(context.WithoutCancel(ctx), func(caller api.Caller) error {
		return a.serveDashboard(ctx, listener, caller, demo.MonthAccount, dashboard.Options{Synthetic: true})
	})
}
