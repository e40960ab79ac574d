package cli

import (
	"io"

	"github.com/spf13/cobra"

	"attest/internal/door/remote"
	"attest/internal/door/slash"
	"attest/internal/guard"
)

// maxSlashBytes is far above any /attest command.
const maxSlashBytes = 4 << 10

// slashCommand is run by the OpenClaw plugin, not by people.
func (a *app) slashCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "slash",
		Short:   "Carry out what follows /attest, given on standard input",
		Hidden:  true,
		Args:    arguments(0, 0),
		Example: "  attest setup openclaw --install",
		RunE: func(c *cobra.Command, _ []string) error {
			typed, err := io.ReadAll(io.LimitReader(a.stdin, maxSlashBytes))
			if err != nil {
				return err
			}
			local, err := a.service()
			if err != nil {
				return err
			}
			// As in Hermes, the agent can read these settings, so they must not hold an owner's token.
			caller := remote.Router{Local: local, AgentOnly: true}
			warnings := guard.Warnings(local.Settings(a.who().Account).Guard)
			_, err = io.WriteString(a.stdout, slash.Run(c.Context(), caller, a.who(), string(typed), warnings))
			return err
		},
	}
}
