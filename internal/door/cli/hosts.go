package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"attest/internal/door/hostconfig"
	"attest/internal/home"
)

func (a *app) setupHostCommands() (commands []*cobra.Command) {
	for _, host := range hostconfig.Hosts() {
		commands = append(commands, a.setupHostCommand(host))
	}
	return commands
}

func (a *app) setupHostCommand(host hostconfig.Host) *cobra.Command {
	command := &cobra.Command{
		Use:                   host.Name + " [--preset PRESET [-- COMMAND...]]",
		Short:                 "Print the configuration for " + host.Title,
		DisableFlagsInUseLine: true,
		Long: "Print the MCP server and the hooks for " + host.Title + ", " +
			"and on standard error where they go. Nothing is written.\n" +
			"With --preset the server replaces your broker's: " +
			"it runs COMMAND, or that broker's usual one, in paper mode.",
		Example: fmt.Sprintf("  attest setup %[1]s\n  attest setup %[1]s --preset okx\n"+
			"  attest setup %[1]s --preset mine.yaml -- my-broker --stdio", host.Name),
	}
	preset := presetFlag(command)
	command.RunE = func(c *cobra.Command, args []string) error {
		if len(args) > 0 && (*preset == "" || c.ArgsLenAtDash() != 0) {
			return usagef("the form is: %s", c.UseLine())
		}
		setup, err := a.hostSetup(*preset, args)
		if err != nil {
			return err
		}
		config, advice, err := host.Configure(setup)
		if err != nil {
			return usageError{err}
		}
		if _, err := io.WriteString(a.stdout, config); err != nil {
			return err
		}
		_, err = fmt.Fprint(a.stderr, "\n", advice)
		return err
	}
	return command
}

// hostSetup turns what the environment chose into flags too, since a host is
// often started with another environment.
func (a *app) hostSetup(preset string, command []string) (setup hostconfig.Setup, err error) {
	if preset != "" {
		if setup.Broker, err = hostconfig.NewBroker(preset, command); err != nil {
			return setup, usageError{err}
		}
	}
	if chosen := cmp.Or(a.homeFlag, os.Getenv("ATTEST_HOME")); chosen != "" {
		folder, err := home.Find(chosen)
		if err != nil {
			return setup, err
		}
		setup.Flags = append(setup.Flags, "--home", string(folder))
	}
	if account := a.who().Account; account != "" {
		setup.Flags = append(setup.Flags, "--account", account)
	}
	setup.Binary, err = os.Executable()
	return setup, err
}
