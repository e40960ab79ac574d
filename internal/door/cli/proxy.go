package cli

import (
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"attest/internal/door/proxy"
	"attest/internal/guard/preset"
)

func (a *app) proxyCommand() *cobra.Command {
	command := &cobra.Command{
		Use:                   "proxy --preset PRESET -- COMMAND...",
		Short:                 "Put a broker's MCP server in paper mode, for any host",
		DisableFlagsInUseLine: true,
		Long: "Serve MCP in front of the broker's server that COMMAND starts. " +
			"Orders are simulated, balances come from the ledger,\n" +
			"the preset's market reads pass, and every other tool is blocked. No setting turns that off.",
		Example: "  attest proxy --preset okx -- npx -y @okx_ai/okx-trade-mcp@1.2.9 --modules all\n" +
			"  attest proxy --preset mine.yaml -- my-broker --stdio",
	}
	name := presetFlag(command)
	// Stop reading flags at the broker's command, since some launchers drop the --.
	command.Flags().SetInterspersed(false)
	command.RunE = func(c *cobra.Command, args []string) error {
		if *name == "" || len(args) == 0 {
			return usagef("the form is: %s", c.UseLine())
		}
		loaded, err := preset.Load(*name)
		if err != nil {
			return usageError{err}
		}
		a.joinTrial()
		caller, err := a.caller()
		if err != nil {
			return err
		}
		ctx, stop := untilStopped(c.Context(), syscall.SIGHUP)
		defer stop()
		// Writing to a host that has gone must fail, not kill attest before it stops the broker's server.
		signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
		door := proxy.Proxy{Preset: loaded, Command: args, Caller: caller, Who: a.processSession(), Stderr: a.stderr}
		return door.Run(ctx, a.stdin, a.stdout)
	}
	return command
}

func presetFlag(command *cobra.Command) *string {
	return command.Flags().String("preset", "",
		"the broker's `preset`: "+strings.Join(preset.BuiltIn(), ", ")+" or the path of your own")
}
