package cli

import (
	"strings"

	"github.com/spf13/cobra"
)

func (a *app) setupCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "setup HOST",
		Short:   "Connect attest to an agent's host",
		Example: "  attest setup claude --install\n  attest setup hermes",
		// A host that attest does not know should be named as that, whatever flags follow it.
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		RunE: func(c *cobra.Command, _ []string) error {
			var hosts []string
			for _, host := range c.Commands() {
				hosts = append(hosts, host.Name())
			}
			return usagef("name one of the hosts %s. Any other MCP host runs `attest mcp`", strings.Join(hosts, ", "))
		},
	}
	command.AddCommand(a.setupHermesCommand())
	command.AddCommand(a.setupHostCommands()...)
	return command
}
