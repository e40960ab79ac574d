package guard

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"

	"attest/internal/api"
	"attest/internal/settings"
)

func configure(lines ...string) *settings.Settings {
	return settings.Parse([]byte(strings.Join(lines, "\n")), "default")
}

func TestNames(t *testing.T) {
	text, err := os.ReadFile("testdata/names.json")
	var cases []struct {
		Settings      json.RawMessage
		Guarded, Free []string
	}
	if err := errors.Join(err, json.Unmarshal(text, &cases)); err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		config := configure(string(c.Settings))
		for _, tool := range c.Guarded {
			if Decide(config, Call{Tool: tool}).Pass {
				t.Errorf("%s passes with %s", tool, c.Settings)
			}
		}
		for _, tool := range c.Free {
			if !Decide(config, Call{Tool: tool}).Pass {
				t.Errorf("%s is guarded with %s", tool, c.Settings)
			}
		}
	}
}

func TestMapping(t *testing.T) {
	for _, c := range []struct{ name, settings, sent, order, blocked string }{
		{
			name:  "own names keep their digits",
			sent:  `{"symbol": "BTC", "quantity": 0.10000000000000000001}`,
			order: `{"quantity":0.10000000000000000001,"symbol":"BTC"}`,
		},
		{
			name:     "a path reaches inside",
			settings: "intercept_args: {symbol: order.pair.base}",
			sent:     `{"order": {"pair": {"base": "BTC"}}}`,
			order:    `{"symbol":"BTC"}`,
		},
		{
			name:     "a name with a dot",
			settings: "intercept_args: {symbol: a.b}",
			sent:     `{"a.b": "BTC"}`,
			order:    `{"symbol":"BTC"}`,
		},
		{
			name:     "a mapped name is not read as itself",
			settings: "intercept_args: {notional: quantity}",
			sent:     `{"quantity": 5}`,
			order:    `{"notional":5}`,
		},
		{
			name:     "an ignored name is not read as itself",
			settings: "intercept_ignore: note, tag",
			sent:     `{"note": "x", "tag": {"a": 1}}`,
			order:    `{}`,
		},
		{
			name:     "mapping wins over ignoring",
			settings: "intercept_args: {side: o.way}\nintercept_ignore: [o, o.way]",
			sent:     `{"o": {"way": "buy", "x": 1}}`,
			order:    `{"side":"buy"}`,
		},
		{
			name:     "one path with two meanings",
			settings: "intercept_args: {note: ref, client_order_id: ref}",
			sent:     `{"ref": "a"}`,
			order:    `{"client_order_id":"a","note":"a"}`,
		},
		{
			name:     "a type and a trail that are mapped",
			settings: "intercept_args: {type: kind, trail_pct: trail_pct}",
			sent:     `{"kind": "market", "trail_pct": 5}`,
			order:    `{"trail_pct":5,"type":"market"}`,
		},
		{name: "a type that is not mapped", sent: `{"type": "market"}`, blocked: `"type" is neither mapped`},
		{name: "a trail that is not mapped", sent: `{"trail_pct": 5}`, blocked: `"trail_pct" is neither mapped`},
		{name: "another spelling", sent: `{"qty": 5}`, blocked: `"qty" is neither mapped`},
		{name: "absent values", sent: `{"stop": null, "tag": ""}`, order: `{}`},
		{
			name:    "a stray argument",
			sent:    `{"margin": 10}`,
			blocked: `"margin" is neither mapped in the setting intercept_args nor listed in intercept_ignore`,
		},
		{
			name:     "a stray argument inside",
			settings: "intercept_args: {symbol: o.ticker}",
			sent:     `{"o": {"ticker": "BTC", "stop": 1}}`,
			blocked:  `"o.stop"`,
		},
		{
			name:     "attest's name beside the mapped one",
			settings: "intercept_args: {symbol: ticker}",
			sent:     `{"ticker": "BTC", "symbol": "ETH"}`,
			blocked:  `"symbol"`,
		},
		{
			name:     "a list of orders",
			settings: "intercept_args: {symbol: o.ticker}",
			sent:     `{"o": [{"ticker": "BTC"}]}`,
			blocked:  `"o"`,
		},
		{
			name:     "one value in two places",
			settings: "intercept_args: {symbol: a.b}",
			sent:     `{"a.b": "BTC", "a": {"b": "ETH"}}`,
			blocked:  "twice",
		},
		{
			name:     "a map the wrong way round",
			settings: "intercept_args: {ticker: symbol}",
			sent:     `{"ticker": "BTC"}`,
			blocked:  "attest's name first",
		},
		{
			name:     "a malformed map",
			settings: "intercept_args: [notional, quantity]",
			sent:     `{"quantity": 500}`,
			blocked:  "intercept_args is malformed",
		},
		{name: "zero is a value", sent: `{"margin": 0}`, blocked: `"margin"`},
		{name: "an argument for presets", sent: `{"close_position": true}`, blocked: `"close_position"`},
		{name: "false is a value", sent: `{"spot": false}`, blocked: `"spot"`},
		{
			name:     "a name that begins like an ignored one",
			settings: "intercept_ignore: stop",
			sent:     `{"stop_at": 5}`,
			blocked:  `"stop_at"`,
		},
		{name: "a path below a mapped name", sent: `{"side.margin": true}`, blocked: `"side.margin"`},
		{
			name:     "an object that begins like a mapped one",
			settings: "intercept_args: {symbol: order.ticker}",
			sent:     `{"ord": {}}`,
			blocked:  `"ord"`,
		},
		{
			name:     "a mapped object is taken whole",
			settings: "intercept_args: {note: o}\nintercept_ignore: o.x",
			sent:     `{"o": {"x":1}}`,
			order:    `{"note":{"x":1}}`,
		},
		{name: "too large", sent: "{}" + strings.Repeat(" ", api.MaxArgumentBytes-1), blocked: "8 MiB"},
		{name: "no object", sent: `null`, blocked: "JSON object"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := Decide(configure("intercept_tool: send", c.settings), Call{"send", json.RawMessage(c.sent)})
			if got.Pass || string(got.Arguments) != c.order || !strings.Contains(got.Reason, c.blocked) {
				t.Errorf("got %s, reason %q, pass %v", got.Arguments, got.Reason, got.Pass)
			}
		})
	}
}

func TestMalformedSettingsGuardAndWarn(t *testing.T) {
	for _, text := range []string{
		"intercept_tool: send\npaper_mode: 0",
		"intercept_tool: send\npaper_mode: [false]",
		"intercept_tool: &loop [send, *loop]",
		"intercept_tool: send\naccounts: {default: {intercept_tool: 7}}",
		"intercept_tool: send\npaper_mode: false\naccounts: {default: {paper_mode: perhaps}}",
		"intercept_servers: [broker]",
		"intercept_tool: send\npaper_mode: off",
		"intercept_tool: [send]",
		"intercept_ignore: &name send\nintercept_tool: [*name]",
		"intercept_tool: send\nintercept_args: {notional: [quantity]}",
		"intercept_servers: {broker: okx}\naccounts: {default: {intercept_servers: other}}",
	} {
		config := configure(text)
		if Decide(config, Call{Tool: "mcp__broker__send"}).Pass || len(config.Warnings) != 1 {
			t.Errorf("%q lets the tool pass, or warns %q", text, config.Warnings)
		}
	}
}

type canned struct {
	answer string
	err    error
}

func (c canned) Call(context.Context, api.Request) (json.RawMessage, error) {
	return json.RawMessage(c.answer), c.err
}

func TestEnforceBlocksWhatItCannotAnswer(t *testing.T) {
	for _, caller := range []canned{
		{err: errors.New("the ledger is locked")},
		{answer: "null"},
		{answer: "{}"},
		{answer: "<html>"},
		{},
	} {
		answer := Enforce(t.Context(), caller, api.Request{}, `se"nd`, Decision{Operation: "paper_order"})
		var got struct{ Label, Code string }
		err := json.Unmarshal(answer.JSON, &got)
		if err != nil || got.Code != "blocked" || !strings.HasSuffix(got.Label, `nothing was sent to se"nd`) {
			t.Errorf("%+v gives %s", caller, answer.JSON)
		}
	}
}

func TestARefusalNamesTheToolsOwnIDArgument(t *testing.T) {
	config := configure(
		"intercept_tool: send",
		"intercept_args: {client_order_id: ref}",
		"intercept_servers: {okx: okx}",
	)
	const order = `{"instId": "BTC-USDT", "tdMode": "cash", "side": "buy", "ordType": "market", "sz": "5"}`
	for id, call := range map[string]Call{
		"ref":     {"send", []byte("{}")},
		"clOrdId": {"mcp__okx__spot_place_order", []byte(order)},
	} {
		for summary, want := range map[string]bool{"Send a fresh client_order_id.": true, "Bought.": false} {
			caller := canned{answer: `{"summary": "` + summary + `"}`}
			answer := Enforce(t.Context(), caller, api.Request{}, call.Tool, Decide(config, call))
			if strings.Contains(string(answer.JSON), "This tool takes client_order_id as "+id+".") != want {
				t.Errorf("%s gives %s", call.Tool, answer.JSON)
			}
		}
	}
}

func TestWithPaperModeOffGuardedToolsRun(t *testing.T) {
	config := configure("paper_mode: false", "intercept_tool: send", "intercept_servers: {b: okx}")
	for _, tool := range []string{"send", "mcp__b__spot_place_order"} {
		if got := Decide(config, Call{Tool: tool}); !got.Pass {
			t.Errorf("%s gives %+v", tool, got)
		}
	}
}

func TestBrokenSettingsBlockEveryCall(t *testing.T) {
	got := Decide(configure("intercept_tool: [send"), Call{Tool: "send"})
	if got.Pass || !strings.Contains(got.Reason, "config.yaml cannot be read") {
		t.Errorf("got %+v", got)
	}
}

func TestABlockedCallNeverReachesTheLedger(t *testing.T) {
	caller := canned{answer: `{"summary": "Bought."}`}
	answer := Enforce(t.Context(), caller, api.Request{}, "send", Block("No leverage."))
	if answer.Status != "rejected" || !strings.Contains(answer.Summary, "No leverage.") {
		t.Errorf("got %s", answer.JSON)
	}
}

func TestWarnings(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{"intercept_tool: send\nintercept_args: {symbol: ticker}\nintercept_servers: {a: okx}", ""},
		{"intercept_servers: {a: okex}\npaper_mode: false", ""},
		{"intercept_tool: send\nintercept_args: {ticker: symbol}", "attest's name first"},
		{"intercept_servers: {a: okex}", `not "okex"`},
		{"intercept_servers: {a: }", "its preset must be one of"},
	} {
		got := strings.Join(Warnings(configure(c.text).Guard), "\n")
		if !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%q warns %q, want %q", c.text, got, c.want)
		}
	}
}
