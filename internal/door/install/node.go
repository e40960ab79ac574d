package install

import (
	"cmp"
	"os"
	"path/filepath"

	"attest/integrations"
	"attest/internal/api"
	"attest/internal/door/hostconfig"
)

// shim returns the files of a JavaScript plugin, for a folder inside its bundle.
func shim(host hostconfig.Host, setup hostconfig.Setup, env map[string]string, folder string) (files []file) {
	values := hostconfig.JSON(object{
		"binary": setup.Binary, "flags": append([]string{}, setup.Flags...), "env": env,
		"tools": api.NamesOfTools(), "instructions": api.Instructions, "guardFailure": host.GuardFailure(),
	})
	files = []file{receipt(setup, folder), {folder + "/setup.js", "// " + stamp + ".\nexport const setup = " + values}}
	for _, name := range []string{"binary.js", host.Name + ".js"} {
		text, _ := integrations.Files.ReadFile("node/" + name) // It is embedded.
		files = append(files, file{folder + "/" + name, string(text)})
	}
	return files
}

// openCodePlugin keeps all but its entry in a subfolder, since OpenCode loads each file in plugins.
func openCodePlugin(host hostconfig.Host, setup hostconfig.Setup, folder string) plugin {
	const entry = "// " + stamp + ".\nexport { Attest } from \"./attest/opencode.js\";\n"
	return plugin{
		bundles: []bundle{
			{folder, shim(host, setup, map[string]string{}, "plugins/attest")},
			{folder, []file{{"plugins/attest.js", entry}}},
		},
		next: []string{"Restart OpenCode, or try: opencode run 'Buy $500 of BTC on paper'", guardStep},
	}
}

func openClawPlugin(host hostconfig.Host, setup hostconfig.Setup, folder string) plugin {
	const (
		inside = "extensions/attest"
		entry  = "plugins.entries.attest"
	)
	// OpenClaw hides its environment from a server, but not from a plugin. Both get the one of this moment.
	server := setup.Server()
	server.Env = map[string]string{"ATTEST_HOME": "", "ATTEST_ACCOUNT": "", "XDG_DATA_HOME": os.Getenv("XDG_DATA_HOME")}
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
			if settings() == nil {
				return nil
			}
			return j.run("openclaw", "config", "unset", entry)
		},
		next: []string{"Restart the gateway, then type /attest in a chat.", guardStep},
	}
}

func openClawConfig(folder string) string {
	return cmp.Or(os.Getenv("OPENCLAW_CONFIG_PATH"), filepath.Join(folder, "openclaw.json"))
}
