package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"attest/internal/door/hostconfig"
	"attest/internal/door/install"
	"attest/internal/home"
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
	for _, host := range hostconfig.Hosts() {
		command.AddCommand(a.setupHostCommand(host))
	}
	return command
}

func (a *app) setupHostCommand(host hostconfig.Host) *cobra.Command {
	command := &cobra.Command{
		Use:                   host.Name + " [--install | --uninstall | --preset PRESET [-- COMMAND...]]",
		Short:                 "Install attest into " + host.Title + ", or print its configuration",
		DisableFlagsInUseLine: true,
		Long: "With --install, add attest's tools, guard and claim check to " + host.Title +
			" as a plugin, and say what was changed.\n" +
			"Without it, print the configuration, and on standard error where it goes. Nothing is written then.\n" +
			"With --preset the printed server replaces your broker's: " +
			"it runs COMMAND, or that broker's usual one, in paper mode.",
		Example: fmt.Sprintf("  attest setup %[1]s --install\n  attest setup %[1]s\n"+
			"  attest setup %[1]s --preset okx\n"+
			"  attest setup %[1]s --preset mine.yaml -- my-broker --stdio", host.Name),
	}
	preset := presetFlag(command)
	installing := command.Flags().Bool("install", false, "add the plugin, or bring it up to date")
	uninstalling := command.Flags().Bool("uninstall", false, "remove what --install added")
	command.RunE = func(c *cobra.Command, args []string) error {
		switch {
		case *installing && *uninstalling:
			return usagef("give --install or --uninstall, not both")
		case (*installing || *uninstalling) && *preset != "":
			return usagef("the plugin needs no --preset: install it, and name the broker's server in the setting " +
				"intercept_servers. To use the proxy instead, leave out --install")
		}
		if len(args) > 0 && (*preset == "" || c.ArgsLenAtDash() != 0) {
			return usagef("the form is: %s", c.UseLine())
		}
		setup, err := a.hostSetup(*preset, args)
		if err != nil {
			return err
		}
		if *installing {
			return a.printInstallation(install.Install(c.Context(), host, setup))
		}
		if *uninstalling {
			return a.printInstallation(install.Uninstall(c.Context(), host))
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

// printInstallation says what was changed even if a later step failed.
func (a *app) printInstallation(report *install.Report, err error) error {
	if err == nil {
		return a.print(report, report.Text)
	}
	if len(report.Changes) > 0 {
		fmt.Fprint(a.stderr, report.Text(style(a.stderr)))
	}
	return err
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
	setup.Binary, err = lastingPath()
	return setup, err
}

// lastingPath returns this binary's path. A link to it on PATH is preferred, since
// a package manager's upgrade keeps the link and removes its target.
func lastingPath() (string, error) {
	self, err := os.Executable()
	link, _ := exec.LookPath("attest") // It need not be there.
	selfInfo, _ := os.Stat(self)
	if linkInfo, _ := os.Stat(link); filepath.IsAbs(link) && os.SameFile(selfInfo, linkInfo) {
		return link, nil
	}
	return self, err
}
