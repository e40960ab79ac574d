package api

import (
	"cmp"
	"slices"

	"attest/internal/account"
)

// Every market has a spot account's tools. This file puts them in the words of another.

// InstructionsOn returns the Instructions for an account of some market.
func InstructionsOn(m account.Market) string {
	switch m {
	case account.Perps:
		return perpsInstructions
	case account.Stocks:
		return stocksInstructions
	}
	return Instructions
}

// ToolsOn is Tools as an account of some market offers them.
func ToolsOn(m account.Market) []Operation {
	tools := Tools()
	for i, tool := range tools {
		tools[i] = tool.On(m)
	}
	return tools
}

// On returns the operation as an account of some market offers it.
func (op Operation) On(m account.Market) Operation {
	var wording rewording
	switch m {
	case account.Perps:
		wording = perpsWording()[op.Name]
		op.Params, op.PerpsOnly = slices.Concat(op.Params, op.PerpsOnly), nil
	case account.Stocks:
		wording, op.Params = stocksWording()[op.Name], slices.Clone(op.Params)
	default:
		return op
	}
	op.Description = cmp.Or(wording.description, op.Description)
	for i, param := range op.Params {
		op.Params[i].Description = cmp.Or(wording.params[param.Name], param.Description)
		op.Params[i].Choices = slices.Concat(param.Choices, param.moreChoices[m])
	}
	return op
}

// A rewording replaces the description of a tool, and those of some of its arguments.
type rewording struct {
	description string
	params      map[string]string
}
