// Command generate writes the files of the Hermes plugin that follow attest's
// tables: the manifest, and the contract that the shim reads.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"log"
	"os"
	"path/filepath"

	"go.yaml.in/yaml/v3"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/door/hermes"
	"attest/internal/door/slash"
	"attest/internal/guard"
	"attest/internal/guard/command"
	"attest/internal/settings"
	"attest/internal/version"
)

func main() {
	generated, err := files()
	for name, text := range generated {
		path := filepath.Join("..", "..", "..", "integrations", "hermes", name)
		err = errors.Join(err, os.WriteFile(path, text, 0o644))
	}
	if err != nil {
		log.Fatal(err)
	}
}

func files() (map[string][]byte, error) {
	manifestText := bytes.NewBufferString("# Written by `go generate ./...`. Do not edit.\n")
	yamlEncoder := yaml.NewEncoder(manifestText)
	yamlEncoder.SetIndent(2)

	var contractText bytes.Buffer
	jsonEncoder := json.NewEncoder(&contractText)
	jsonEncoder.SetEscapeHTML(false)
	jsonEncoder.SetIndent("", "  ")

	err := errors.Join(yamlEncoder.Encode(newManifest()), yamlEncoder.Close(), jsonEncoder.Encode(newContract()))
	if err != nil {
		return nil, err
	}
	return map[string][]byte{"plugin.yaml": manifestText.Bytes(), "contract.json": contractText.Bytes()}, nil
}

type contract struct {
	Comment        string              `json:"comment"`
	Protocol       int                 `json:"protocol"`
	Release        string              `json:"release"`
	CommandHint    string              `json:"command_hint"`
	Settings       []string            `json:"settings"`
	ShellArguments map[string][]string `json:"shell_arguments"`
	ProgramNames   [][]string          `json:"program_names"`
	Offers         map[string]offer    `json:"offers"`
}

// An offer is what a model is given on an account of one market.
type offer struct {
	Instructions string `json:"instructions"`
	Tools        []tool `json:"tools"`
}

type tool struct {
	Name        string     `json:"name"`
	Description string     `json:"description"`
	Parameters  api.Schema `json:"parameters"`
}

func newContract() contract {
	c := contract{
		Comment:        "Written by `go generate ./...`. Do not edit.",
		Protocol:       hermes.Protocol,
		Release:        version.Number,
		Offers:         map[string]offer{},
		CommandHint:    slash.Hint(),
		ShellArguments: guard.ShellArguments(),
	}
	for _, program := range command.Known() {
		c.ProgramNames = append(c.ProgramNames, command.Names(program))
	}
	for _, setting := range settings.Table() {
		c.Settings = append(c.Settings, setting.Key)
	}
	for _, market := range account.MarketNames() {
		c.Offers[market] = newOffer(account.Market(market))
	}
	return c
}

func newOffer(market account.Market) offer {
	o := offer{Instructions: api.InstructionsOn(market)}
	for _, op := range api.ToolsOn(market) {
		// Amounts stay untyped: Hermes would turn a number's text into a float, and refuse a number for a string.
		o.Tools = append(o.Tools, tool{op.Name, op.Description, op.Schema(api.Property{})})
	}
	return o
}
