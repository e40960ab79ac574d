package guard

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"attest/internal/guard/preset"
	"attest/internal/settings"
)

func FuzzMapping(f *testing.F) {
	f.Add("order.ticker", "amount", "tag",
		`{"order": {"ticker": "BTC"}, "side": "buy", "amount": 1e-3, "tag": {"a": 1}}`)
	f.Add("a.b", "a.b", "a", `{"a.b": "BTC", "a": {"b": "ETH", "c": null}}`)
	f.Add("", "notional", "", `{"symbol": "BTC", "notional": "5", "leverage": 10}`)
	f.Add("o", "o.size", "", `[{"o": ""}]`)

	f.Fuzz(func(t *testing.T, symbol, quantity, ignored, arguments string) {
		config := &settings.Settings{Guard: settings.Guard{
			PaperMode: true, Tools: []string{"send"},
			Args: map[string]string{"symbol": symbol, "quantity": quantity}, Ignore: []string{ignored},
		}}
		decision := Decide(config, Call{"send", json.RawMessage(arguments)})
		var order map[string]json.RawMessage
		simulated := json.Unmarshal(decision.Arguments, &order) == nil
		if decision.Pass || simulated != (decision.Operation == preset.Order) || simulated == (decision.Reason != "") {
			t.Fatalf("a guarded call must be simulated, or blocked with a reason: %+v", decision)
		}
		for name, value := range order {
			if !slices.Contains(preset.ArgumentsOf(preset.Order), name) {
				t.Errorf("%s is not one of attest's arguments", name)
			}
			// Text may be escaped otherwise than it was sent, but a number keeps its digits.
			isNumber := strings.ContainsAny(string(value[:1]), "-0123456789")
			if isNumber && !strings.Contains(arguments, string(value)) {
				t.Errorf("%s is %s, which was not sent", name, value)
			}
		}
	})
}
