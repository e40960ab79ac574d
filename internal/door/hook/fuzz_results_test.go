package hook

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"attest/internal/session"
)

// Whatever a transcript holds before the last prompt is not laid at this turn's door, and the last message is kept.
func FuzzTranscript(f *testing.F) {
	f.Add(`{"type":"assistant","message":{"content":[{"type":"text","text":"Cash: $5"}]}}`, false)
	f.Add(`{"type":"response_item","payload":{"role":"assistant","content":[{"text":"Hm"}]}}`+"\n"+
		`{"type":"user","isMeta":true,"message":{"content":"again"}}`+"\n"+`{"type":"gemini","content":"Done"}`, true)
	f.Add(`{"type":"user","content":[{"functionResponse":{}}]}`+"\n"+`{"type":"assist`, false)
	const prompt = "\n" + `{"type":"user","message":{"content":"Go on"}}` + "\n"
	const last = "\n" + `{"type":"assistant","message":{"content":"The end"}}`
	f.Fuzz(func(t *testing.T, lines string, isRetry bool) {
		if said := saidInTurn([]byte(lines+prompt+last), isRetry); !slices.Equal(said, []string{"The end"}) {
			t.Errorf("an earlier turn adds to this one: %q", said)
		}
		said := saidInTurn([]byte(prompt+lines+last), isRetry)
		if slices.Index(said, "The end") != len(said)-1 || slices.Contains(said, "") {
			t.Errorf("the turn's messages are %q", said)
		}
	})
}

// What is noted of any tool's result can be read back by the claim check.
func FuzzToolResult(f *testing.F) {
	const filled = `{"summary":"","warnings":[],"status":"filled","order_id":"7","symbol":"BTCUSDT","side":"buy",` +
		`"cash":"9.5","sells":null,"positions":[{"mark":"5"}]}`
	quoted, _ := json.Marshal(filled)
	f.Add("mcp__attest__paper_order", filled)
	f.Add("mcp_attest_get_pnl", `[{"type":"text","text":`+string(quoted)+`}]`)
	f.Add("mcp__b__place", `{"summary":"","warnings":[],"code":"kill_switch","attempted":{"symbol":"A","side":"buy"}}`)
	f.Fuzz(func(t *testing.T, tool, response string) {
		call := toolCall{Tool: tool, Response: json.RawMessage(response)}
		if call.reachedAttest() && !strings.Contains(strings.ToLower(tool), "mcp") {
			t.Errorf("%q is taken for a tool of attest's", tool)
		}
		noted := line(call.seen())
		if seen, err := session.ParseSeen(noted); err != nil || string(line(seen)) != string(noted) {
			t.Errorf("%s is read back as %+v (%v)", noted, seen, err)
		}
	})
}
