// Package api is the contract between the doors and the service: each operation's
// name, who may call it, its arguments and its result. Every door (the command
// line, MCP, the plugins) is driven from this table and decides nothing itself.
package api

import "attest/internal/account"

// An Operation is one thing that attest can be asked to do.
type Operation struct {
	Name string
	// Description is what a model reads. Some hosts show only its first 60 characters.
	Description string
	Params      []Param
	// PerpsOnly are more Params on a perps account. Any other account refuses them.
	PerpsOnly []Param
	// Unlisted are arguments that it takes, but that no schema offers.
	Unlisted []Param
	// Role is the least that a caller must be.
	Role Role
	// Tool is set for the operations that are offered to a model.
	Tool bool
	// Writes is set if the purpose of the operation is to change the account.
	Writes bool
	// NeedsAgentClock is set for a tool that is of use only on a replay whose clock the agent moves.
	NeedsAgentClock bool
	// IDArgument names the argument that makes the operation safe to send again, if it has one.
	IDArgument string

	// invalid is the code for bad arguments, if it is not account.InvalidArgument.
	invalid account.Code
}

// A Param is one argument of an operation.
type Param struct {
	Name        string
	Type        Type
	Required    bool
	Description string
	Choices     []string

	// moreChoices are those that only one market has.
	moreChoices map[account.Market][]string
	// aliases are other names that models give it.
	aliases []string
	// orElse names the arguments that will do in place of a required one.
	orElse []string
	// isList is set for text with commas, which may also come as a JSON list.
	isList bool
}

// A Type is the kind of value that an argument takes.
type Type string

// An Amount is a JSON number or a string. The other types are JSON Schema's.
const (
	Text    Type = "string"
	Flag    Type = "boolean"
	Integer Type = "integer"
	Amount  Type = "amount"
)

// ParamNames lists the names of the operation's arguments.
func (op Operation) ParamNames() (names []string) {
	for _, param := range op.Params {
		names = append(names, param.Name)
	}
	return names
}
