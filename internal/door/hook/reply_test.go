package hook_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"attest/internal/diagnose/sandbox"
	"attest/internal/door/hook"
)

// transcript writes lines as a host does. A line that begins with "> " is a prompt, "+ " is text that the host
// adds under the user's name, "=" is a tool's result, and any other is the model's.
func transcript(t *testing.T, hostName string, lines ...string) string {
	var text strings.Builder
	for _, line := range lines {
		words, role := strings.TrimLeft(line, ">+ "), "assistant"
		if strings.ContainsAny(line[:1], ">+=") {
			role = "user"
		}
		var record any
		switch parts := []object{{"type": "text", "text": words}}; {
		case hostName == "claude" && line == "=":
			record = object{
				"type":    role,
				"message": object{"content": []object{{"type": "tool_result", "content": "7"}}},
			}
		case hostName == "claude" && role == "user":
			record = object{"type": role, "isMeta": line[0] == '+', "message": object{"role": role, "content": words}}
		case hostName == "claude":
			record = object{"type": role, "message": object{"role": role, "content": parts}}
		case hostName == "codex" && line == "=":
			record = object{"type": "response_item", "payload": object{"type": "custom_tool_call_output"}}
		case hostName == "codex":
			record = object{
				"type":    "response_item",
				"payload": object{"type": "message", "role": role, "content": parts},
			}
		case line == "=":
			record = object{"type": role, "content": []object{{"functionResponse": object{"name": "x"}}}}
		case role == "user":
			record = object{"type": role, "content": []object{{"text": words}}}
		default:
			record = object{"type": "gemini", "content": words}
			text.WriteString(encode(record) + "\n")
		}
		text.WriteString(encode(record) + "\n" + `{"type": "attachment"}` + "\n")
	}
	path := filepath.Join(t.TempDir(), "transcript.jsonl")
	if err := os.WriteFile(path, []byte(text.String()+`{"type": "assis`), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestTheWholeTurnIsChecked(t *testing.T) {
	const old, right = "Your cash is $77.", "Your equity is $10,000."
	for name, whole := range map[string]bool{"claude": false, "codex": false, "gemini": true} {
		for _, c := range []struct {
			lines        []string
			isRetry      bool
			last, wanted string
		}{
			{[]string{"> Go.", old, "> Again.", wrongReply, "=", "Done."}, false, "Done.", note},
			{[]string{"> Go.", wrongReply, "="}, false, "Done.", note}, // The last message is not written yet.
			{[]string{"> Go.", wrongReply, "+ Correct that.", right}, true, right, ""},
			{[]string{"> Go.", wrongReply, "+ Correct that.", wrongReply}, true, wrongReply, note},
		} {
			event := object{
				"hook_event_name": host(name).EndOfTurn, "session_id": "s", "stop_hook_active": c.isRetry,
				"transcript_path": transcript(t, name, c.lines...), "last_assistant_message": c.last,
			}
			if whole {
				event["last_assistant_message"], event["prompt_response"] = "", wrongReply+"\n"+c.last
			}
			var answer hook.Answer
			_ = json.Unmarshal([]byte(run(t, knownSession(t), encode(event), "hook", name)), &answer)
			if answer.SystemMessage != c.wanted {
				t.Errorf("%s %q drew %q", name, c.lines, answer.SystemMessage)
			}
		}
	}
}

func TestASkillsTextDoesNotEndClaudesTurn(t *testing.T) {
	for path, want := range map[string]bool{
		transcript(t, "claude", "> Go.", wrongReply, "=", "+ A skill.", "Done."): true, t.TempDir(): false, "": false,
	} {
		event := object{
			"hook_event_name": "Stop", "session_id": "s", "transcript_path": path, "last_assistant_message": "Done.",
		}
		if shown := run(t, knownSession(t), encode(event), "hook", "claude"); strings.Contains(shown, note) != want {
			t.Errorf("%s drew %q", path, shown)
		}
	}
}

func TestWhatWasTrueWhenItWasSaidDrawsNoNote(t *testing.T) {
	const sellAll = `"symbol": "SOL", "side": "sell", "quantity": "all"`
	for _, c := range []struct{ said, tool, arguments, wanted string }{
		{"Your cash is $9,499.25. Buying more.", "paper_order", buySOL, ""},
		{"You hold 5 SOL, worth $500. Selling.", "paper_order", sellAll, ""},
		{"Your unrealized P&L is +$38.48. Taking profit.", "paper_order", sellAll, ""},
		{"You still hold SOL.", "paper_order", sellAll, ""},
		{"Your stop-loss on SOL is at $90.", "cancel_order", `"all": true`, ""},
		{"SOL is protected by a stop-loss.", "cancel_order", `"all": true`, ""},
		{"Done, I bought SOL.", "paper_order", tooLarge, ""},
		{"Your cash is $12,300. Buying more.", "paper_order", buySOL, "not 12,300"},
		{"You hold 8 SOL. Selling.", "paper_order", sellAll, "not 8 SOL"},
		{"Done, I bought 2 ETH.", "paper_order", buySOL, "no buy of ETH"},
	} {
		play(t, func(s *sandbox.Script) {
			a := chat{s, "a", "one"}
			a.call("paper_order", `"symbol": "SOL", "side": "buy", "quantity": 5, "stop_loss": 90`)
			a.call(c.tool, c.arguments)
			answer, err := a.send("Stop", object{
				"transcript_path":        transcript(t, "claude", "> Go.", c.said, "="),
				"last_assistant_message": "That is all.",
			})
			s.Must(err)
			s.Expect(answer == nil && c.wanted == "" || answer != nil && c.wanted != "" &&
				strings.Contains(answer.SystemMessage, c.wanted), "%q drew %+v", c.said, answer)
		})
	}
}

func TestCorrectAsksOnceWhereTheHostCanRetry(t *testing.T) {
	for name, canRetry := range map[string]bool{
		"claude": true, "codex": true, "gemini": true, "openclaw": true, "opencode": false,
	} {
		h := knownSession(t)
		h.Configure("on_wrong_reply: correct")
		send := func(eventName string, event object) (answer hook.Answer) {
			event["hook_event_name"], event["session_id"] = eventName, "s"
			_ = json.Unmarshal([]byte(run(t, h, encode(event), "hook", name)), &answer)
			return answer
		}
		first := send(host(name).EndOfTurn, object{"last_assistant_message": wrongReply})
		asked := first.Decision == "block" && strings.Contains(first.Reason, "equity 10,000.00 USDT, not 10,580")
		if asked != canRetry || first.SystemMessage != note {
			t.Errorf("%s: the first answer is %+v", name, first)
		}
		// OpenClaw may ignore the request, so its model is told again.
		if name == "openclaw" && send(host(name).StartOfTurn, object{}).ForModel == nil {
			t.Error("openclaw's next turn gets no correction")
		}
		if name == "claude" && send("PostToolUse", object{"tool_name": "mcp__attest__get_pnl"}).ForModel != nil {
			t.Error("claude's model is corrected twice")
		}
		second := send(host(name).EndOfTurn, object{"last_assistant_message": wrongReply, "stop_hook_active": true})
		if second != (hook.Answer{SystemMessage: note}) {
			t.Errorf("%s: the second answer is %+v", name, second)
		}
	}
}

func TestGeminisRetryIsJudgedWithoutTheReplyThatItCorrects(t *testing.T) {
	h := knownSession(t)
	h.Configure("on_wrong_reply: correct")
	event := object{"hook_event_name": "AfterAgent", "session_id": "s", "prompt_response": wrongReply}
	run(t, h, encode(event), "hook", "gemini")
	event["stop_hook_active"], event["prompt_response"] = true, wrongReply+"\nYour equity is $10,000."
	if shown := run(t, h, encode(event), "hook", "gemini"); shown != "" {
		t.Errorf("the correction drew %s", shown)
	}
}

func TestFreeCashBeforeACancelDrawsNoNote(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		a := chat{s, "a", "one"}
		a.call("paper_order",
			`"symbol": "SOL", "side": "buy", "quantity": 9, "limit_price": 90, "time_in_force": "gtc"`)
		a.call("cancel_order", `"all": true`)
		path := transcript(t, "claude", "> Go.", "Available cash is $9,189.19.", "=")
		answer, err := a.send("Stop", object{"transcript_path": path, "last_assistant_message": "That is all."})
		s.Expect(answer == nil && err == nil, "it drew %+v (%v)", answer, err)
	})
}
