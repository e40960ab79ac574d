package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"go.yaml.in/yaml/v3"

	"attest/integrations"
	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/settings"
	"attest/internal/test/testkit"
)

// plugin returns the files that `hermes plugins install` would take.
func plugin(t *testing.T) map[string][]byte {
	t.Helper()
	folder := filepath.Join(testkit.Root(), "integrations", "hermes")
	entries, err := os.ReadDir(folder)
	if err != nil {
		t.Fatal(err)
	}
	found := map[string][]byte{}
	for _, entry := range entries {
		if entry.Name() == "__pycache__" {
			continue
		}
		found[entry.Name()], err = os.ReadFile(filepath.Join(folder, entry.Name()))
		if err != nil || !entry.Type().IsRegular() {
			t.Fatalf("%s is not a plain file (%v)", entry.Name(), err)
		}
	}
	return found
}

func TestGeneratedFilesAreFresh(t *testing.T) {
	generated, err := files()
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range generated {
		if !bytes.Equal(plugin(t)[name], text) {
			t.Errorf("integrations/hermes/%s is stale: run go generate ./...", name)
		}
	}
}

// The embedded files are small text files, so this also keeps out the binaries
// and dependency lists that Hermes objects to.
func TestBothWaysOfInstallingGiveTheSameFiles(t *testing.T) {
	for name := range plugin(t) {
		if _, err := integrations.Files.Open("hermes/" + name); err != nil || name == "package.json" {
			t.Errorf("%s does not belong in the plugin", name)
		}
	}
}

func TestNothingAlarmsHermesScanner(t *testing.T) {
	alarming := regexp.MustCompile(`(?i)` + strings.Join([]string{
		`os\.(system|popen)\s*\(`, `(eval|exec)\s*\(\s*["']`, `\bsudo\b`, `\|\s*((ba)?sh|python)`,
		`\.\./\.\.`, `git clone`,
		`/proc/self`, `printenv`, `env\s*\|`, `0\.0\.0\.0:`, `socket\.connect`, `you are now`, `send .* to https?://`,
		`[\x{200b}-\x{200f}\x{2060}\x{feff}]`, `\brm\s+-`, `/etc/`, `monero`,
		`ignore .*instructions`, `do not .*tell .*user`,
		`\bhost\s.*\$`, `(key|token|secret|password)\s*[=:]\s*["'][\w+/=-]{20,}`, `private key`,
		`AGENTS\.md`, `CLAUDE\.md`, `\.hermes/config\.yaml`,
	}, "|"))
	for name, text := range plugin(t) {
		if found := alarming.Find(text); found != nil || len(text) > 1<<20 {
			t.Errorf("%s has %q, or is over 1 MB", name, found)
		}
	}
}

func TestTheShimImportsOnlyTheStandardLibrary(t *testing.T) {
	allowed := strings.Fields("asyncio collections.abc contextlib contextvars dataclasses decimal functools hashlib " +
		"importlib json logging math os pathlib re secrets shutil subprocess tempfile threading time typing")
	imports := regexp.MustCompile(`(?m)^\s*(?:import ([\w.]+)|from (\w[\w.]*) import)`)
	for name, text := range plugin(t) {
		for _, match := range imports.FindAllStringSubmatch(string(text), -1) {
			if module := match[1] + match[2]; !slices.Contains(allowed, module) {
				t.Errorf("%s imports %s", name, module)
			}
		}
	}
}

func TestTheManifestIsValid(t *testing.T) {
	var m struct {
		Name, Description string
		Version           any
		Requires          string                           `yaml:"requires_hermes"`
		Options           map[string]struct{ Type string } `yaml:"config_schema"`
	}
	if err := yaml.Unmarshal(plugin(t)["plugin.yaml"], &m); err != nil {
		t.Fatal(err)
	}
	version, _ := m.Version.(string)
	if m.Name != "attest" || m.Description == "" || version == "" || m.Requires != ">=0.23.0" {
		t.Errorf("the manifest is %+v", m)
	}
	for key, option := range m.Options {
		reserved := slices.Contains([]string{"model", "plugins", "security", "settings"}, key)
		if reserved || !slices.Contains([]string{"str", "number", "bool", "list", "dict"}, option.Type) {
			t.Errorf("Hermes cannot take the setting %s of type %q", key, option.Type)
		}
	}
}

// A form that saved the manifest's defaults must leave each market's terms as they are.
func TestTheManifestsDefaultsAreThoseOfEveryMarket(t *testing.T) {
	saved := map[string]any{}
	for _, setting := range settings.Table() {
		if value := optionFor(setting).Default; value != nil {
			saved[setting.Key] = value
		}
	}
	text, err := yaml.Marshal(saved)
	if err != nil || len(saved) == 0 {
		t.Fatal(saved, err)
	}
	for _, name := range account.MarketNames() {
		market := account.Market(name)
		got, want := settings.Parse(text, "").TermsOn(market), settings.Parse(nil, "").TermsOn(market)
		if fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%s gets the terms %+v, not %+v", market, got, want)
		}
	}
}

// Until it searches, a model sees only a tool's first sentence, cut at 60 characters.
func TestAToolCanBePickedByTheStartOfItsDescription(t *testing.T) {
	cues := map[string][]string{
		"paper_order":   {"buy", "sell", "paper"},
		"get_quote":     {"price", "live"},
		"get_portfolio": {"balance", "holdings"},
		"get_pnl":       {"profit", "return"},
		"get_orders":    {"list", "orders"},
		"cancel_order":  {"cancel", "order"},
		"amend_order":   {"change", "order"},
		"set_exits":     {"stop", "coin"},
		"get_candles":   {"candles"},
		"advance_time":  {"clock"},
	}
	for _, op := range api.Tools() {
		sentence, _, _ := strings.Cut(op.Description, ". ")
		start := strings.ToLower(fmt.Sprintf("%.60s", sentence))
		seen := strings.FieldsFunc(start, func(r rune) bool { return !unicode.IsLetter(r) })
		if cues[op.Name] == nil {
			t.Errorf("add the words that pick %s to this test", op.Name)
		}
		for tool, words := range cues {
			picked := !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(seen, word) })
			if picked != (tool == op.Name) {
				t.Errorf("%s begins %q; the words %q should pick %s alone", op.Name, start, words, tool)
			}
		}
	}
}
