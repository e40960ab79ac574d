package cli

import (
	"context"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"attest/internal/door/hook"
)

func (a *app) hookCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "hook claude|codex|gemini",
		Short: "Check replies, as a hook of Claude Code, Codex or Gemini CLI",
		Long: "Read one hook event of a host from standard input. " +
			"Once a session has used attest, each wrong figure in its\n" +
			"replies gets a line; the setting claim_check changes which replies are checked.\n" +
			"The exit code is always 0, and a fault prints nothing. " +
			"`attest setup HOST` prints the configuration.",
		Example: "  attest setup claude\n  attest hook claude < event.json",
		// Bad flags must not exit with code 2, which tells a host to keep the agent working.
		DisableFlagParsing: true,
		Run: func(c *cobra.Command, args []string) {
			if c.Flags().Parse(args) != nil || refuseEmptyFlags(c) != nil {
				return
			}
			if c.Flags().Changed("help") || isTerminal(a.stdin) {
				_ = c.Help()
				return
			}
			// Work on a copy of the app, so that Run does not close the ledger under a call that is late.
			detached, host := *a, c.Flags().Arg(0)
			answer := hook.Quietly(c.Context(), func(ctx context.Context) (*hook.Answer, error) {
				defer detached.close()
				return detached.serveHook(ctx, host)
			})
			if answer != nil {
				signal.Ignore(syscall.SIGPIPE) // The host may have stopped listening.
				_ = a.printJSON(answer)
			}
		},
	}
}

func (a *app) serveHook(ctx context.Context, host string) (*hook.Answer, error) {
	events, known := hook.EventsOf(host)
	if !known {
		return nil, usagef("there is no host %.60q", host)
	}
	local, err := a.service()
	if err != nil {
		return nil, err
	}
	door := hook.Door{Events: events, Home: local.Home(), Settings: local.Settings, Caller: a.caller, Who: a.who()}
	return door.Serve(ctx, a.stdin)
}
