package cli

import (
	"cmp"
	"crypto/rand"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"attest/internal/api"
	"attest/internal/door/mcpserver"
)

func (a *app) mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "mcp",
		Short:   "Serve the agent's tools over MCP, on standard input and output",
		Args:    arguments(0, 0),
		Example: "  claude mcp add attest -- attest mcp",
		RunE: func(c *cobra.Command, _ []string) error {
			a.joinTrial()
			caller, err := a.caller()
			if err != nil {
				return err
			}
			return mcpserver.New(caller, mcpserver.Always(a.processSession())).Run(c.Context(), a.stdio())
		},
	}
}

// processSession returns the account, and a session that lasts as long as this process.
func (a *app) processSession() api.Request {
	who := a.who()
	who.Session = cmp.Or(a.sessionFlag, "mcp-"+rand.Text())
	return who
}

func (a *app) stdio() mcp.Transport {
	if isTerminal(a.stdin) {
		fmt.Fprintln(a.stderr, "attest is waiting for an MCP host on standard input. Press Ctrl-C to stop.")
	}
	return mcpserver.Stdio{In: a.stdin, Out: a.stdout}
}
