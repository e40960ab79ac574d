// Package cli is the command line. Most commands build a request, hand it to
// an api.Caller and print the answer, as text or as the tool's own JSON.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/signal"
	"slices"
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
	root := a.rootCommand(args)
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

func (a *app) rootCommand(args []string) *cobra.Command {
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
	root.SetArgs(args)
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

	a.addCommands(root, args)
	addHelp(root)
	addCompletion(root)
	return root
}

// A group is one heading of the help. It has the maker of each command under that command's name.
type group struct {
	title  string
	makers map[string]func() *cobra.Command
}

func (a *app) groups() []group {
	type makers = map[string]func() *cobra.Command
	return []group{
		{"Trade", makers{
			"status": a.statusCommand, "pnl": a.pnlCommand, "quote": a.quoteCommand, "buy": a.buyCommand,
			"sell": a.sellCommand, "short": a.shortCommand, "orders": a.ordersCommand, "amend": a.amendCommand,
			"set-exits": a.setExitsCommand, "cancel": a.cancelCommand, "candles": a.candlesCommand,
		}},
		{"Judge the result", makers{
			"report": a.reportCommand, "dashboard": a.dashboardCommand, "trial": a.trialCommand,
			"trials": a.trialsCommand, "verify": a.verifyCommand, "export": a.exportCommand, "import": a.importCommand,
		}},
		{"For the owner", makers{
			"watch": a.watchCommand, "accounts": a.accountsCommand, "resume": a.resumeCommand, "reset": a.resetCommand,
			"write-off": a.writeOffCommand, "advance": a.advanceCommand, "serve": a.serveCommand,
			"tokens": a.tokensCommand,
		}},
		{"Connect an agent", makers{
			"setup": a.setupCommand, "mcp": a.mcpCommand, "proxy": a.proxyCommand, "hook": a.hookCommand,
			"hermes": a.hermesCommand, "slash": a.slashCommand,
		}},
		{"Try and check", makers{
			"demo": a.demoCommand, "claims": a.claimsCommand, "check": a.checkCommand, "doctor": a.doctorCommand,
			"version": a.versionCommand,
		}},
	}
}

// addCommands adds only the command that the line begins with, if it begins with one.
// Making them all would add a twentieth to the time of a status.
func (a *app) addCommands(root *cobra.Command, args []string) {
	groups := a.groups()
	for _, group := range groups {
		if len(args) > 0 && group.makers[args[0]] != nil {
			root.AddCommand(group.makers[args[0]]())
			return
		}
	}
	for _, group := range groups {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title + ":"})
		for _, name := range slices.Sorted(maps.Keys(group.makers)) {
			command := group.makers[name]()
			command.GroupID = group.title
			root.AddCommand(command)
		}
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
