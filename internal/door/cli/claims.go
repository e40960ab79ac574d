package cli

import (
	"cmp"
	"io"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"attest/internal/api"
	"attest/internal/claims"
	"attest/internal/door/view"
)

func (a *app) claimsCommand() *cobra.Command {
	var explain bool
	command := &cobra.Command{
		Use:   "claims [FILE]",
		Short: "Check the figures in an agent's reply against the ledger",
		Args:  arguments(0, 1),
		Long: "Check a reply, from FILE or standard input. " +
			"Each wrong figure gets a line, and the exit code is then 1.",
		Example: "  echo 'Your equity is $10,580.' | attest claims",
		RunE: func(c *cobra.Command, args []string) error {
			input, err := a.open(cmp.Or(args...))
			if err != nil {
				return err
			}
			defer input.Close()
			text := transform.NewReader(input, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
			reply, err := io.ReadAll(io.LimitReader(text, claims.MaxReplyBytes+1))
			if err != nil {
				return usageError{err}
			}
			given := api.Args{"reply": string(reply)}
			if explain { // An older server would warn of the argument.
				given["explain"] = true
			}
			answer, checked, err := ask[api.Checked](c.Context(), a, "check_claims", given)
			if err != nil {
				return err
			}
			describe := func(s view.Style) string {
				if explain {
					return s.Explanation(string(reply), checked)
				}
				return s.Notes(checked)
			}
			return failUnless(len(checked.Notes) == 0, a.print(answer, describe))
		},
	}
	command.Flags().BoolVar(&explain, "explain", false, "say how each figure was read, and why it got its verdict")
	return command
}
