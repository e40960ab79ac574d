package api

import (
	"encoding/json"
	"slices"
	"strings"
)

// This file knows the other ways in which models write a tool's arguments. Each has
// one meaning. The schemas show none of them, so that models learn the usual ones.

// param finds the argument that a name stands for.
func (op Operation) param(name string) (Param, bool) {
	for _, params := range [][]Param{op.Params, op.PerpsOnly, op.Unlisted} {
		for _, p := range params {
			if p.Name == name || slices.Contains(p.aliases, name) {
				return p, true
			}
		}
	}
	return Param{}, false
}

// isAbsent reports whether a value only stands in for one that a model meant to leave out.
func (op Operation) isAbsent(name, text string) bool {
	text = strings.TrimSpace(text)
	return text == "" || op.Tool && (text == "null" || !op.Writes && name == "limit" && text == "0")
}

// listText is scalarText for a value that may be a JSON list of text, or text that holds
// one. Each item of a list is followed by a comma.
func listText(raw json.RawMessage) (text string, ok bool) {
	text, ok = scalarText(raw)
	if ok {
		raw = json.RawMessage(text)
	}
	var items []string
	if json.Unmarshal(raw, &items) != nil {
		return text, ok
	}
	return strings.Join(append(items, ""), ","), true
}
