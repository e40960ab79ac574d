// Package ops defines each operation once: its name, who may call it, its
// arguments and its result. Every door (the command line, MCP, the plugins) is
// driven from this table and decides nothing itself.
package ops

import (
	"context"
	"slices"
	"sync"

	"attest/internal/account"
)

// An Operation is one thing that attest can be asked to do.
type Operation struct {
	Name string
	// Description is what a model reads. Some hosts show only its first 60 characters.
	Description string
	Params      []Param
	// Role is the least that a caller must be.
	Role Role
	// Tool is set for the operations that are offered to a model.
	Tool bool
	// Writes is set if the purpose of the operation is to change the account.
	Writes bool

	run func(context.Context, *call) (Result, error)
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

// Instructions tells a model how to behave with attest's tools.
const Instructions = "attest keeps a paper trading account: spot crypto against USDT, live prices, no real money. " +
	"Its ledger is the only source of the account's figures. Call get_portfolio or get_pnl before you state a balance, " +
	"a holding or a profit; never estimate one or carry one over from earlier. Trade with paper_order, and report a trade " +
	`only if its status is "filled". If an order is rejected, pass on the reason and do not work around the owner's limits.`

// Table lists every operation.
func Table() []Operation {
	tableOnce.Do(func() { table = operations() })
	return table
}

// A sync.OnceValue here would be an initialization cycle: list_tools reads the table.
var (
	tableOnce sync.Once
	table     []Operation
)

func operations() []Operation {
	return slices.Concat([]Operation{
		paperOrder(), getQuote(), getPortfolio(), getPnL(), getOrders(), cancelOrder(), getCandles(), advanceTime(),
		checkClaims(), listTools(),
		forceCancel(), advance(), resume(), reset(), writeOff(), createAccount(), listAccounts(),
	}, journalOperations(), reportOperations(), tokenOperations())
}

// Lookup finds an operation by name.
func Lookup(name string) (Operation, bool) {
	i := slices.IndexFunc(Table(), func(op Operation) bool { return op.Name == name })
	if i < 0 {
		return Operation{}, false
	}
	return Table()[i], true
}

// A Schema is the JSON Schema of an operation's arguments. It is flat, with one
// type to a property, because several hosts refuse anything richer.
type Schema struct {
	Type       string              `json:"type"`
	Properties map[string]Property `json:"properties"`
	Required   []string            `json:"required,omitempty"`
}

// A Property is one argument in a Schema.
type Property struct {
	Type        Type     `json:"type,omitempty"`
	Description string   `json:"description"`
	Enum        []string `json:"enum,omitempty"`
}

// Schema describes the arguments, declaring amounts as the given type. Text
// keeps every digit in most hosts, and the empty type leaves amounts untyped.
func (op Operation) Schema(amounts Type) Schema {
	schema := Schema{Type: "object", Properties: map[string]Property{}}
	for _, param := range op.Params {
		if param.Type == Amount {
			param.Type = amounts
		}
		schema.Properties[param.Name] = Property{param.Type, param.Description, param.Choices}
		if param.Required {
			schema.Required = append(schema.Required, param.Name)
		}
	}
	return schema
}
