package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"attest/internal/api"
	"attest/internal/door/view"
)

func (a *app) reportCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "report [PATTERN]",
		Short: "See how the account did against simply holding",
		Args:  arguments(0, 1),
		Example: "  attest report\n  attest report --from 2026-01-01 --to 2026-02-01\n  attest report --all\n" +
			"  attest report --all 'grid-*'\n  attest report --html report.html",
	}
	period := periodFlags(command.Flags())
	all := command.Flags().Bool("all", false, "compare all accounts, or those that fit PATTERN")
	page := command.Flags().String("html", "", "save the dashboard's view as one `file` that needs nothing else")
	command.RunE = func(c *cobra.Command, patterns []string) error {
		if len(patterns) > 0 && !*all {
			return usagef("give one pattern, as in: attest report --all 'grid-*'. For one account, use --account")
		}
		if *page != "" {
			return a.saveReportPage(c.Context(), *page, period, *all)
		}
		if *all {
			if err := refuseInTrial(c); err != nil {
				return err
			}
			return a.showReports(c.Context(), period, cmp.Or(patterns...))
		}
		return showReport(c.Context(), a, "report", period, api.Args{}, view.Style.Report)
	}
	return command
}

func (a *app) showReports(ctx context.Context, period *period, pattern string) error {
	args := api.Args{}
	if pattern != "" {
		args["match"] = pattern
	}
	return showReport(ctx, a, "report_all", period, args, view.Style.Reports)
}

func showReport[R any](
	ctx context.Context, a *app, operation string, period *period, args api.Args, text func(view.Style, *R) string,
) error {
	period.addTo(args)
	result, err := askWithProgress[R](ctx, a, "Reading the journal and candles", operation, args)
	if err != nil {
		return err
	}
	return a.print(result, func(s view.Style) string { return text(s, result) })
}
