package install

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"attest/internal/door/hostconfig"
	"attest/internal/home"
)

func openClawPlugin(host hostconfig.Host, setup hostconfig.Setup, folder string) plugin {
	const (
		inside = "extensions/attest"
		entry  = "plugins.entries.attest"
	)
	// OpenClaw hides its environment from a server, but not from a plugin. Both get the one of this moment.
	server := setup.Server()
	server.Env = map[string]string{
		"ATTEST_HOME": "", "ATTEST_ACCOUNT": "", home.OuterVariable: "", "XDG_DATA_HOME": os.Getenv("XDG_DATA_HOME"),
	}
	for _, name := range hostconfig.NetworkVariables() {
		if value := os.Getenv(name); value != "" {
			server.Env[name] = value
		}
	}
	files := append(shim(host, setup, server.Env, inside),
		file{inside + "/package.json", manifest(object{
			"type": "module", "private": true, "openclaw": object{"extensions": []string{"./openclaw.js"}},
		})},
		file{inside + "/openclaw.plugin.json", manifest(object{
			"id": "attest", "activation": object{"onStartup": true}, "mcpServers": object{"attest": server},
			"configSchema": object{"type": "object", "additionalProperties": false},
		})})
	settings := func(path ...string) any {
		return readDocument(openClawConfig(folder)).at(append([]string{"plugins", "entries", "attest"}, path...)...)
	}
	return plugin{
		program: "openclaw",
		bundles: []bundle{{folder, files}},
		register: func(j *job) error {
			if allowed := openClawAllowed(folder); len(allowed) > 0 && !slices.Contains(allowed, "attest") {
				if err := j.allowInOpenClaw(append(allowed, "attest")); err != nil {
					return err
				}
			}
			if settings("enabled") != true {
				if err := j.run("openclaw", "plugins", "enable", "attest"); err != nil {
					return err
				}
			}
			if settings("hooks", "allowConversationAccess") == true {
				return nil
			}
			// Without this, OpenClaw shows a plugin no reply.
			return j.run("openclaw", "config", "set", entry+".hooks.allowConversationAccess", "true")
		},
		unregister: func(j *job) error {
			// An empty list would allow every plugin.
			if allowed := openClawAllowed(folder); len(allowed) > 1 && slices.Contains(allowed, "attest") {
				others := slices.DeleteFunc(allowed, func(id any) bool { return id == "attest" })
				if err := j.allowInOpenClaw(others); err != nil {
					return err
				}
			}
			if settings() == nil {
				return nil
			}
			return j.run("openclaw", "config", "unset", entry)
		},
		next: []string{"Restart the gateway, then type /attest in a chat.", guardStep},
	}
}

// openClawAllowed returns the only plugins that OpenClaw may load, if the user has such a list.
func openClawAllowed(folder string) []any {
	allowed, _ := readDocument(openClawConfig(folder)).at("plugins", "allow").([]any)
	return allowed
}

func (j *job) allowInOpenClaw(plugins []any) error {
	list, _ := json.Marshal(plugins) // It was read as JSON.
	return j.run("openclaw", "config", "set", "plugins.allow", string(list), "--strict-json")
}

func openClawConfig(folder string) string {
	return cmp.Or(os.Getenv("OPENCLAW_CONFIG_PATH"), filepath.Join(folder, "openclaw.json"))
}
