package preset

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"attest/internal/api"
)

// onlyIfMapped are the arguments whose names do not settle their meaning. Another
// tool's trail_pct may make a trailing entry, and its type may be the kind of asset.
var onlyIfMapped = []string{
	"order_group", "trail_pct", "type", api.OKXContracts, api.LeverageAsSet, api.ClosePosition, api.CancelLeftovers,
	api.TrailsByPct,
}

// FromMapping compiles the settings intercept_args and intercept_ignore into a tool
// that places an order. Most arguments of attest's are taken under their own names unless mapped.
func FromMapping(paths map[string]string, ignored []string) (Tool, error) {
	own := ArgumentsOf(Order)
	for _, name := range slices.Sorted(maps.Keys(paths)) {
		if !slices.Contains(own, name) {
			return Tool{}, fmt.Errorf("the setting intercept_args maps %.40q, which is not one of attest's "+
				"arguments (%s). The owner has to put attest's name first and the tool's second, "+
				"as in symbol: ticker", name, strings.Join(own, ", "))
		}
	}
	r := rule{Take: map[word]word{}, Market: word{text: eitherMarket}}
	mapped := slices.Collect(maps.Values(paths))
	for _, path := range ignored {
		if !slices.Contains(mapped, path) {
			r.Ignore = append(r.Ignore, word{text: path})
		}
	}
	spokenFor := slices.Concat(ignored, mapped, onlyIfMapped)
	for _, name := range own {
		if path := paths[name]; path != "" {
			r.Take[word{text: name}] = word{text: path}
		} else if !slices.Contains(spokenFor, name) {
			r.Take[word{text: name}] = word{text: name}
		}
	}
	return Tool{Operation: Order, rule: r, verbatim: true}, nil
}

// PerpsArgument returns the path of an argument that a mapped call has, and that only a perps account takes.
func (t Tool) PerpsArgument(arguments json.RawMessage) (path string) {
	given, _ := t.read(arguments) // Translate reports what cannot be read.
	op, _ := api.Lookup(t.Operation)
	for _, param := range op.PerpsOnly {
		if path = t.rule.Take[word{text: param.Name}].text; path != "" && given[path] != "" {
			return path
		}
	}
	return ""
}

// IsObject reports whether a value is a JSON object.
func IsObject(value json.RawMessage) bool { return fieldsOf(value) != nil }

// fieldsOf returns nil for what is not a JSON object.
func fieldsOf(value json.RawMessage) (fields map[string]json.RawMessage) {
	_ = json.Unmarshal(value, &fields)
	return fields
}

// addVerbatim keeps each value as the JSON that was sent, for the operation to judge.
// It opens an object only where the rule names a path inside it.
func (s sent) addVerbatim(r rule, prefix string, fields map[string]json.RawMessage) error {
	for name, value := range fields {
		var err error
		switch path, text := prefix+name, string(value); {
		case text == "null" || text == `""`:
		case r.reachesInside(path) && IsObject(value):
			err = s.addVerbatim(r, path+".", fieldsOf(value))
		default:
			err = s.set(path, text)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// reachesInside reports whether the rule names a path below one that it does not take whole.
func (r rule) reachesInside(path string) bool {
	taken := slices.Collect(maps.Values(r.Take))
	isBelow := func(named word) bool { return strings.HasPrefix(named.text, path+".") }
	return !slices.Contains(taken, word{text: path}) && slices.ContainsFunc(slices.Concat(taken, r.Ignore), isBelow)
}
