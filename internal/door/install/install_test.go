package install_test

import (
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"attest/internal/test/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A user has a home with some files in it, and no host on PATH.
type user struct {
	*testing.T
	home string
	env  []string
}

func newUser(t *testing.T, files map[string]string) *user {
	u := &user{T: t, home: t.TempDir()}
	u.env = []string{"HOME=" + u.home, "PATH=" + filepath.Join(u.home, "bin")}
	for name, text := range files {
		path := filepath.Join(u.home, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(text), 0o700))
	}
	return u
}

func (u *user) expect(line string, code int, parts ...string) string {
	u.Helper()
	command := exec.Command(testkit.Binary(u), strings.Fields(line)...)
	command.Dir, command.Env = u.home, u.env
	output, _ := command.CombinedOutput()
	for _, part := range parts {
		if !strings.Contains(string(output), part) {
			u.Errorf("%s: the output lacks %q:\n%s", line, part, output)
		}
	}
	if got := command.ProcessState.ExitCode(); got != code {
		u.Errorf("%s: exit code %d:\n%s", line, got, output)
	}
	return string(output)
}

// tree returns the text of every file, and "" for every folder.
func (u *user) tree() map[string]string {
	all := map[string]string{}
	must(u.T, fs.WalkDir(os.DirFS(u.home), ".", func(name string, _ fs.DirEntry, err error) error {
		text, _ := os.ReadFile(filepath.Join(u.home, name))
		all[name] = string(text)
		return err
	}))
	return all
}

func TestRemovalLeavesTheHomeAsItWas(t *testing.T) {
	for _, host := range []string{"claude", "gemini", "opencode"} {
		u := newUser(t, map[string]string{
			".claude/settings.json": "{ }", ".claude/skills/mine/SKILL.md": "Mine.",
			".gemini/settings.json": "// Mine.\n{}", ".config/opencode/plugins/mine.js": "// Mine.",
		})
		before := u.tree()
		said := u.expect("setup "+host+" --install", 0, "Installed", "Next:")
		for name, text := range u.tree() {
			if old, was := before[name]; text != old && (was || !strings.Contains(said, name)) {
				t.Errorf("%s: %s was changed, or written without a word", host, name)
			}
		}
		u.expect("setup "+host+" --install", 0, "Nothing was changed")
		u.expect("setup "+host+" --install --account swing --json", 0, `"wrote `)
		u.expect("setup "+host+" --install", 0, "Nothing was changed", "It trades the account swing")
		u.expect("setup "+host+" --uninstall", 0, "Removed")
		u.expect("setup "+host+" --uninstall", 0, "Nothing was changed")
		if after := u.tree(); !maps.Equal(before, after) {
			t.Errorf("%s left %q", host, after)
		}
	}
}

func TestAnotherPluginOfTheSameNameIsLeftAlone(t *testing.T) {
	u := newUser(t, map[string]string{".gemini/policies/attest.toml": "# Mine."})
	before := u.tree()
	u.expect("setup gemini --install", 3, "attest.toml is not attest's")
	u.expect("setup gemini --uninstall", 0, "Nothing was changed")
	u.expect("setup codex --install", 3, "codex is not on PATH")
	u.expect("setup claude --install --uninstall", 2, "not both")
	u.expect("setup claude --install --preset okx", 2, "intercept_servers")
	if !maps.Equal(before, u.tree()) {
		t.Errorf("the home is now %q", u.tree())
	}
}

func TestAHostsOwnVariableMovesItsFolder(t *testing.T) {
	u := newUser(t, nil)
	u.env = append(u.env, "CLAUDE_CONFIG_DIR="+filepath.Join(u.home, "work"))
	u.expect("setup claude --install", 0, filepath.Join(u.home, "work", "skills", "attest"))
}

func TestAnEarlierSetUpByHandIsPointedOut(t *testing.T) {
	u := newUser(t, map[string]string{
		".claude.json": `{"mcpServers": {"paper": {"command": "/bin/attest", "args": ["mcp"]}}}`,
	})
	u.expect("setup claude --install", 0, ".claude.json also runs attest")
}

// Here Codex's own commands do nothing. internal/test/hosts runs the real ones.
func TestCodexsDaemonIsTurnedOffAndOnAgain(t *testing.T) {
	testkit.Program(t, "sh")
	for config, want := range map[string]string{
		"model = \"x\" # Mine.\n":                   "set features.daemon_auto_start = false",
		"[features] # Mine.\nhooks = true\n[other]": "set features.daemon_auto_start = false",
		"[features]\r\n":                            "set features.daemon_auto_start = false",
		"[features]\ndaemon_auto_start = true\n":    "--no-daemon",
		"features = {hooks = true}\n":               "--no-daemon",
		"[features]\ndaemon_auto_start = false\n":   "Installed",
	} {
		u := newUser(t, map[string]string{"dotfiles/codex.toml": config, "bin/codex": "#!/bin/sh\n", ".codex/x": ""})
		must(t, os.Symlink("../dotfiles/codex.toml", filepath.Join(u.home, ".codex", "config.toml")))
		before := u.tree()
		u.expect("setup codex --install", 0, want, "trust attest's hooks")
		if changed := u.tree()["dotfiles/codex.toml"] != config; changed != strings.HasPrefix(want, "set") {
			t.Errorf("%q became %q", config, u.tree()["dotfiles/codex.toml"])
		}
		u.expect("setup codex --uninstall", 0, "Removed")
		if !maps.Equal(before, u.tree()) {
			t.Errorf("%q left %q", config, u.tree())
		}
	}
}

func TestAFailedStepIsReportedWithWhatWasDone(t *testing.T) {
	testkit.Program(t, "sh")
	u := newUser(t, map[string]string{"bin/codex": "#!/bin/sh\necho unknown command; exit 2\n"})
	u.expect("setup codex --install", 3, "did not finish", "wrote ", "unknown command")
	u.expect("setup codex --uninstall", 0, "Removed")
}

func TestCodexsTrustGoesWithThePluginThatItWasFor(t *testing.T) {
	testkit.Program(t, "sh")
	const own = "[features]\ndaemon_auto_start = false\n\n[hooks.state.\"mine:stop:0:0\"]\ntrusted_hash = \"b\"\n"
	const stale = "\n[hooks.state.\"attest@attest:hooks/hooks.json:pre_tool_use:0:0\"]\ntrusted_hash = \"a\"\n"
	u := newUser(t, map[string]string{".codex/config.toml": own + stale, "bin/codex": "#!/bin/sh\n"})
	u.expect("setup codex --install", 0, "removed the trust", "Nothing is guarded or checked in Codex yet")
	if config := u.tree()[".codex/config.toml"]; config != own {
		t.Errorf("config.toml is now %q", config)
	}
}

func TestAPluginThatTheUserTurnedOffIsPointedOut(t *testing.T) {
	u := newUser(t, map[string]string{
		".claude/settings.json":                        `{"enabledPlugins": {"attest@skills-dir": false}}`,
		".gemini/extensions/extension-enablement.json": `{"attest": {"overrides": ["!/*"]}}`,
	})
	u.expect("setup claude --install", 0, "turns off the plugin")
	u.expect("setup gemini --install", 0, "the extension is disabled")
	u.expect("setup cursor --install", 2, "claude, codex")
}
