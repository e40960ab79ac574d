package install

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Setup's edits of Codex's file, and their undoing, change no value but attest's own.
func FuzzCodexConfig(f *testing.F) {
	f.Add("model = \"x\"\n\n[features] # mine\nhooks = true\n\n[mcp_servers.b]\ncommand = \"b\"\n")
	f.Add("features.hooks = true\n")
	f.Add("notes = '''\n[features]\n'''\n")
	f.Add("[hooks.state.\"" + codexPluginID + ":a\"]\ntrusted_hash = \"1\"\n\n" +
		"[hooks.state.other]\ntrusted_hash = \"2\"\n")
	f.Add("[hooks.state.\"" + codexPluginID + ":a\"]\n# mine\ntrusted_hash = \"1\"\n")
	path := filepath.Join(f.TempDir(), "config.toml")
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if readDocument(path).unreadable {
			return
		}
		before, j := usersValues(path), &job{t.Context(), &Report{}}
		for _, edit := range []func(string) error{j.stopSharingDaemon, j.forgetTrust, j.shareDaemonAgain} {
			if err := edit(path); err != nil || usersValues(path) != before {
				after, _ := os.ReadFile(path)
				t.Fatalf("%q became %q (%v)", text, after, err)
			}
		}
	})
}

// usersValues prints a file's values, less attest's own and the tables that only held those.
func usersValues(path string) string {
	d := readDocument(path)
	features, _ := d.at("features").(object)
	delete(features, "daemon_auto_start")
	trusted, _ := d.at("hooks", "state").(object)
	for key := range trusted {
		if strings.HasPrefix(key, codexPluginID+":") {
			delete(trusted, key)
		}
	}
	hooks, _ := d.at("hooks").(object)
	if trusted != nil && len(trusted) == 0 {
		delete(hooks, "state")
	}
	for name, table := range map[string]object{"features": features, "hooks": hooks} {
		if table != nil && len(table) == 0 {
			delete(d.values, name)
		}
	}
	return fmt.Sprint(d.unreadable, d.values)
}

// In any host's file, a server that is reported has something to run, and an unreadable file is named.
func FuzzSurvey(f *testing.F) {
	f.Add(`{mcpServers: {b: {command: "b", args: ["x"]}, a: {command: "attest", args: ["mcp"]}}, // mine`+"\n"+
		`hooks: {PreToolUse: [{command: "attest hook claude --home '/a b' --guard"}]}, projects: {p: {}}}`, false)
	f.Add("[mcp_servers.b]\nurl = \"https://broker.example\"\nenabled = true\n", true)
	f.Fuzz(func(t *testing.T, text string, isTOML bool) {
		path := map[bool]string{false: ".mcp.json", true: "config.toml"}[isTOML]
		d := parseDocument(path, []byte(text))
		var c Configuration
		c.add(path, d)
		if d.unreadable != (len(c.Unreadable) == 1) || !c.HasGuard && c.Home+c.Account != "" {
			t.Errorf("%q gives %+v", text, c)
		}
		for _, server := range c.Servers {
			if server.Runs == "" || server.File != path {
				t.Errorf("%q has the server %+v", text, server)
			}
		}
	})
}
