package guard

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/shell"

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

// A command that comes as a list is judged as a line with exactly those words.
func FuzzCommandAsAList(f *testing.F) {
	f.Add(`["bash", "-lc", "kraken order buy 'it'\\''s' $X", ""]`)
	f.Fuzz(func(t *testing.T, list string) {
		var words []string
		if json.Unmarshal([]byte(list), &words) != nil || strings.ContainsAny(strings.Join(words, ""), "\x00\r") {
			return // The shell's parser drops those two characters.
		}
		line := asLine(json.RawMessage(list))
		read, err := shell.Fields(line, func(string) string { return "" })
		if err == nil && !slices.Equal(read, words) {
			t.Errorf("%q is judged as %q", words, read)
		}
	})
}
