package cli

import "github.com/spf13/cobra"

func (a *app) setupCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "setup HOST",
		Short:   "Connect attest to an agent's host",
		Example: "  attest setup claude --install\n  attest setup hermes",
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return usagef("name the host to set up") },
	}
	command.AddCommand(a.setupHermesCommand())
	command.AddCommand(a.setupHostCommands()...)
	return command
}
