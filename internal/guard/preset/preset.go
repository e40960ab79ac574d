// Package preset describes a broker's MCP server: which tools may run, and how
// attest answers for others. A tool that a preset does not list is blocked.
package preset

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"attest/internal/home"
)

const maxFileBytes = 256 << 10

//go:embed builtin/*.yaml
var builtIn embed.FS

// A Preset is a checked preset file.
type Preset struct {
	// Name is the built-in name or the path that it was loaded by.
	Name string
	// Advice tells the model what to do instead of a blocked tool that has no advice of its own.
	Advice string

	tools map[string]Tool
}

// A Tool is what a preset says of one tool. The zero value is a blocked tool.
type Tool struct {
	// Pass lets the real tool run.
	Pass bool
	// Operation answers in its place.
	Operation string
	// Advice tells the model what to do instead, whenever a call is blocked.
	Advice string

	rule rule
	// onStocks is what the file says of the tool under answer_on_stocks.
	onStocks *Tool
	// isForStocks is set in such a tool.
	isForStocks bool
	// verbatim leaves values as they were sent. A preset file's rules compare them, and so read them as text.
	verbatim bool
}

// Tool returns what the preset says of the tool with exactly that name.
func (p *Preset) Tool(name string) Tool { return p.tools[name] }

// Tools names the tools that the preset lists, in order.
func (p *Preset) Tools() []string { return slices.Sorted(maps.Keys(p.tools)) }

// BuiltIn names the presets that come with attest.
func BuiltIn() (names []string) {
	files, _ := builtIn.ReadDir("builtin") // The folder is embedded.
	for _, file := range files {
		names = append(names, strings.TrimSuffix(file.Name(), ".yaml"))
	}
	return names
}

// IsBuiltIn tells the name of a built-in preset, in any letter case, from a path.
func IsBuiltIn(name string) bool { return slices.Contains(BuiltIn(), strings.ToLower(name)) }

// Load returns the built-in preset of that name, or else the one at that path once any save has ended.
func Load(name string) (*Preset, error) {
	text, err := read(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no preset %.200q; give one of %s, or the path of a YAML file",
			name, strings.Join(BuiltIn(), ", "))
	}
	var p *Preset
	if err == nil {
		p, err = parse(text)
	}
	// A file that allows nothing has probably been cut short. A built-in preset cannot have been.
	if err == nil && p.blocksEverything() && !IsBuiltIn(name) {
		err = errors.New("it lists no tool under pass or answer; to stop every tool, use the built-in preset block")
	}
	if err != nil {
		return nil, fmt.Errorf("the preset %.200q cannot be used: %w", name, err)
	}
	p.Name = name
	return p, nil
}

func (p *Preset) blocksEverything() bool {
	for _, tool := range p.tools {
		if tool.Pass || tool.Operation != "" || tool.onStocks != nil {
			return false
		}
	}
	return true
}

func read(name string) ([]byte, error) {
	if IsBuiltIn(name) {
		return builtIn.ReadFile("builtin/" + strings.ToLower(name) + ".yaml")
	}
	path, err := home.ExpandTilde(name)
	if err != nil {
		return nil, err
	}
	file := home.SavedFile{Path: path, MaxBytes: maxFileBytes}
	text, err := file.Read()
	if errors.Is(err, home.ErrTooLarge) {
		return nil, errors.New("it is larger than the limit of 256 KiB")
	}
	return text, err
}
