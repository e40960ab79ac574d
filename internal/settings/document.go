package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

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
	if aliased(root) > maxFileBytes {
		return nil, nil, errors.New("its aliases (*name) repeat more text than the limit of 1 MiB")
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
		malformed := account.value.Kind != yaml.MappingNode && !isEmpty(account.value)
		if malformed && !strings.EqualFold(account.name, accountName) {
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
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for {
		var doc yaml.Node
		if err := decoder.Decode(&doc); errors.Is(err, io.EOF) {
			return root, nil
		} else if err != nil {
			return nil, errors.New(withoutKeys(strings.TrimPrefix(err.Error(), "yaml: ")))
		}
		if next := doc.Content[0]; root.Line == 0 && !isEmpty(next) {
			root = next
		} else if !isEmpty(next) {
			return nil, fmt.Errorf(`line %d: a second document starts here; remove the "---"`, doc.Line)
		}
	}
}

// aliased adds up the text that aliases repeat, since a short file can repeat a long value many times.
func aliased(node *yaml.Node) (size int) {
	if node.Kind == yaml.AliasNode {
		return len(node.Alias.Value)
	}
	for _, item := range node.Content {
		size += aliased(item)
	}
	return size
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
		// With no space after its colon a name runs on into its value, and a URL there may be a secret.
		name, _, _ = strings.Cut(name, "://")
		if item[0].Tag == "!!merge" {
			return nil, fmt.Errorf("line %d: merge keys (<<) are not read; write the settings out", item[0].Line)
		}
		if first, twice := lines[key]; twice {
			return nil, fmt.Errorf("line %d: %.60q was already set on line %d", item[0].Line, withoutKeys(name), first)
		}
		lines[key] = item[0].Line
		all = append(all, pair{name: name, key: key, value: resolve(item[1])})
	}
	return all, nil
}

// withoutKeys hides what may be a key in a name that is no setting's, or in an error of the file's
// syntax. A slip of punctuation can put one there.
func withoutKeys(text string) string {
	runsOn := regexp.MustCompile(`(?i)((?:alpaca|apca)\w*(?:key|id|secret))[:= ].*`)
	looksRandom := regexp.MustCompile(`[A-Za-z0-9]{16,}`)
	return looksRandom.ReplaceAllStringFunc(runsOn.ReplaceAllString(text, "$1…"), func(word string) string {
		if word == strings.ToLower(word) {
			return word
		}
		return "…"
	})
}
