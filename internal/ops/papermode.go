package ops

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"attest/internal/home"
	"attest/internal/settings"
)

// PaperMode says which real order tools are guarded.
type PaperMode struct {
	On       bool   `json:"on"`
	Guarding string `json:"guarding"`
}

// PaperMode describes the guard on this machine.
func (s *Service) PaperMode(config settings.Guard) (mode PaperMode, warnings []string) {
	// The Hermes plugin keeps there each hand-written config.yaml that it has had to replace.
	if kept := filepath.Join(string(s.folder), "replaced-config"); exists(kept) {
		warnings = append(warnings, "A hand-written config.yaml was replaced by Hermes' settings for attest and is not in force. "+
			"It is kept in "+kept+". The owner can move its settings to Hermes, then delete that folder.")
	}
	var guarded []string
	for _, name := range config.Tools {
		switch op, _ := Lookup(name); {
		case op.Tool:
			warnings = append(warnings, fmt.Sprintf("intercept_tool names %s, but attest's own tools cannot be guarded.", name))
		case config.PaperMode && !exists(matchMarker(s.folder, name)):
			guarded = append(guarded, name+unmatched(name))
		default:
			guarded = append(guarded, name)
		}
	}
	for _, server := range slices.Sorted(maps.Keys(config.Servers)) {
		detail := "preset: " + cmp.Or(config.Servers[server], "none")
		if config.PaperMode && !exists(matchMarker(s.folder, server)) {
			detail += "; not matched yet"
		}
		guarded = append(guarded, fmt.Sprintf("the server %s (%s)", server, detail))
	}

	switch list := strings.Join(guarded, ", "); {
	case list == "":
		return PaperMode{config.PaperMode, "no external order tool guarded (attest's own tools only)"}, warnings
	case config.PaperMode:
		return PaperMode{true, "guarding " + list}, warnings
	default:
		return PaperMode{false, "calls to " + list + " run for real, unrecorded"}, warnings
	}
}

// unmatched is said of a name until it has caught a call, since a host does not
// complain of a misspelt one.
func unmatched(name string) string {
	if strings.HasPrefix(name, "mcp__") {
		return " (not matched yet)"
	}
	return fmt.Sprintf(" (not matched yet; a bare name also matches behind an MCP prefix, as in mcp__SERVER__%s)", name)
}

// NoteMatch records that a name in intercept_tool or intercept_servers has caught a call.
func NoteMatch(folder home.Folder, name string) error {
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
