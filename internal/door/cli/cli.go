// Package cli is the command line. Most commands build a request, hand it to
// an api.Caller and print the answer, as text or as the tool's own JSON.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"attest/internal/api"
	"attest/internal/door/view"
	"attest/internal/version"
)

// The exit codes.
const (
	exitDone    = 0
	exitRefused = 1
	exitUsage   = 2
	exitFault   = 3
)

// errRefused ends a command that has already printed why it did not succeed.
var errRefused = errors.New("refused")

// A usageError is a mistake in the command line that cobra cannot see.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// Run carries out a command line and returns its exit code.
func Run(ctx context.Context, args []string, stdin io.ReadCloser, stdout, stderr io.Writer) (code int) {
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr}
	defer func() {
		// Go's own exit code for a panic would pass for wrong usage.
		if bug := recover(); bug != nil {
			fmt.Fprintf(stderr, "attest: internal error: %v\n", bug)
			code = exitFault
		}
	}()
	root := a.rootCommand()
	root.SetArgs(args)
	command, err := root.ExecuteContextC(ctx)
	a.close()

	_, misused := errors.AsType[usageError](err)
	switch {
	case err == nil:
		return exitDone
	case errors.Is(err, errRefused):
		return exitRefused
	case misused || !a.started:
		fmt.Fprintf(stderr, "attest: %v\nRun '%s --help' for usage and an example.\n", err, command.CommandPath())
		return exitUsage
	}
	if a.jsonFlag {
		_ = a.printJSON(api.EncodeFault(err)) // Standard error says it too.
	}
	fmt.Fprintf(stderr, "attest: %s\n", view.Printable(err.Error()))
	return exitFault
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use: "attest",
		Long: "attest gives an AI agent a paper trading account whose numbers it cannot make up.\n" +
			"No real money is involved, and crypto needs no exchange account or API key.",
		Example: "  attest demo\n  attest buy BTC --usd 500\n  attest status",
		Version: version.Number,

		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(c *cobra.Command, _ []string) error {
			a.started = true
			return refuseEmptyFlags(c)
		},
	}
	root.SetVersionTemplate("attest " + version.Number + "\n")
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetUsageFunc(writeUsage)

	flags := root.PersistentFlags()
	flags.StringVar(&a.homeFlag, "home", "",
		"`folder` of the ledger and settings (default: $ATTEST_HOME, else your data folder)")
	flags.StringVar(&a.accountFlag, "account", "", "`name` of the account (default: $ATTEST_ACCOUNT, else \"default\")")
	flags.StringVar(&a.sessionFlag, "session", "",
		"`name` of the conversation that this call belongs to (default \"cli\")")
	flags.BoolVar(&a.jsonFlag, "json", false, "print the result as JSON, with every digit")

	for _, group := range a.groups() {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title + ":"})
		for _, command := range group.commands {
			command.GroupID = group.title
			root.AddCommand(command)
		}
	}
	addHelp(root)
	addCompletion(root)
	return root
}

type group struct {
	title    string
	commands []*cobra.Command
}

func (a *app) groups() []group {
	return []group{
		{"Trade", []*cobra.Command{
			a.statusCommand(), a.pnlCommand(), a.quoteCommand(), a.buyCommand(), a.sellCommand(), a.shortCommand(),
			a.ordersCommand(), a.amendCommand(), a.setExitsCommand(), a.cancelCommand(), a.candlesCommand(),
		}},
		{"Judge the result", []*cobra.Command{
			a.reportCommand(), a.dashboardCommand(), a.trialCommand(), a.trialsCommand(),
			a.verifyCommand(), a.exportCommand(), a.importCommand(),
		}},
		{"For the owner", []*cobra.Command{
			a.watchCommand(), a.accountsCommand(), a.resumeCommand(), a.resetCommand(), a.writeOffCommand(),
			a.advanceCommand(), a.serveCommand(), a.tokensCommand(),
		}},
		{"Connect an agent", []*cobra.Command{
			a.setupCommand(), a.mcpCommand(), a.proxyCommand(), a.hookCommand(), a.hermesCommand(), a.slashCommand(),
		}},
		{"Try and check", []*cobra.Command{
			a.demoCommand(), a.claimsCommand(), a.checkCommand(), a.doctorCommand(), a.versionCommand(),
		}},
	}
}

// failUnless gives a checking command its exit code, once its report is printed.
func failUnless(passed bool, printErr error) error {
	if printErr == nil && !passed {
		return errRefused
	}
	return printErr
}

// untilStopped returns a context that ends on Ctrl-C, on a polite kill, and on any of the other signals.
func untilStopped(ctx context.Context, others ...os.Signal) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, append(others, os.Interrupt, syscall.SIGTERM)...)
}
