package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"attest/internal/api"
	"attest/internal/desk"
	"attest/internal/door/view"
)

const needsTerminal = "\n\nIt needs a terminal and a typed yes, so that an agent does not run it in passing."

func (a *app) resumeCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "resume",
		Short:   "Lift the kill switch",
		Example: "  attest resume",
		Args:    arguments(0, 0),
		Long: "Lift the kill switch after a day's loss or a drawdown. The next order records a new start for the day." +
			needsTerminal,
		RunE: func(c *cobra.Command, _ []string) error {
			return a.asOwner(c, "resume", nil, "Lift the kill switch, so that orders can add to positions again?")
		},
	}
}

func (a *app) resetCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "reset [AMOUNT]",
		Short:   "Start the account afresh",
		Example: "  attest reset 5000",
		Args:    arguments(0, 1),
		Long: "Start a fresh run with AMOUNT in cash (default: the setting starting_balance). " +
			"Earlier runs stay in the journal." + needsTerminal,
		RunE: func(c *cobra.Command, args []string) error {
			const question = "End this run, with its positions and orders, and start afresh?"
			return a.asOwner(c, "reset", api.Args{"amount": cmp.Or(args...)}, question)
		},
	}
}

func (a *app) writeOffCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "write-off SYMBOL",
		Short:   "Close a delisted coin, perpetual or stock at zero",
		Example: "  attest write-off LUNA",
		Args:    arguments(1, 1),
		Long: "Close a position at zero. While it has no price, equity is unknown and buys are refused." +
			needsTerminal,
		RunE: func(c *cobra.Command, args []string) error {
			question := fmt.Sprintf("Count the whole position in %.40q as lost?", args[0])
			return a.asOwner(c, "write_off", api.Args{"symbol": args[0]}, question)
		},
	}
}

// asOwner calls an operation once a person at a terminal has agreed.
func (a *app) asOwner(c *cobra.Command, operation string, args api.Args, question string) error {
	name := cmp.Or(a.who().Account, desk.DefaultAccount)
	const forScripts = " A script that needs a fresh start can open a new account: attest accounts create NAME"
	if err := a.confirm(c, "Account "+name+". "+question, forScripts); err != nil {
		return err
	}
	return show(c.Context(), a, operation, args, view.Style.Done)
}

// confirm returns errRefused unless a person at a terminal types yes. Anyone else is given the advice.
func (a *app) confirm(c *cobra.Command, question, advice string) error {
	if !isTerminal(a.stdin) {
		name := strings.TrimPrefix(c.CommandPath(), "attest ")
		fmt.Fprintf(a.stderr, "attest: %s is for the owner, at a terminal. Nothing was changed.%s\n", name, advice)
		return errRefused
	}
	fmt.Fprintf(a.stderr, "%s Type yes to go on: ", view.Printable(question))
	answer := bufio.NewScanner(a.stdin)
	if !answer.Scan() || !strings.EqualFold(strings.TrimSpace(answer.Text()), "yes") {
		fmt.Fprintln(a.stderr, "Nothing was changed.")
		return errRefused
	}
	return nil
}
