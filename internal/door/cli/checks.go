package cli

import (
	"github.com/spf13/cobra"

	"attest/internal/diagnose/doctor"
	"attest/internal/diagnose/selfcheck"
	"attest/internal/door/view"
	"attest/internal/version"
)

func (a *app) checkCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "check",
		Short:   "Test attest's promises on this machine",
		Example: "  attest check",
		Args:    arguments(0, 0),
		Long: "Run named checks through the real code, on a temporary ledger with made-up prices.\n" +
			"Neither the network nor your ledger is touched.",
		RunE: func(c *cobra.Command, _ []string) error {
			report := selfcheck.Run(c.Context())
			return failUnless(report.Passed == report.Total, a.print(report, report.Text))
		},
	}
}

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "doctor",
		Short:   "Examine the home, settings, ledger, alerts, prices, clock and guard",
		Example: "  attest doctor",
		Args:    arguments(0, 0),
		RunE: func(c *cobra.Command, _ []string) error {
			local, err := a.service()
			if err != nil {
				return err
			}
			report := doctor.Examine(c.Context(), local, a.who().Account)
			return failUnless(report.Healthy, a.print(report, report.Text))
		},
	}
}

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version",
		Example: "  attest version",
		Args:    arguments(0, 0),
		RunE: func(*cobra.Command, []string) error {
			text := func(view.Style) string { return "attest " + version.Number + "\n" }
			return a.print(map[string]string{"version": version.Number}, text)
		},
	}
}
