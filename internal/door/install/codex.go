package install

import (
	"errors"
	"os"
	"path/filepath"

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
				if err := j.forgetTrust(config); err != nil {
					return err
				}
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
			return errors.Join(j.forgetTrust(config), j.shareDaemonAgain(config))
		},
		next: []string{
			"Start Codex, and trust attest's hooks when it asks, or in /hooks. " +
				"Until you do, `codex exec` skips them without a word.",
			"If Codex was running, end its shared daemon once: codex app-server daemon stop",
			correctStep("codex exec"), guardStep,
		},
	}
}
