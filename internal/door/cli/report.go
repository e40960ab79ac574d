package cli

import (
	"context"

	"github.com/spf13/cobra"

	"attest/internal/api"
	"attest/internal/door/view"
)

func (a *app) reportCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "report",
		Short:   "See how the account did against simply holding",
		Args:    arguments(0, 0),
		Example: "  attest report\n  attest report --from 2026-01-01 --to 2026-02-01\n  attest report --all",
	}
	period := periodFlags(command.Flags())
	all := command.Flags().Bool("all", false, "put all accounts side by side, over the period that they share")
	page := addPageFlags(command)
	command.RunE = func(c *cobra.Command, _ []string) error {
		if page.given() {
			return a.saveReportPage(c.Context(), page, period, *all)
		}
		if *all {
			return showReport(c.Context(), a, "report_all", period, view.Style.Reports)
		}
		return showReport(c.Context(), a, "report", period, view.Style.Report)
	}
	return command
}

func showReport[R any](
	ctx context.Context, a *app, operation string, period *period, text func(view.Style, *R) string,
) error {
	args := api.Args{}
	period.addTo(args)
	result, err := askWithProgress[R](ctx, a, "Reading the journal and candles", operation, args)
	if err != nil {
		return err
	}
	return a.print(result, func(s view.Style) string { return text(s, result) })
}
