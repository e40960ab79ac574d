package settings

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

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
	s := &Settings{Broken: err, Overridden: overridden}
	for _, setting := range table {
		if setting.Default != "" {
			_ = setting.store(s, &yaml.Node{Kind: yaml.ScalarNode, Value: setting.Default}) // A test holds the defaults valid.
		}
	}
	for _, pair := range given {
		if warning := s.set(table, pair); warning != "" && len(s.Warnings) < maxWarnings {
			s.Warnings = append(s.Warnings, "config.yaml: "+warning)
		}
	}
	return s
}

func (s *Settings) set(table []Setting, p pair) (warning string) {
	i := slices.IndexFunc(table, func(setting Setting) bool { return setting.Key == p.key })
	if i < 0 {
		return fmt.Sprintf("unknown setting %.60q is ignored; the nearest is %s.", p.name, nearest(table, p.key))
	}
	if p.key == accountsKey {
		return fmt.Sprintf("%.60q under accounts is ignored. It takes an account's name, with settings indented below that.", p.name)
	}
	if p.overrides && p.key == databaseKey {
		return p.key + " is ignored under accounts: it is the same for all."
	}
	if isEmpty(p.value) {
		return ""
	}
	err := table[i].store(s, p.value)
	if err == nil {
		return ""
	}
	if lenient, ok := errors.AsType[caveat](err); ok {
		return fmt.Sprintf("%s %s.", p.key, lenient)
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

// A pair is one "name: value" of the file. Its key is the name as the table spells it.
type pair struct {
	name, key string
	value     *yaml.Node
	// overrides is set for a pair that stands under the account's name.
	overrides bool
}

// read returns the general pairs followed by the account's own, and the names
// of all accounts that have their own.
func read(text []byte, accountName string) (given []pair, overridden []string, err error) {
	root, err := document(text)
	if err != nil {
		return nil, nil, err
	}
	if given, err = pairs(root); err != nil {
		return nil, nil, err
	}
	i := slices.IndexFunc(given, func(p pair) bool { return p.key == accountsKey })
	if i < 0 {
		return given, nil, nil
	}
	accounts, err := namedPairs(given[i].value, strings.ToLower)
	if err != nil {
		return nil, nil, err
	}
	given = slices.Delete(given, i, i+1)
	for _, account := range accounts {
		if account.value.Kind != yaml.MappingNode && !isEmpty(account.value) && !strings.EqualFold(account.name, accountName) {
			given = append(given, pair{name: account.name, key: accountsKey, value: account.value})
			continue
		}
		overridden = append(overridden, account.name)
		if !strings.EqualFold(account.name, accountName) {
			continue
		}
		own, err := pairs(account.value)
		if err != nil {
			return nil, nil, err
		}
		for _, p := range own {
			p.overrides = true
			given = append(given, p)
		}
	}
	return given, overridden, nil
}

func document(text []byte) (*yaml.Node, error) {
	root := &yaml.Node{Kind: yaml.MappingNode}
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var doc yaml.Node
		if err := decoder.Decode(&doc); errors.Is(err, io.EOF) {
			return root, nil
		} else if err != nil {
			return nil, errors.New(strings.TrimPrefix(err.Error(), "yaml: "))
		}
		if next := doc.Content[0]; root.Line == 0 && !isEmpty(next) {
			root = next
		} else if !isEmpty(next) {
			return nil, fmt.Errorf(`line %d: a second document starts here; remove the "---"`, doc.Line)
		}
	}
}

func pairs(node *yaml.Node) ([]pair, error) {
	spelling := strings.NewReplacer("-", "_", " ", "_")
	return namedPairs(node, func(name string) string { return spelling.Replace(strings.ToLower(name)) })
}

func namedPairs(node *yaml.Node, keyOf func(name string) string) ([]pair, error) {
	if isEmpty(node) {
		return nil, nil
	}
	if node.Kind != yaml.MappingNode {
		return nil, fmt.Errorf(`line %d: expected lines like "name: value", with a space after the colon`, node.Line)
	}
	var all []pair
	lines := map[string]int{}
	for item := range slices.Chunk(node.Content, 2) {
		name := strings.TrimSpace(item[0].Value)
		key := keyOf(name)
		if item[0].Tag == "!!merge" {
			return nil, fmt.Errorf("line %d: merge keys (<<) are not read; write the settings out", item[0].Line)
		}
		if first, twice := lines[key]; twice {
			return nil, fmt.Errorf("line %d: %.60q was already set on line %d", item[0].Line, name, first)
		}
		lines[key] = item[0].Line
		all = append(all, pair{name: name, key: key, value: resolve(item[1])})
	}
	return all, nil
}

// overrides is in the table for its documentation; read has taken its value apart.
func overrides() Setting {
	return Setting{accountsKey, "", "Settings for one account, which win over the ones above",
		Value{Kind: Map, Range: "name: settings"}}
}
