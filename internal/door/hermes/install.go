package hermes

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"

	"attest/integrations"
	"attest/internal/door/view"
	"attest/internal/home"
)

// An Installation says what Install did.
type Installation struct {
	Profile string      `json:"profile"`
	Plugin  string      `json:"plugin"`
	Home    home.Folder `json:"home"`
	Binary  string      `json:"binary"`
	// CommandLineHome differs from Home if the command line has a ledger of its own.
	CommandLineHome home.Folder `json:"command_line_home"`
	Warnings        []string    `json:"warnings"`
}

// Install writes the shim into a profile and records the binary for it to run.
// Unless the command line has a ledger already, it moves to the plugin's home.
// Installing again replaces the shim and keeps the rest.
func Install(profile Profile, binary string) (*Installation, error) {
	if err := writeShim(profile.Plugin()); err != nil {
		return nil, err
	}
	done := &Installation{
		Profile: profile.Name, Plugin: profile.Plugin(), Home: profile.Home(), Binary: binary, Warnings: []string{},
	}
	if err := done.Home.Create(); err != nil {
		return nil, err
	}
	record := filepath.Join(string(done.Home), "binary-path")
	if err := atomic.WriteFile(record, strings.NewReader(binary+"\n")); err != nil {
		return nil, err
	}
	return done, done.shareHome()
}

func writeShim(folder string) error {
	if exists(filepath.Join(folder, "plugin.yaml")) && !exists(filepath.Join(folder, "contract.json")) {
		return fmt.Errorf("%s holds another plugin named attest, which was left as it is. "+
			"Remove it with `hermes plugins remove attest`, then try again", folder)
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	// The files come in order of name, so the manifest follows the contract.
	return fs.WalkDir(integrations.Files, "hermes", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := integrations.Files.ReadFile(name)
		if err != nil {
			return err
		}
		return atomic.WriteFile(filepath.Join(folder, path.Base(name)), bytes.NewReader(text))
	})
}

func (i *Installation) shareHome() error {
	before, err := home.Find("")
	if err != nil {
		return err
	}
	usual, err := home.Usual()
	if err != nil {
		return err
	}
	i.CommandLineHome = before
	if exists(before.Ledger()) || exists(usual.Ledger()) {
		return nil
	}
	if err := home.Record(i.Home); err != nil {
		return err
	}
	if before != i.Home && exists(before.Config()) {
		i.Warnings = append(i.Warnings, fmt.Sprintf(
			"The plugin does not read %s. Give its settings to Hermes, under plugins.entries.attest.settings.",
			before.Config()))
	}
	i.CommandLineHome, err = home.Find("") // ATTEST_HOME still wins.
	return err
}

// Text describes the installation for people.
func (i *Installation) Text(style view.Style) string {
	var text strings.Builder
	fmt.Fprintf(&text, "Installed the plugin for Hermes' profile %q.\n  plugin: %s\n  ledger: %s\n  binary: %s\n",
		i.Profile, i.Plugin, i.Home.Ledger(), i.Binary)
	if i.CommandLineHome == i.Home {
		text.WriteString("The command line uses that ledger too.\n")
	} else {
		fmt.Fprintf(&text, "The command line keeps its own home, %s. To see the agent's account, add: --home \"%s\"\n",
			i.CommandLineHome, i.Home)
	}
	for _, warning := range i.Warnings {
		fmt.Fprintf(&text, "%s %s\n", style.Notice("warning:"), warning)
	}
	hermes := "hermes"
	if i.Profile != defaultProfile {
		hermes += " -p " + i.Profile
	}
	fmt.Fprintf(&text, "\nNext:\n  1. Run: %s plugins enable attest\n"+
		"  2. Restart Hermes, and its gateway if you run one.\n"+
		"  3. Say \"Buy $500 of BTC\", then type /attest status\n", hermes)
	return text.String()
}
