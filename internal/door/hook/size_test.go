package hook_test

import (
	"runtime"
	"strings"
	"testing"

	"attest/internal/door/hook"
	"attest/internal/home"
)

const maxResponseBytes = 4 << 20

// afterTool serves an event whose field holds some JSON. The server has another name than attest,
// so the session is noted only if that JSON is read and found to be a result of attest's.
func afterTool(t *testing.T, field, response string) (noted bool, allocated uint64) {
	t.Helper()
	event := `{"hook_event_name":"PostToolUse","session_id":"s","tool_name":"mcp__books__get_pnl","` +
		field + `":` + response + `}`
	door := hook.Door{Host: host("claude"), Home: home.Folder(t.TempDir())}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	if _, err := door.Serve(t.Context(), strings.NewReader(event)); err != nil {
		t.Fatal(err)
	}
	runtime.ReadMemStats(&after)
	return door.Home.KnowsSession("s"), after.TotalAlloc - before.TotalAlloc
}

func TestAResponseIsReadOnlyUpToItsLimit(t *testing.T) {
	const fields = `{"summary":"Done.","warnings":[]`
	for _, field := range []string{"tool_response", "error"} {
		for size, want := range map[int]bool{maxResponseBytes: true, maxResponseBytes + 1: false} {
			if noted, _ := afterTool(t, field, fields+strings.Repeat(" ", size-len(fields)-1)+"}"); noted != want {
				t.Errorf("%s of %d bytes: read is %t", field, size, noted)
			}
		}
	}
}

func TestALargeResponseIsNotDecoded(t *testing.T) {
	response := "[" + strings.Repeat("{},", maxResponseBytes/2) + "{}]"
	if _, allocated := afterTool(t, "tool_response", response); allocated > 8*uint64(len(response)) {
		t.Errorf("a response of %d MiB took %d MiB", len(response)>>20, allocated>>20)
	}
}
