package guard

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"attest/internal/account"
	"attest/internal/guard/preset"
)

const serverBlocked = "Every tool of the server %.60q is blocked " +
	"until the owner mends the setting intercept_servers: %v."

// DecideBy applies a preset to a call whose tool name has no host prefix.
func DecideBy(p *preset.Preset, call Call) Decision {
	tool := p.Tool(call.Tool)
	decision := decideByTool(p, tool, call)
	// The account's market is not known here, so the decision carries the one for a stocks account too.
	switch other, differs := tool.OnStocks(); {
	case other.Operation != "" && differs:
		decision.onStocks = new(decideByTool(p, other, call))
		if !tool.Pass && tool.Operation == "" && tool.Advice == "" { // The preset has it for stocks alone.
			decision.Market = account.Stocks
		}
	case differs && decision.Market == "": // The account itself refuses a call that names a market.
		decision.onStocks = new(Block("%s", wrongMarket(account.Spot, account.Stocks)))
	}
	return decision
}

func decideByTool(p *preset.Preset, tool preset.Tool, call Call) Decision {
	if tool.Pass {
		return Decision{Pass: true}
	}
	if tool.Operation == "" {
		const usualAdvice = "Use the broker's plain order tool or attest's own tools, " +
			"and do not try another route."
		return Block("This broker is in paper mode, "+
			"and its preset neither simulates this tool nor lists it as a market read. %s",
			cmp.Or(tool.Advice, p.Advice, usualAdvice))
	}
	decision, err := simulate(tool, call)
	if refusal, ok := errors.AsType[preset.Refusal](err); ok {
		decision.Reason = "The call cannot be simulated. " + string(refusal)
	} else if err != nil {
		decision.Reason = "The call cannot be simulated: " + strings.TrimSpace(err.Error()+". "+tool.Advice)
	}
	return decision
}

// loadPreset reads the preset that intercept_servers gives a server.
func loadPreset(name string) (*preset.Preset, error) {
	// A relative path would start from whichever folder the agent is working in.
	if !preset.IsBuiltIn(name) && !filepath.IsAbs(name) && !strings.HasPrefix(name, "~/") {
		return nil, fmt.Errorf("its preset must be one of %s, or a file's full path, not %.60q",
			strings.Join(preset.BuiltIn(), ", "), name)
	}
	return preset.Load(name)
}

// decideForServer strips the host's prefix from a tool's name and applies its server's preset.
func decideForServer(server, presetName string, call Call) Decision {
	p, err := loadPreset(presetName)
	if err != nil {
		return Block(serverBlocked, server, err)
	}
	spelt := hostSpelling(call.Tool)
	rest := spelt[min(len(spelt), len(mcpPrefix+normalize(server)+separator)):]
	var fitting []string
	for _, name := range p.Tools() {
		if hostSpelling(name) == rest {
			fitting = append(fitting, name)
		}
	}
	switch _, cut := stemOf(normalize(spelt)); {
	case cut:
		return Block("The host has shortened this tool's name, so attest cannot tell which tool it is. " +
			"The owner can give the server a shorter name.")
	case len(fitting) > 1:
		return Block("The host spells the tools %s alike, so attest cannot tell which this is.",
			strings.Join(fitting, " and "))
	case len(fitting) == 1:
		rest = fitting[0]
	}
	return DecideBy(p, Call{Tool: rest, Arguments: call.Arguments})
}
