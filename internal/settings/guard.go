package settings

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Guard holds the settings that keep real order tools from running. A malformed
// one is read so as to guard more, never less.
type Guard struct {
	PaperMode bool
	// Tools holds the one name in intercept_tool, or all that a malformed value has.
	Tools []string
	// Args maps attest's argument names to paths in the guarded tool's arguments.
	Args map[string]string
	// ArgsMalformed blocks the guarded tool: without the map, its arguments could be misread.
	ArgsMalformed bool
	Ignore        []string
	// Servers maps MCP servers to presets. A server that was given none has "".
	Servers map[string]string
	// Programs are brokers' command-line programs.
	Programs []string
	// DemoStub is acted on by the Hermes plugin.
	DemoStub bool
}

// IsInForce reports whether anything is guarded.
func (g Guard) IsInForce() bool {
	return g.PaperMode && len(g.Tools)+len(g.Servers)+len(g.Programs) > 0
}

func guarding() []Setting {
	return []Setting{
		{"paper_mode", "true", "false lets guarded tools run for real, unrecorded",
			Value{Switch, "true, false", storePaperMode}},
		{"intercept_tool", "", "A real order tool that must never run; its calls become paper orders",
			Value{Text, "a tool's name", storeTools}},
		{"intercept_args", "", "That tool's name for each of attest's arguments, such as symbol: order.ticker",
			Value{Map, "attest's name: the tool's name", storeArgs}},
		{"intercept_ignore", "", "Arguments of that tool that may be dropped; any other unmapped one blocks the call",
			Value{List, "a list of argument names", storeIgnore}},
		{"intercept_servers", "", "MCP servers to guard whole, each with its preset",
			Value{Map, "server: preset", storeServers}},
		{"intercept_commands", "", "Brokers' programs that a shell may run only for public market reads",
			Value{List, "a list of programs", storePrograms}},
		{"demo_stub_tool", "false",
			"Adds demo_broker_order to Hermes, a fake broker for trying the guard; needs a restart",
			onOrOff(func(s *Settings, on bool) { s.Guard.DemoStub = on })},
	}
}

func spells(node *yaml.Node, word string) bool {
	return strings.EqualFold(strings.TrimSpace(node.Value), word)
}

func storePaperMode(s *Settings, node *yaml.Node) error {
	s.Guard.PaperMode = !spells(node, "false")
	if s.Guard.PaperMode && !spells(node, "true") {
		return caveat("is neither true nor false, so it stays on")
	}
	return nil
}

func storeTools(s *Settings, node *yaml.Node) error {
	found := names(node)
	if len(found) == 1 && node.Kind == yaml.ScalarNode {
		s.Guard.Tools = found
		return nil
	}
	s.Guard.Tools = append(s.Guard.Tools, found...)
	if len(s.Guard.Tools) == 0 {
		return caveat("should be one tool's name, and as it stands guards nothing")
	}
	return caveat("should be one tool's name; until it is, these are guarded: " + strings.Join(s.Guard.Tools, ", "))
}

func storeArgs(s *Settings, node *yaml.Node) error {
	mapping, ok := textMap(node)
	s.Guard.Args, s.Guard.ArgsMalformed = mapping, !ok
	if !ok {
		return caveat(`should be lines like "symbol: ticker"; until it is, the guarded tool is blocked`)
	}
	return nil
}

func storeIgnore(s *Settings, node *yaml.Node) error {
	s.Guard.Ignore = words(node)
	return nil
}

func storeServers(s *Settings, node *yaml.Node) error {
	if mapping, ok := textMap(node); ok {
		s.Guard.Servers = mapping
		return nil
	}
	if s.Guard.Servers == nil {
		s.Guard.Servers = map[string]string{}
	}
	for _, server := range names(node) {
		s.Guard.Servers[server] = ""
	}
	return caveat(`should be lines like "server: preset"; until it is, every tool of a server that it names is blocked`)
}

func storePrograms(s *Settings, node *yaml.Node) error {
	isNotText := func(item *yaml.Node) bool { return resolve(item).Tag != "!!str" }
	if node.Tag == "!!str" || node.Kind == yaml.SequenceNode && !slices.ContainsFunc(node.Content, isNotText) {
		s.Guard.Programs = names(node)
		if node.Kind == yaml.SequenceNode && len(s.Guard.Programs) > len(node.Content) {
			return caveat("takes programs, not commands, so each of these is guarded: " +
				strings.Join(s.Guard.Programs, ", "))
		}
		return nil
	}
	s.Guard.Programs = append(s.Guard.Programs, names(node)...)
	if len(s.Guard.Programs) == 0 {
		return caveat("should be a list such as [kraken, okx], and as it stands guards nothing")
	}
	return caveat("should be a list such as [kraken, okx]; until it is, these are guarded: " +
		strings.Join(s.Guard.Programs, ", "))
}

// names finds every word in a value, however it is nested. A number or a
// switch is no name.
func names(node *yaml.Node) []string {
	node = resolve(node)
	if node.Tag == "!!str" {
		return strings.FieldsFunc(node.Value, func(r rune) bool { return strings.ContainsRune(",;:[]{}\"' \t\r\n", r) })
	}
	var all []string
	for _, item := range node.Content {
		// An alias may lead back to the value that holds it.
		if item.Kind != yaml.AliasNode || item.Alias.Kind == yaml.ScalarNode {
			all = append(all, names(item)...)
		}
	}
	return all
}

// textMap reads a map whose values are all text. An empty value is kept as "".
func textMap(node *yaml.Node) (map[string]string, bool) {
	if node.Kind != yaml.MappingNode {
		return nil, false
	}
	mapping := map[string]string{}
	for item := range slices.Chunk(node.Content, 2) {
		key, value := strings.TrimSpace(resolve(item[0]).Value), resolve(item[1])
		switch {
		case isEmpty(value):
			mapping[key] = ""
		case value.Tag == "!!str":
			mapping[key] = strings.TrimSpace(value.Value)
		default:
			return nil, false
		}
	}
	return mapping, true
}
