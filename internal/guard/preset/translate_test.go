package preset

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestEachKindOfRule(t *testing.T) {
	nested := func(depth int) string { return strings.Repeat(`{"a": `, depth) + "1" + strings.Repeat("}", depth) }
	for _, c := range []struct{ rule, sent, want string }{
		{"ignore: [tag]", `{"tag": {"a": 1}}`, "; "},
		{"ignore: [tag]", `{"tagged": 1}`, `blocked: the argument "tagged"`},
		{"take: {symbol: s}, match: {s: btc}", `{"s": "BTC"}`, "symbol=BTC; "},
		{"take: {symbol: s}, match: {s: btc}", `{"s": "WBTC"}`, `blocked: s "WBTC" does not have the form`},
		{"take: {symbol: s}, match: {s: btc}", `{}`, "; "},
		{"switch: {kind: {any: {}}}", `{}`, "blocked: kind is required"},
		{"take: {side: w}, switch: {w: {long: {set: {side: buy}, switch: {w: {any: {take: {note: w}}}}}}}",
			`{"w": "long"}`, "note=long side=buy; "},
		{"take_percent: {stop_loss: s}", `{"s": 5}`, "stop_loss=5%; "},
		{"take_percent: {stop_loss: s}", `{"s": "5%"}`, "stop_loss=5%; "},
		{"take: {order_group: g, type: t}", `{"g": 7, "t": "market"}`, "order_group=7 type=market; "},
		{"switch: {a: {x: {explain: One.}, y: {explain: Two.}}}", `{"a": "y"}`, "; Two."},
		{"take: {symbol: s}", `{"s": ["BTC", "ETH"]}`, `blocked: the argument "s.0"`},
		{"ignore: [a]", `["BTC"]`, "blocked: the arguments must be a JSON object"},
		{"ignore: [a]", nested(maxDepth + 1), "; "},
		{"ignore: [a]", nested(maxDepth + 2), "blocked: the arguments are nested more than 8 deep"},
	} {
		p, err := loadText(t, "answer: {send: {operation: paper_order, "+c.rule+"}}")
		if err != nil {
			t.Fatal(err)
		}
		if got := spell(p.Tool("send").Translate(json.RawMessage(c.sent))); !strings.HasPrefix(got, c.want) {
			t.Errorf("%s with %s\n got %s\nwant %s", c.sent, c.rule, got, c.want)
		}
	}
}
