package settings

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/agnivade/levenshtein"
	"go.yaml.in/yaml/v3"
)

const (
	accountsKey = "accounts"
	maxWarnings = 20
)

// Parse reads the text of config.yaml for one account. It always returns usable
// settings: look at Broken and Warnings for what was wrong with the text.
func Parse(text []byte, accountName string) *Settings {
	table := Table()
	given, overridden, err := read(text, accountName)
	s := &Settings{Broken: err, Overridden: overridden, Market: Market{URLs: map[string]string{}}}
	s.FromHermes = bytes.HasPrefix(text, []byte(hermesHeader))
	for _, setting := range table {
		if setting.Default != "" {
			// A test checks that every default is valid.
			_ = setting.store(s, &yaml.Node{Kind: yaml.ScalarNode, Value: setting.Default})
		}
	}
	for _, pair := range given {
		if warning := s.set(table, pair); warning != "" && len(s.Warnings) < maxWarnings {
			s.Warnings = append(s.Warnings, s.locate(warning, pair, accountName))
		}
	}
	s.chooseSources()
	if s.FromHermes && s.Broken != nil {
		s.Broken = withoutLines(s.Broken)
	}
	return s
}

func (s *Settings) set(table []Setting, p pair) (warning string) {
	i := slices.IndexFunc(table, func(setting Setting) bool { return setting.Key == p.key })
	if i < 0 {
		return fmt.Sprintf("unknown setting %.60q is ignored; the nearest is %s.",
			withoutKeys(p.name), nearest(table, p.key))
	}
	if p.key == accountsKey {
		return fmt.Sprintf("%.60q under accounts is ignored. "+
			"It takes an account's name, with settings indented below that.", withoutKeys(p.name))
	}
	if p.overrides && p.key == databaseKey {
		return p.key + " is ignored under accounts: it is the same for all."
	}
	if isEmpty(p.value) {
		return ""
	}
	err := table[i].store(s, p.value)
	if err == nil {
		s.hasFee, s.hasQuoteAge = s.hasFee || p.key == "fee_bps", s.hasQuoteAge || p.key == "max_quote_age_seconds"
		return ""
	}
	if lenient, ok := errors.AsType[caveat](err); ok {
		return fmt.Sprintf("%s %.500s.", p.key, lenient)
	}
	shown, fallback := "its value", "the default, "+cmp.Or(table[i].Default, "none")+", is used"
	if table[i].Kind == Number && p.value.Kind == yaml.ScalarNode {
		shown = fmt.Sprintf("%.40q", p.value.Value)
	}
	if p.overrides {
		fallback = "the setting for all accounts is used"
	}
	return fmt.Sprintf("%s: %s %v (it takes %s), so %s.", p.key, shown, err, table[i].Range, fallback)
}

// A caveat is the error of a value that was stored all the same. It says how
// the value was read.
type caveat string

func (c caveat) Error() string { return string(c) }

func nearest(table []Setting, key string) string {
	key = key[:min(len(key), 60)]
	return slices.MinFunc(table, func(a, b Setting) int {
		return cmp.Compare(levenshtein.ComputeDistance(key, a.Key), levenshtein.ComputeDistance(key, b.Key))
	}).Key
}

// overrides is in the table only to be documented: read handles its value.
func overrides() Setting {
	return Setting{accountsKey, "", "Settings for one account, which win over the ones above",
		Value{Kind: Map, Range: "name: settings"}}
}
