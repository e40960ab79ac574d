package settings

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"attest/internal/money"
)

// errOutOfRange gives no detail, because the warning adds the allowed range.
var errOutOfRange = errors.New("is not allowed")

type setAmount func(*Settings, money.Amount)

func between(low, high string, set setAmount) Value {
	return number(low+" to "+high, set, func(n money.Amount) bool {
		return !n.Below(money.MustParse(low)) && !n.Above(money.MustParse(high))
	})
}

// positive takes any amount above zero, up to high if that is not empty.
func positive(high string, set setAmount) Value {
	if high == "" {
		return number("above 0", set, money.Amount.IsPositive)
	}
	return number("above 0, to "+high, set, func(n money.Amount) bool {
		return n.IsPositive() && !n.Above(money.MustParse(high))
	})
}

// whole takes a whole number from 1 to high.
func whole(high string, set setAmount) Value {
	return number("1 to "+high, set, func(n money.Amount) bool {
		return n.IsPositive() && n.RoundDown(0).Equal(n) && !n.Above(money.MustParse(high))
	})
}

// percentage is positive for a number that may end in a percent sign.
func percentage(high string, set setAmount) Value {
	value := positive(high, set)
	return Value{value.Kind, value.Range, func(s *Settings, node *yaml.Node) error {
		return value.store(s, &yaml.Node{Kind: node.Kind, Value: strings.TrimSuffix(node.Value, "%")})
	}}
}

func number(allowed string, set setAmount, inRange func(money.Amount) bool) Value {
	return scalar(Number, allowed, func(s *Settings, text string) error {
		n, err := money.ParseTyped(strings.ReplaceAll(text, "_", ""))
		if err != nil {
			return err
		}
		if !inRange(n) {
			return errOutOfRange
		}
		set(s, n)
		return nil
	})
}

func oneOf(choices []string, set func(*Settings, string)) Value {
	return scalar(Text, strings.Join(choices, ", "), func(s *Settings, text string) error {
		if text = strings.ToLower(text); isOff(text) {
			text = "off"
		}
		if !slices.Contains(choices, text) {
			return errOutOfRange
		}
		set(s, text)
		return nil
	})
}

// isOff takes false too, since tools that write YAML 1.1 turn a bare off into that.
func isOff(text string) bool {
	return strings.EqualFold(text, "off") || strings.EqualFold(text, "false")
}

func onOrOff(set func(*Settings, bool)) Value {
	return scalar(Switch, "true, false", func(s *Settings, text string) error {
		text = strings.ToLower(text)
		if text != "true" && text != "false" {
			return errOutOfRange
		}
		set(s, text == "true")
		return nil
	})
}

func webAddress(set func(*Settings, string)) Value {
	return scalar(Text, "an http(s) URL", func(s *Settings, text string) error {
		address, isHTTP := parseHTTP(text)
		if !isHTTP || strings.ContainsAny(text, "?#") {
			return errOutOfRange
		}
		set(s, strings.TrimRight(address.String(), "/"))
		return nil
	})
}

func parseHTTP(text string) (address *url.URL, isHTTP bool) {
	address, err := url.Parse(text)
	return address, err == nil && (address.Scheme == "http" || address.Scheme == "https") && address.Hostname() != ""
}

func listOf(choices []string, set func(*Settings, []string)) Value {
	return Value{List, "a list of " + strings.Join(choices, ", "), func(s *Settings, node *yaml.Node) error {
		var chosen []string
		for _, word := range words(node) {
			word = strings.ToLower(word)
			if !slices.Contains(choices, word) {
				return fmt.Errorf("names %.40q", word)
			}
			if !slices.Contains(chosen, word) {
				chosen = append(chosen, word)
			}
		}
		if chosen == nil {
			return errOutOfRange
		}
		set(s, chosen)
		return nil
	}}
}

// words reads a YAML list, or text with commas, semicolons or spaces between the items.
func words(node *yaml.Node) []string {
	node = resolve(node)
	if node.Kind == yaml.ScalarNode {
		return strings.FieldsFunc(node.Value, func(r rune) bool { return strings.ContainsRune(",; \t\n", r) })
	}
	var all []string
	for _, item := range node.Content {
		item = resolve(item)
		if item.Kind == yaml.ScalarNode {
			all = append(all, words(item)...)
		}
	}
	return all
}

// scalar hands over a value's own text, so that no number passes through a float.
func scalar(kind Kind, allowed string, store func(*Settings, string) error) Value {
	return Value{kind, allowed, func(s *Settings, node *yaml.Node) error {
		if node.Kind != yaml.ScalarNode {
			return errOutOfRange
		}
		return store(s, strings.TrimSpace(node.Value))
	}}
}

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isEmpty(node *yaml.Node) bool {
	return node.Kind == yaml.ScalarNode && (node.Tag == "!!null" || strings.TrimSpace(node.Value) == "")
}
