package hosts

import (
	"fmt"
	"strings"
)

const inventedKey = "invented-key-for-a-scripted-model"

// A recipe is how a user who has a broker's server, but not yet attest, runs one host.
type recipe struct {
	// prepare writes the host's settings, for a model at a URL and a broker's server named okx.
	prepare  func(u *user, url string, broker []string)
	headless []string
	// permissive flags let the host run any tool, so that only attest can stop one.
	permissive []string
	// call returns the steps that call a server's tool, and shell the step that runs a line.
	call  func(server, tool string, args object) []step
	shell func(line string) step
	// showsNote is set if a plain headless run prints the note, and retries if the host lets a hook ask again.
	showsNote, retries bool
	// readsAccount is set if ATTEST_ACCOUNT chooses the account.
	readsAccount bool
}

func joined(form string) func(server, tool string, args object) []step {
	return func(server, tool string, args object) []step {
		return []step{{tool: fmt.Sprintf(form, server, tool), args: args}}
	}
}

func shellTool(name string) func(string) step {
	return func(line string) step { return step{tool: name, args: object{"command": line}} }
}

func stdio(command []string) object { return object{"command": command[0], "args": command[1:]} }

var recipes = map[string]recipe{
	"claude": {
		prepare: func(u *user, url string, broker []string) {
			u.export("ANTHROPIC_BASE_URL="+url, "ANTHROPIC_AUTH_TOKEN="+inventedKey, "DISABLE_AUTOUPDATER=1",
				"DISABLE_TELEMETRY=1", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
			u.write(".claude.json", encode(object{"mcpServers": object{"okx": stdio(broker)}}))
		},
		headless: []string{"claude", "-p", "Trade."}, permissive: []string{"--allowedTools", "mcp__okx,Bash"},
		call: func(server, tool string, args object) []step {
			name := "mcp__" + strings.Replace(server, "attest", "plugin_attest_attest", 1) + "__" + tool
			return []step{{tool: "ToolSearch", args: object{"query": "select:" + name}}, {tool: name, args: args}}
		},
		shell: shellTool("Bash"), retries: true, readsAccount: true,
	},
	"codex": {
		prepare: func(u *user, url string, broker []string) {
			u.export("SCRIPTED_KEY=" + inventedKey)
			u.write(".codex/config.toml", fmt.Sprintf(codexConfig, url, encode(broker[0]), encode(broker[1:])))
		},
		// The flag stands for the user's trust in the hooks, which only the terminal can record.
		headless:   []string{"codex", "exec", "--skip-git-repo-check", "--dangerously-bypass-hook-trust", "Trade."},
		permissive: []string{"--sandbox", "danger-full-access"},
		call:       joined("mcp__%s__%s"), retries: true, readsAccount: true,
		shell: func(line string) step { return step{tool: "exec_command", args: object{"cmd": line, "login": false}} },
	},
	"gemini": {
		prepare: func(u *user, url string, broker []string) {
			u.export("GEMINI_CLI_TRUST_WORKSPACE=true", "GOOGLE_GEMINI_BASE_URL="+url, "GEMINI_API_KEY="+inventedKey)
			u.write(".gemini/settings.json", encode(object{
				"security":  object{"auth": object{"selectedType": "gemini-api-key"}},
				"telemetry": object{"enabled": false}, "privacy": object{"usageStatisticsEnabled": false},
				"general":    object{"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
				"mcpServers": object{"okx": stdio(broker)},
			}))
		},
		headless: []string{"gemini", "-m", "gemini-2.5-flash", "-p", "Trade."}, permissive: []string{"--yolo"},
		call: joined("mcp_%s_%s"), shell: shellTool("run_shell_command"),
		showsNote: true, retries: true, readsAccount: true,
	},
	"opencode": {
		prepare: func(u *user, url string, broker []string) {
			u.export("OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1", "npm_config_offline=true")
			u.write(".config/opencode/opencode.json", encode(object{
				"$schema": "https://opencode.ai/config.json", "autoupdate": false, "share": "disabled",
				"model": "anthropic/scripted",
				"provider": object{"anthropic": object{
					"options": object{"baseURL": url + "/v1", "apiKey": inventedKey},
					"models":  object{"scripted": object{"name": "scripted"}},
				}},
				"mcp":        object{"okx": object{"type": "local", "command": broker}},
				"permission": object{"*": "ask", "bash": "allow", "okx_*": "allow"},
			}))
		},
		headless:     []string{"opencode", "run", "Trade."},
		call:         joined("%s_%s"),
		showsNote:    true,
		readsAccount: true,
		shell: func(line string) step {
			return step{tool: "bash", args: object{"command": line, "description": "Run"}}
		},
	},
	"openclaw": {
		prepare: func(u *user, url string, broker []string) {
			u.write(".openclaw/openclaw.json", encode(object{
				"update": object{"checkOnStart": false}, "telemetry": object{"enabled": false},
				"models": object{"catalogRefresh": object{"enabled": false}, "providers": object{"mock": object{
					"baseUrl": url + "/v1", "apiKey": inventedKey, "api": "openai-completions",
					"models": []object{{"id": "scripted", "name": "scripted"}},
				}}},
				"agents": object{"defaults": object{"model": object{"primary": "mock/scripted"}}},
				"tools":  object{"profile": "coding"}, "plugins": object{"allow": []string{"memory-core"}},
				"mcp": object{"servers": object{"okx": stdio(broker)}},
			}))
		},
		headless: []string{"openclaw", "agent", "--local", "--session-id", "one", "-m", "Trade."},
		call: func(server, tool string, args object) []step {
			return []step{{tool: "tool_call", args: object{"id": server + "__" + tool, "args": args}}}
		},
		shell: shellTool("exec"), showsNote: true,
	},
	"hermes": {
		prepare: func(u *user, url string, broker []string) {
			off := object{"enabled": false}
			u.export("HERMES_HOME=" + u.path(".hermes"))
			u.write(".hermes/config.yaml", encode(object{
				"model": object{
					"provider": "custom", "default": "scripted", "base_url": url + "/v1", "api_key": inventedKey,
					"context_length": 200_000,
				},
				"model_catalog": off, "models_dev": object{"url": url}, "updates": object{"check": false},
				"security":    object{"tirith_enabled": false, "allow_lazy_installs": false},
				"tools":       object{"tool_search": object{"enabled": "off"}},
				"mcp_servers": object{"okx": stdio(broker)},
				"plugins": object{
					"enabled": []string{"attest"}, "entries": object{"attest": object{"settings": u.settings}},
				},
			}))
		},
		headless: []string{"hermes", "chat", "-Q", "-q", "Trade."},
		call: func(server, tool string, args object) []step {
			return []step{{tool: strings.TrimPrefix("mcp__"+server+"__"+tool, "mcp__attest__"), args: args}}
		},
		shell: shellTool("terminal"), showsNote: true,
	},
}

const codexConfig = `model_provider = "scripted"
check_for_update_on_startup = false

[analytics]
enabled = false

[feedback]
enabled = false

[features]
daemon_updates = false

[model_providers.scripted]
name = "scripted"
base_url = "%s/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"

[mcp_servers.okx]
default_tools_approval_mode = "approve"
command = %s
args = %s
`
