package main

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"attest/internal/api"
	"attest/internal/settings"
	"attest/internal/version"
)

type manifest struct {
	Name           string            `yaml:"name"`
	Version        yaml.Node         `yaml:"version"`
	Description    string            `yaml:"description"`
	License        string            `yaml:"license"`
	RequiresHermes string            `yaml:"requires_hermes"`
	Tools          []string          `yaml:"provides_tools"`
	Hooks          []string          `yaml:"provides_hooks"`
	Middleware     []string          `yaml:"provides_middleware"`
	Options        map[string]option `yaml:"config_schema"`
}

type option struct {
	Type        string `yaml:"type"`
	Default     any    `yaml:"default,omitempty"`
	Description string `yaml:"description"`
}

func newManifest() manifest {
	m := manifest{
		Name:    "attest",
		Version: yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: version.Number},
		Description: "A paper trading account whose numbers the agent cannot make up. " +
			"Runs the attest binary once per call; that binary reads public prices from crypto exchanges and, " +
			"if given a key, stock prices from Alpaca.",
		License:        "MIT",
		RequiresHermes: ">=0.23.0",
		Tools:          append(api.NamesOfTools(), "demo_broker_order"),
		Hooks:          []string{"pre_tool_call", "subagent_start", "transform_llm_output"},
		Middleware:     []string{"tool_execution"},
		Options: map[string]option{
			"binary":  {Type: "str", Description: "Path of the attest binary; when set, no other is tried"},
			"account": {Type: "str", Default: "default", Description: "The account that the agent trades"},
		},
	}
	for _, setting := range settings.Table() {
		m.Options[setting.Key] = optionFor(setting)
	}
	return m
}

// defaultsByMarket are the settings whose default differs for stocks. The manifest gives them none,
// since a form that saved it would make it the owner's choice for every market.
var defaultsByMarket = []string{"fee_bps", "max_quote_age_seconds"}

func optionFor(setting settings.Setting) option {
	types := map[settings.Kind]string{
		settings.Number: "number",
		settings.Text:   "str",
		settings.Switch: "bool",
		settings.List:   "list",
		settings.Map:    "dict",
	}
	o := option{Type: types[setting.Kind], Description: setting.Meaning + " (" + setting.Range + ")"}
	switch {
	case setting.Default == "":
	case slices.Contains(defaultsByMarket, setting.Key):
		o.Description += "; for crypto the default is " + setting.Default
	case setting.Kind == settings.List:
		o.Default = strings.Split(setting.Default, ", ")
	case setting.Kind == settings.Text:
		o.Default = setting.Default
	default:
		o.Default = &yaml.Node{Kind: yaml.ScalarNode, Value: setting.Default}
	}
	return o
}
