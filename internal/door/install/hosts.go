package install

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"attest/internal/door/hostconfig"
	"attest/internal/version"
)

// plugins describes attest's plugin for each host, given the host's own folder.
var plugins = map[string]func(hostconfig.Host, hostconfig.Setup, string) plugin{
	"claude": claudePlugin, "codex": codexPlugin, "gemini": geminiPlugin,
	"openclaw": openClawPlugin, "opencode": openCodePlugin,
}

// folderOf returns where a host keeps its user's configuration, by the host's own variables.
func folderOf(host string) (string, error) {
	user, err := os.UserHomeDir()
	if err != nil {
		return "", err
	}
	env := os.Getenv
	return filepath.Abs(map[string]string{
		"claude":   cmp.Or(env("CLAUDE_CONFIG_DIR"), filepath.Join(user, ".claude")),
		"codex":    cmp.Or(env("CODEX_HOME"), filepath.Join(user, ".codex")),
		"gemini":   filepath.Join(cmp.Or(env("GEMINI_CLI_HOME"), user), ".gemini"),
		"openclaw": cmp.Or(env("OPENCLAW_STATE_DIR"), filepath.Join(cmp.Or(env("OPENCLAW_HOME"), user), ".openclaw")),
		"opencode": filepath.Join(cmp.Or(env("XDG_CONFIG_HOME"), filepath.Join(user, ".config")), "opencode"),
	}[host])
}

type object = map[string]any

// manifest returns the fields that every host's manifest has, with some of one host's own.
func manifest(own object) string {
	own["name"], own["version"] = "attest", version.Number
	own["description"] = "A paper trading account whose numbers the agent cannot make up."
	return hostconfig.JSON(own)
}

const guardStep = "If this machine can reach a broker, run `attest doctor` to see what is not guarded yet."

// claudePlugin lies among the user's skills, where Claude Code loads a plugin with no marketplace.
func claudePlugin(host hostconfig.Host, setup hostconfig.Setup, folder string) plugin {
	hooks := host.Hooks(setup).Allowing("mcp__plugin_attest_attest__")
	return plugin{
		bundles: []bundle{{folder, []file{
			receipt(setup, "skills/attest"),
			{"skills/attest/.claude-plugin/plugin.json", manifest(object{"author": object{"name": "attest"}})},
			{"skills/attest/.mcp.json", hostconfig.JSON(object{"mcpServers": object{"attest": setup.Server()}})},
			{"skills/attest/hooks/hooks.json", hostconfig.JSON(object{"hooks": hooks})},
		}}},
		next: []string{
			`Restart Claude Code, or try: claude -p 'Buy $500 of BTC on paper'`,
			correctStep("claude -p"), guardStep,
		},
	}
}

func correctStep(headless string) string {
	return "`" + headless + "` does not print attest's notes. For such runs, put on_wrong_reply: correct in attest's " +
		"config.yaml."
}

func geminiPlugin(host hostconfig.Host, setup hostconfig.Setup, folder string) plugin {
	// An extension may not trust itself, so the permission is a policy of the user's, in a file of its own.
	// It has the lowest priority, so that any other rule of the user's wins.
	const policy = "# " + stamp + ". It lets a headless run use attest's own tools.\n" +
		"[[rule]]\nmcpName = \"attest\"\ntoolName = \"*\"\ndecision = \"allow\"\npriority = 0\n"
	servers := object{"mcpServers": object{"attest": setup.Server()}}
	return plugin{
		bundles: []bundle{{folder, []file{
			receipt(setup, "extensions/attest"),
			{"extensions/attest/gemini-extension.json", manifest(servers)},
			{"extensions/attest/hooks/hooks.json", hostconfig.JSON(object{"hooks": host.Hooks(setup)})},
		}}, {folder, []file{{"policies/attest.toml", policy}}}},
		next: []string{
			"Restart Gemini CLI. A headless run needs a folder that you have trusted, " +
				"or GEMINI_CLI_TRUST_WORKSPACE=true.",
			guardStep,
		},
	}
}

// hostCommandLimit is generous, since OpenClaw takes a minute to start on a small machine.
const hostCommandLimit = 5 * time.Minute

// findProgram checks that a host's own command can be run, if one is needed.
func findProgram(name string) error {
	if _, err := exec.LookPath(name); err != nil && name != "" {
		return fmt.Errorf("%s is not on PATH, and only it can add or remove its plugins. "+
			"Put it there, then try again", name)
	}
	return nil
}

// run carries out one of the host's own commands.
func (j *job) run(command ...string) error {
	if err := findProgram(command[0]); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(j, hostCommandLimit)
	defer cancel()
	process, line := exec.CommandContext(ctx, command[0], command[1:]...), hostconfig.ShellLine(command...)
	process.Env, process.WaitDelay = append(os.Environ(), "NO_COLOR=1"), time.Second
	if output, err := process.CombinedOutput(); err != nil {
		return fmt.Errorf("%s failed (%w): %.2000s", line, err, strings.TrimSpace(string(output)))
	}
	j.did("ran %s", line)
	return nil
}
