package cli

import (
	"github.com/spf13/cobra"

	"attest/internal/ops"
	"attest/internal/view"
)

func (a *app) verifyCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "verify", Short: "Prove that the balances follow from an unbroken journal", Args: arguments(0, 0),
		Long: "Check the journal's chain of hashes, work every fill out again from its stored inputs, and compare the result with the balances.\n" +
			"It prints the head hash, or the first bad entry, and the exit code is then 1. It proves the books, not that a price was true.",
		Example: "  attest verify\n  attest verify --receipt cf4ddc3089845096",
	}
	receipt := command.Flags().String("receipt", "", "a fill's `receipt`, or an earlier head hash: the journal up to it must be unchanged")
	command.RunE = func(c *cobra.Command, _ []string) error {
		caller, err := a.caller()
		if err != nil {
			return err
		}
		bar, request := a.progress("Verifying"), a.who().With("verify", ops.Args{"receipt": receipt})
		request.Progress = bar.update
		verified, rejection, err := ops.Ask[ops.Verified](c.Context(), caller, request)
		if bar.finish(); err != nil {
			return err
		} else if rejection != nil {
			return a.refuse(rejection)
		}
		return verdict(a.print(verified, func(s view.Style) string { return s.Verified(verified) }), verified.OK)
	}
	return command
}

func (a *app) exportCommand() *cobra.Command { return &cobra.Command{Use: "export", Hidden: true} }

func (a *app) importCommand() *cobra.Command { return &cobra.Command{Use: "import", Hidden: true} }
