package guard

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"attest/internal/api"
	"attest/internal/home"
	"attest/internal/settings"
)

// Describe says what this machine guards, for the portfolio that a request asks for.
func Describe(folder home.Folder, config settings.Guard, request api.Request) (api.PaperMode, []string) {
	mode, warnings := describeSettings(folder, config)
	if request.PaperMode != nil {
		mode = *request.PaperMode
	}
	return mode, warnings
}

func describeSettings(folder home.Folder, config settings.Guard) (mode api.PaperMode, warnings []string) {
	// The Hermes plugin keeps there each hand-written config.yaml that it has had to replace.
	if kept := filepath.Join(string(folder), "replaced-config"); exists(kept) {
		warnings = append(warnings, "A hand-written config.yaml was replaced by Hermes' settings for attest "+
			"and is not in force. It is kept in "+kept+". "+
			"The owner can move its settings to Hermes, then delete that folder.")
	}
	var guarded []string
	for _, name := range config.Tools {
		switch op, _ := api.Lookup(name); {
		case op.Tool:
			warnings = append(warnings, "intercept_tool names "+name+", but attest's own tools cannot be guarded.")
		case config.PaperMode && !exists(matchMarker(folder, name)):
			guarded = append(guarded, name+unmatchedNote(name))
		default:
			guarded = append(guarded, name)
		}
	}
	for _, server := range slices.Sorted(maps.Keys(config.Servers)) {
		detail := "preset: " + cmp.Or(config.Servers[server], "none")
		if config.PaperMode && !exists(matchMarker(folder, server)) {
			detail += "; not matched yet"
		}
		guarded = append(guarded, fmt.Sprintf("the server %s (%s)", server, detail))
	}
	for _, program := range config.Programs {
		if config.PaperMode && !exists(matchMarker(folder, programMark+program)) {
			program += " (nothing blocked yet)"
		}
		guarded = append(guarded, "the program "+program)
	}

	mode.On = config.PaperMode
	switch list := strings.Join(guarded, ", "); {
	case list == "":
		mode.Guarding = "no external order tool guarded (attest's own tools only)"
	case mode.On:
		mode.Guarding = "guarding " + list
	default:
		mode.Guarding = "calls to " + list + " run for real, unrecorded"
	}
	return mode, warnings
}

// unmatchedNote marks a name that has not caught a call yet. It may be misspelt,
// and a host would not say so.
func unmatchedNote(name string) string {
	if strings.HasPrefix(name, mcpPrefix) {
		return " (not matched yet)"
	}
	return " (not matched yet; a bare name also matches behind an MCP prefix, as in mcp__SERVER__" + name + ")"
}

// programMark keeps a program's marker apart from that of a server with the same name.
const programMark = "program "

// NoteMatches records which names in the settings have caught a call. That only changes the
// wording of the status, so a failure is ignored.
func NoteMatches(folder home.Folder, config settings.Guard, call Call, decision Decision) {
	match := Find(config, call.Tool)
	names := []string{match.Name, match.Server}
	if decision.Program != "" {
		names = append(names, programMark+decision.Program)
	}
	for _, name := range names {
		if name != "" {
			_ = noteMatch(folder, name)
		}
	}
}

func noteMatch(folder home.Folder, name string) error {
	marker := matchMarker(folder, name)
	if err := os.MkdirAll(filepath.Dir(marker), 0o700); err != nil {
		return err
	}
	return os.WriteFile(marker, nil, 0o600)
}

func matchMarker(folder home.Folder, name string) string {
	return filepath.Join(string(folder), "matched", fmt.Sprintf("%.16x", sha256.Sum256([]byte(name))))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
