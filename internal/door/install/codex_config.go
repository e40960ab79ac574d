package install

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/natefinch/atomic"

	"attest/internal/lazy"
)

// Codex has no command for these changes, so they are made in the text of config.toml, which keeps its comments.

// Codex's terminals share one daemon, and so one environment: ATTEST_ACCOUNT in a second terminal
// would trade on the first one's account. These lines turn that off, and their comment finds them again.
const (
	ownLine      = " # " + stamp + "\n"
	featuresLine = "[features]" + ownLine
	daemonLine   = "daemon_auto_start = false" + ownLine
)

var featuresHeader = lazy.Regexp(`(?m)^[ \t]*\[features\].*\n`)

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
	if header := featuresHeader().FindIndex(present); header != nil {
		text = string(present[:header[1]]) + daemonLine + string(present[header[1]:])
	}
	// The user may have asked for the daemon, or have written the table in a way that takes no new line.
	if d := parseDocument(config, []byte(text)); d.unreadable || d.at("features", "daemon_auto_start") != false {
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

// trustTable matches a table up to its last value. One that was left would fall to the table above.
var trustTable = lazy.Regexp(`(?m)(?:^\r?\n)?^\[hooks\.state\."` + codexPluginID + `:.*\]\r?\n` +
	`(?:(?:\s|#.*\n)*[^\s#\[].*\n?)*`)

// forgetTrust removes the user's trust in the plugin as it was. Codex ignores that once any of the plugin's
// files has changed, and while it stayed, nothing would show that the hooks have stopped running.
func (j *job) forgetTrust(config string) error {
	present, _ := os.ReadFile(config) // Without the file there is none.
	text := trustTable().ReplaceAllString(string(present), "")
	if text == string(present) || parseDocument(config, []byte(text)).unreadable {
		return nil
	}
	j.did("removed the trust in attest's earlier hooks from %s", config)
	return rewrite(config, text)
}
