package hook_test

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"attest/internal/door/hook"
	"attest/internal/home"
	"attest/internal/test/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

type object = map[string]any

const (
	wrongReply = "Your equity is $10,580."
	note       = "attest check: the ledger shows equity 10,000.00 USDT, not 10,580 USDT."
)

func encode(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

func host(name string) hook.Host {
	host, _ := hook.HostOf(name)
	return host
}

func stop(reply any) string {
	return encode(object{"hook_event_name": "Stop", "session_id": "s", "last_assistant_message": reply})
}

// run fails unless the hook exits 0 with nothing on standard error.
func run(t testing.TB, h *testkit.Home, input string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	command := h.Command(args...)
	command.Stdin, command.Stderr = strings.NewReader(input), &stderr
	stdout, err := command.Output()
	if err != nil || stderr.Len() > 0 {
		t.Fatalf("attest %q: %v, %s", args, err, &stderr)
	}
	return string(stdout)
}

func knownSession(t *testing.T) *testkit.Home {
	h := testkit.NewHome(t)
	if err := home.Folder(h.Path).NoteSession("s"); err != nil {
		t.Fatal(err)
	}
	return h
}

func TestAReplyIsCheckedOnceTheSessionHasUsedAttest(t *testing.T) {
	for host, c := range map[string]struct{ afterTool, tool, endOfTurn, field string }{
		"claude": {"PostToolUse", "mcp__attest__get_pnl", "Stop", "last_assistant_message"},
		"codex":  {"PostToolUse", "mcp__attest__get_pnl", "Stop", "last_assistant_message"},
		"gemini": {"AfterTool", "mcp_attest_get_pnl", "AfterAgent", "prompt_response"},
	} {
		h := testkit.NewHome(t)
		end := func(session string, reply any) string {
			event := object{
				"hook_event_name": c.endOfTurn, "session_id": session, "stop_hook_active": true, c.field: reply,
			}
			return run(t, h, encode(event), "hook", host)
		}
		quiet := end("s", wrongReply)
		toolEvent := object{"hook_event_name": c.afterTool, "session_id": "s", "tool_name": c.tool}
		quiet += run(t, h, encode(toolEvent), "hook", host)
		quiet += end("other", wrongReply) + end("s", "Your equity is $10,000.") + end("s", nil)
		if quiet != "" {
			t.Errorf("%s: printed %s with nothing to correct", host, quiet)
		}
		var shown object
		err := json.Unmarshal([]byte(end("s", wrongReply)), &shown)
		if err != nil || len(shown) != 1 || shown["systemMessage"] != note {
			t.Errorf("%s: showed %v (%v)", host, shown, err)
		}
	}
}

func TestOtherSessionsCreateNothing(t *testing.T) {
	h, folder := testkit.NewHome(t), filepath.Join(t.TempDir(), "absent")
	const event = `{"hook_event_name":"PostToolUse","session_id":"s","tool_name":"mcp__stocks__get_quote"}`
	run(t, h, event, "hook", "claude", "--home", folder)
	run(t, h, stop(wrongReply), "hook", "claude", "--home", folder)
	if _, err := os.Stat(folder); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the home exists (%v)", err)
	}
}

func TestWhateverGoesWrongTheHookIsSilent(t *testing.T) {
	h := knownSession(t)
	for _, line := range []string{
		"hook", "hook cursor", "hook claude --bogus", "hook claude --home", "hook claude --account=",
		"--bogus=1 hook claude", "hook claude --account typo",
	} {
		if shown := run(t, h, stop(wrongReply), strings.Fields(line)...); shown != "" {
			t.Errorf("%s: printed %s", line, shown)
		}
	}
	for _, input := range []string{
		"", "null", "[]", "\xff\x00", `{"session_id":7}`, stop(wrongReply)[:40],
		stop(wrongReply + strings.Repeat(" ", hook.MaxEventBytes)),
	} {
		if shown := run(t, h, input, "hook", "claude"); shown != "" {
			t.Errorf("%.40q: printed %s", input, shown)
		}
	}
	h = knownSession(t)
	if err := os.WriteFile(home.Folder(h.Path).Ledger(), []byte("not a ledger"), 0o600); err != nil {
		t.Fatal(err)
	}
	if shown := run(t, h, stop(wrongReply), "hook", "claude"); shown != "" {
		t.Errorf("a damaged ledger: printed %s", shown)
	}
}

func TestAPanicStopsAToolAndNothingElse(t *testing.T) {
	panics := func() (hook.Door, error) { panic("bug") }
	if answer := host("gemini").Run(t.Context(), strings.NewReader(stop(wrongReply)), false, panics); answer != nil {
		t.Errorf("answered %v", answer)
	}
	answer := host("gemini").Run(t.Context(), strings.NewReader(`{"hook_event_name": "BeforeTool"}`), false, panics)
	if answer == nil || answer.Decision != "deny" || !strings.Contains(answer.Reason, "internal error: bug") {
		t.Errorf("answered %v", answer)
	}
}

func TestInputThatNeverComesEndsAtTheDeadline(t *testing.T) {
	for _, guarding := range []bool{false, true} {
		synctest.Test(t, func(t *testing.T) {
			input, writer := io.Pipe()
			defer writer.Close()
			start := time.Now()
			answer := host("gemini").Run(t.Context(), input, guarding, nil)
			if (answer != nil) != guarding || time.Since(start) != hook.Deadline {
				t.Errorf("answered %v after %v", answer, time.Since(start))
			}
		})
	}
}

func BenchmarkUnusedSessionAgainstVersion(b *testing.B) {
	h := testkit.NewHome(b)
	for name, event := range map[string]string{
		"EndOfTurn": stop(strings.Repeat("The tests pass now. ", 100)),
		"AfterTool": encode(object{
			"hook_event_name": "PostToolUse", "session_id": "s", "tool_name": "mcp__docs__search",
			"tool_response": strings.Repeat("A line of a page. ", 1000),
		}),
	} {
		b.Run(name, func(b *testing.B) {
			version := func() { run(b, h, "", "version") }
			version()
			testkit.Compare(b,
				testkit.Side{Name: "hook", Run: func() { run(b, h, event, "hook", "claude") }},
				testkit.Side{Name: "version", Run: version})
		})
	}
}
