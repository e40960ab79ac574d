package proxy

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/door/mcpserver"
)

// ownPrefix keeps attest's tools apart from the broker's.
const ownPrefix = "attest_"

// instructions leaves out those of a broker that is slow to start.
func (p Proxy) instructions(ctx context.Context, broker *broker) string {
	own := api.InstructionsOn(api.MarketOf(ctx, p.Caller, p.Who))
	ctx, cancel := within(ctx, p.waits.greeting)
	defer cancel()
	var ofBroker string
	if broker.ready(ctx) == nil {
		ofBroker = broker.instructions
	}
	const paperMode = " This broker is in paper mode: no order reaches it, and any balance is attest's."
	return strings.TrimSpace(withOwnNames(own) + paperMode + "\n\n" + ofBroker)
}

// withOwnNames spells attest's tools in a text as the proxy lists them.
func withOwnNames(text string) string {
	for _, op := range api.Tools() {
		text = strings.ReplaceAll(text, op.Name, ownPrefix+op.Name)
	}
	return text
}

func ownTool(op api.Operation) *mcp.Tool {
	tool := mcpserver.Tool(op)
	tool.Name, tool.Description = ownPrefix+op.Name, withOwnNames(op.Description)
	return tool
}

// listTools returns attest's own tools, and those of the broker's that the preset allows on this account.
func (p Proxy) listTools(ctx context.Context, offered []json.RawMessage) []*mcp.Tool {
	var tools []*mcp.Tool
	own, market := api.Offered(ctx, p.Caller, p.Who)
	for _, op := range own {
		tools = append(tools, ownTool(op))
	}
	taken := map[string]bool{}
	for _, name := range api.NamesOfTools() {
		taken[ownPrefix+name] = true
	}
	for _, text := range offered {
		if tool := p.present(text, market); tool != nil && !taken[tool.Name] {
			tools, taken[tool.Name] = append(tools, tool), true
		}
	}
	return tools
}

// present describes a broker's tool to the host. It is nil for one that is blocked on an account of this market.
func (p Proxy) present(text json.RawMessage, market account.Market) *mcp.Tool {
	var offered struct {
		Name, Title, Description  string
		Annotations               *mcp.ToolAnnotations
		InputSchema, OutputSchema schema
	}
	// A field of the wrong type is left empty, and a tool without a name is in no preset.
	_ = json.Unmarshal(text, &offered)
	tool := &mcp.Tool{
		Name:        offered.Name,
		Title:       offered.Title,
		Description: offered.Description,
		InputSchema: objectSchema(offered.InputSchema),
	}
	listed := p.Preset.Tool(offered.Name).On(market)
	op, answered := api.Lookup(listed.Operation)
	switch {
	case !listed.Serves(market):
		return nil
	case answered:
		tool.Annotations = mcpserver.Tool(op).Annotations
		const notice = "[Paper mode: attest answers this from its paper account, and nothing reaches the broker.] "
		tool.Description = notice + tool.Description
	case listed.Pass:
		tool.Annotations = offered.Annotations
		if string(offered.OutputSchema["type"]) == objectType {
			tool.OutputSchema = offered.OutputSchema
		}
	default:
		return nil
	}
	return tool
}

// A schema is a JSON Schema whose numbers keep their digits.
type schema map[string]json.RawMessage

const objectType = `"object"`

// objectSchema makes a schema say that it describes an object. A host may refuse
// the whole list for one that does not.
func objectSchema(s schema) schema {
	if s == nil {
		s = schema{}
	}
	s["type"] = json.RawMessage(objectType)
	return s
}
