package cli

import (
	"cmp"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"attest/internal/door/hook"
)

func (a *app) hookCommand() *cobra.Command {
	var names []string
	for _, host := range hook.Hosts() {
		names = append(names, host.Name)
	}
	command := &cobra.Command{
		Use:   "hook " + strings.Join(names, "|"),
		Short: "Guard tools and check replies, as a host's hook",
		Long: "Read one hook event of a host from standard input. " +
			"Before a tool, a guarded call is simulated or blocked.\n" +
			"At the end of a turn, each wrong figure gets a line; " +
			"the setting claim_check says which replies are checked.\n" +
			"A fault blocks a tool, and at any other time prints nothing. " +
			"`attest setup HOST --install` connects it.",
		Example: "  attest setup claude --install\n  attest hook claude < event.json",
		// Bad flags must not exit with code 2, which at the end of a turn tells a host to keep the agent working.
		DisableFlagParsing: true,
	}
	command.Flags().Bool("guard", false, "the event comes before a tool, so block that tool even if it is unreadable")
	command.RunE = func(c *cobra.Command, args []string) error {
		guarding := slices.Contains(args, "--guard") // A bad flag before it would hide it from the parser.
		err := cmp.Or(c.Flags().Parse(args), refuseEmptyFlags(c))
		if c.Flags().Changed("help") || isTerminal(a.stdin) {
			return c.Help()
		}
		host, known := hook.HostOf(c.Flags().Arg(0))
		if !known && guarding {
			return usageError{cmp.Or(err, usagef("there is no host %.60q", c.Flags().Arg(0)))}
		} else if !known {
			return nil
		}
		// Work on a copy of the app, so that Run does not close the ledger under a call that is late.
		detached := *a
		answer := host.Run(c.Context(), a.stdin, guarding, func() (hook.Door, error) {
			if err != nil {
				return hook.Door{}, err
			}
			return detached.hookDoor(host)
		})
		if answer != nil {
			signal.Ignore(syscall.SIGPIPE) // The host may have stopped listening.
			_ = a.printJSON(answer)
		}
		return nil
	}
	return command
}

func (a *app) hookDoor(host hook.Host) (hook.Door, error) {
	outside := a.joinTrial()
	local, err := a.service()
	if err != nil {
		return hook.Door{}, err
	}
	door := hook.Door{
		Host: host, Home: local.Home(), Settings: local.Settings, Caller: a.caller, Who: a.who(), Close: a.close,
	}
	if isInTrial() {
		own, err := outside.service()
		if err != nil {
			return door, err
		}
		door.Settings = withGuardOf(own.Settings(outside.accountFlag), local.Settings)
	}
	return door, nil
}
