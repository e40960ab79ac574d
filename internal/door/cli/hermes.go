package cli

import (
	"github.com/spf13/cobra"

	"attest/internal/door/hermes"
	"attest/internal/door/remote"
)

// hermesCommand is run by the Hermes plugin, not by people.
func (a *app) hermesCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "hermes",
		Short:   "Answer one request of the Hermes plugin",
		Hidden:  true,
		Args:    arguments(0, 0),
		Example: "  attest setup hermes",
		RunE: func(c *cobra.Command, _ []string) error {
			if isTerminal(a.stdin) {
				return usagef("this command is for the plugin to run; to install the plugin, run `attest setup hermes`")
			}
			outside := a.joinTrial()
			local, err := a.service()
			if err != nil {
				return err
			}
			plugin, err := outside.service()
			if err != nil {
				return err
			}
			door := hermes.Door{
				Caller: remote.Router{Local: local, AgentOnly: true}, Home: plugin.Home(), Settings: plugin.Settings,
			}
			if isInTrial() {
				door.Caller = onAccount{door.Caller, a.who().Account}
			}
			return door.Serve(c.Context(), a.stdin, a.stdout)
		},
	}
}

func (a *app) setupHermesCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "hermes",
		Short: "Install the plugin into Hermes Agent",
		Args:  arguments(0, 0),
		Long: "Install the plugin into Hermes Agent, found by $HERMES_HOME or in its usual place. " +
			"Each profile gets its own ledger.\n" +
			"Run it again after an upgrade: the ledger and the settings stay. " +
			"To undo it: hermes plugins remove attest",
		Example: "  attest setup hermes --profile trader\n  attest setup hermes",
	}
	name := command.Flags().String("profile", "", "`name` of the Hermes profile (default: the active one)")
	command.Flags().Bool("install", true, "as for the other hosts; for Hermes, setup always installs")
	command.RunE = func(*cobra.Command, []string) error {
		profile, err := hermes.FindProfile(*name)
		if err != nil {
			return err
		}
		binary, err := lastingPath()
		if err != nil {
			return err
		}
		done, err := hermes.Install(profile, binary)
		if err != nil {
			return err
		}
		return a.print(done, done.Text)
	}
	return command
}
