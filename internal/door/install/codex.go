package install

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/natefinch/atomic"

	"attest/internal/door/hostconfig"
	"attest/internal/version"
)

const codexPluginID = "attest@attest"

// codexCopy is where Codex keeps the copy that it runs, in a folder for each version.
func codexCopy(folder string) string {
	return filepath.Join(folder, "plugins", "cache", "attest", "attest")
}

// codexPlugin is the one plugin of a local marketplace, from which Codex takes a copy.
func codexPlugin(host hostconfig.Host, setup hostconfig.Setup, folder string) plugin {
	const market = "attest-marketplace"
	config := filepath.Join(folder, "config.toml")
	servers := object{"mcpServers": object{"attest": setup.CodexServer()}}
	listing := object{"name": "attest", "plugins": []object{
		{"name": "attest", "source": object{"source": "local", "path": "./attest"}},
	}}
	hooks := hostconfig.JSON(object{"hooks": host.Hooks(setup)})
	return plugin{
		program: "codex",
		bundles: []bundle{{folder, []file{
			receipt(setup, market),
			{market + "/attest/.codex-plugin/plugin.json", manifest(object{})},
			{market + "/attest/.mcp.json", hostconfig.JSON(servers)},
			{market + "/attest/hooks/hooks.json", hooks},
			{market + "/.agents/plugins/marketplace.json", hostconfig.JSON(listing)},
		}}},
		register: func(j *job) error {
			if readDocument(config).at("marketplaces", "attest") == nil {
				if err := j.run("codex", "plugin", "marketplace", "add", filepath.Join(folder, market)); err != nil {
					return err
				}
			}
			copied, _ := os.ReadFile(filepath.Join(codexCopy(folder), version.Number, "hooks", "hooks.json"))
			if len(j.Changes) > 0 || string(copied) != hooks ||
				readDocument(config).at("plugins", codexPluginID, "enabled") != true {
				if err := j.run("codex", "plugin", "add", codexPluginID); err != nil {
					return err
				}
			}
			return j.stopSharingDaemon(config)
		},
		unregister: func(j *job) error {
			if readDocument(config).at("plugins", codexPluginID) != nil {
				if err := j.run("codex", "plugin", "remove", codexPluginID); err != nil {
					return err
				}
			}
			if readDocument(config).at("marketplaces", "attest") != nil {
				if err := j.run("codex", "plugin", "marketplace", "remove", "attest"); err != nil {
					return err
				}
			}
			return j.shareDaemonAgain(config)
		},
		next: []string{
			"Start Codex, and trust attest's hooks when it asks, or in /hooks. " +
				"UNTIL YOU DO, NOTHING IS GUARDED OR CHECKED, and Codex does not say so.",
			"If Codex was running, end its shared daemon once: codex app-server daemon stop",
			correctStep("codex exec"), guardStep,
		},
	}
}

// Codex's terminals share one daemon, and so one environment: ATTEST_ACCOUNT in a second terminal
// would trade on the first one's account. These lines turn that off, and their comment finds them again.
const (
	ownLine      = " # " + stamp + "\n"
	featuresLine = "[features]" + ownLine
	daemonLine   = "daemon_auto_start = false" + ownLine
)

var featuresHeader = regexp.MustCompile(`(?m)^[ \t]*\[features\].*\n`)

func (j *job) stopSharingDaemon(config string) error {
	chosen := readDocument(config).at("features", "daemon_auto_start")
	if chosen == false {
		return nil
	}
	present, err := os.ReadFile(config)
	if err != nil {
		return err
	}
	text := string(present) + "\n" + featuresLine + daemonLine
	if header := featuresHeader.FindIndex(present); header != nil {
		text = string(present[:header[1]]) + daemonLine + string(present[header[1]:])
	}
	// The user may have asked for the daemon, or have written the table in a way that takes no new line.
	if parseDocument(config, []byte(text)).unreadable {
		j.Warnings = append(j.Warnings, "Codex's terminals still share a daemon, which keeps the first one's "+
			"ATTEST_ACCOUNT. Start Codex with --no-daemon, or run: codex features disable daemon_auto_start")
		return nil
	}
	j.did("set features.daemon_auto_start = false in %s, so that each terminal has its own ATTEST_ACCOUNT", config)
	return rewrite(config, text)
}

func (j *job) shareDaemonAgain(config string) error {
	present, _ := os.ReadFile(config) // Without the file there is nothing to undo.
	if !strings.Contains(string(present), daemonLine) {
		return nil
	}
	text := strings.Replace(string(present), daemonLine, "", 1)
	if features, _ := parseDocument(config, []byte(text)).at("features").(object); len(features) == 0 {
		text = regexp.MustCompile("\n?"+regexp.QuoteMeta(featuresLine)).ReplaceAllLiteralString(text, "")
	}
	j.did("removed features.daemon_auto_start from %s", config)
	return rewrite(config, text)
}

// rewrite replaces a file of the user's, which may be a link into a folder of dotfiles.
func rewrite(path, text string) error {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	return atomic.WriteFile(target, strings.NewReader(text))
}
