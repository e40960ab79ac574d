package preset

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// A file is a preset as it is written.
type file struct {
	Pass   []word
	Answer map[word]answer
	// AnswerOnStocks takes the place, on a stocks account, of whatever else is said of its tools.
	AnswerOnStocks map[word]answer `yaml:"answer_on_stocks"`
	// Block has advice for some of the tools that are blocked in any case.
	Block map[word]word
	// Advice is for the other blocked tools.
	Advice word
}

type answer struct {
	Operation word
	Advice    word
	Rule      rule `yaml:",inline"`
}

// A rule turns a tool's arguments into an operation's. The rules under Switch
// and Each apply after it, and so overrule it.
type rule struct {
	// Set, Take and TakePercent are keyed by attest's names, and the other maps by the tool's.
	Set, Take       map[word]word
	TakePercent     map[word]word `yaml:"take_percent"`
	Require, Ignore []word
	Match, Same     map[word]word
	Switch, Each    map[word]cases
	Explain         word
	// Market is that of the accounts on which the call is answered. Refuse blocks it, with that reason.
	Market, Refuse word
}

// cases are keyed by values joined with " or ", or by a pattern between slashes.
type cases map[word]rule

// These cases match a missing argument, and any value that no other case lists.
const (
	absent   = "absent"
	anyOther = "any"
)

// maxWordBytes keeps a pattern cheap, however often an alias repeats it.
const maxWordBytes = 1000

// A word is a scalar that knows where it was written.
type word struct {
	text         string
	line, column int
}

// UnmarshalYAML implements yaml.Unmarshaler.
func (w *word) UnmarshalYAML(node *yaml.Node) error {
	*w = word{strings.TrimSpace(node.Value), node.Line, node.Column}
	switch {
	case node.Kind != yaml.ScalarNode:
		return w.errorf("a single name or value belongs here, not a list or a map")
	case len(w.text) > maxWordBytes:
		return w.errorf("a name, value or pattern may have up to %d bytes", maxWordBytes)
	}
	return nil
}

func (w word) errorf(format string, args ...any) error {
	return fmt.Errorf("line %d: %s", w.line, fmt.Sprintf(format, args...))
}

// pattern returns the regular expression of a case that is written between slashes.
func (w word) pattern() (pattern string, isPattern bool) {
	inside, opens := strings.CutPrefix(w.text, "/")
	pattern, closes := strings.CutSuffix(inside, "/")
	return pattern, opens && closes
}

// fits reports whether a pattern matches the whole of a value, in any letter case.
func fits(pattern, value string) bool {
	matched, _ := regexp.MatchString("(?i)^(?:"+pattern+")$", value) // Patterns are checked as they are loaded.
	return matched
}

func (w word) alternatives() []string {
	if _, isPattern := w.pattern(); isPattern {
		return nil
	}
	values := strings.Split(strings.ToLower(w.text), " or ")
	for i, value := range values {
		values[i] = strings.TrimSpace(value)
	}
	return values
}

// keys returns a map's keys in the order of the file.
func keys[V any](m map[word]V) []word {
	return slices.SortedFunc(maps.Keys(m), func(a, b word) int { return cmp.Or(a.line-b.line, a.column-b.column) })
}

func decode(text []byte) (f file, err error) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(&f); err != nil && !errors.Is(err, io.EOF) {
		return f, reword(err)
	}
	var more yaml.Node
	switch err := decoder.Decode(&more); {
	case errors.Is(err, io.EOF), err == nil && more.Content[0].Tag == "!!null":
		return f, nil
	case err != nil:
		return f, reword(err)
	}
	return f, fmt.Errorf("line %d: a second YAML document begins; a preset is one", more.Line)
}

// reword gives the first of the library's complaints, without Go's type names.
func reword(err error) error {
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	if all, ok := errors.AsType[*yaml.TypeError](err); ok {
		message = all.Errors[0]
	}
	const ruleKeys = "market, refuse, take, take_percent, set, require, match, same, ignore, explain, switch and each"
	for _, wording := range [][2]string{
		{
			`field (.*) not found in type preset.file`,
			`there is no key "$1"; a preset has pass, answer, answer_on_stocks, block and advice`,
		},
		{
			`field (.*) not found in type preset.answer`,
			`there is no key "$1"; a tool has operation, advice, ` + ruleKeys,
		},
		{`field (.*) not found in type preset.rule`, `there is no key "$1"; a case has ` + ruleKeys},
		{
			`found character that cannot start any token`,
			"a tab, a code fence or a stray sign stands where YAML allows none; indent with spaces",
		},
		{
			`mapping values are not allowed in this context`,
			`$0; check the indentation, and that a plain space follows each colon above`,
		},
		{`mapping key (.*) already defined at`, `$1 is listed twice, first on`},
		{`(?s)cannot unmarshal .* into \[\].*`, `a list belongs here, such as [one, two]`},
		{`(?s)cannot unmarshal .*`, `lines of the form "name: value" belong here`},
	} {
		message = regexp.MustCompile(wording[0]).ReplaceAllString(message, wording[1])
	}
	return fmt.Errorf("%.300s", message)
}
