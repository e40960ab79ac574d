package mcpserver

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"attest/internal/api"
)

// slowCaller keeps each call open while the lines after it are read.
type slowCaller struct{}

func (slowCaller) Call(context.Context, api.Request) (json.RawMessage, error) {
	time.Sleep(time.Second)
	return json.RawMessage(`{"summary":"Done."}`), nil
}

func ping(id string) string { return `{"jsonrpc":"2.0","id":` + id + `,"method":"ping"}` }

func pnl(arguments string) string {
	return `{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"get_pnl","arguments":` + arguments + `}}`
}

func padded(line string, size int) string { return line + strings.Repeat(" ", size-len(line)) }

func nested(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }

// answersTo sends some lines in a session, and returns the id and outcome of each answer, sorted.
// It fails unless the session outlives them.
func answersTo(t *testing.T, lines string) string {
	t.Helper()
	const greeting = `{"jsonrpc":"2.0","id":"first","method":"initialize","params":{"protocolVersion":"2025-03-26"}}`
	var output strings.Builder
	input := io.NopCloser(strings.NewReader(greeting + "\n" + lines + "\n" + ping(`"last"`)))
	if err := New(slowCaller{}, Always(api.Request{})).Run(t.Context(), Stdio{input, &output}); err != nil {
		t.Fatal(err)
	}
	var outcomes []string
	for line := range strings.Lines(output.String()) {
		outcomes = append(outcomes, outcome(t, json.RawMessage(line)))
	}
	slices.Sort(outcomes)
	for _, frame := range []string{`"first":ok`, `"last":ok`} {
		i := slices.Index(outcomes, frame)
		if i < 0 {
			t.Fatalf("%s is missing from %q", frame, outcomes)
		}
		outcomes = slices.Delete(outcomes, i, i+1)
	}
	return strings.Join(outcomes, " ")
}

func outcome(t *testing.T, text json.RawMessage) string {
	var batch []json.RawMessage
	if json.Unmarshal(text, &batch) == nil {
		var outcomes []string
		for _, part := range batch {
			outcomes = append(outcomes, outcome(t, part))
		}
		return fmt.Sprint(slices.Sorted(slices.Values(outcomes)))
	}
	var answer struct {
		ID    json.RawMessage
		Error *struct{ Code int }
	}
	if err := json.Unmarshal(text, &answer); err != nil {
		t.Fatalf("%v in %.200q", err, text)
	}
	if answer.Error != nil {
		return fmt.Sprintf("%s:%d", answer.ID, answer.Error.Code)
	}
	return string(answer.ID) + ":ok"
}

func TestNoLineEndsTheSession(t *testing.T) {
	const notice = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
	for name, c := range map[string]struct{ lines, want string }{
		"trailing space":    {ping("7") + " \t", "7:ok"},
		"carriage returns":  {ping("7") + "\r\r", "7:ok"},
		"byte order mark":   {"\uFEFF" + ping("7"), "7:ok"},
		"blank lines":       {"\n \n\r", ""},
		"text":              {"hello", "null:-32700"},
		"zero bytes":        {"\x00\x00", "null:-32700"},
		"cut short":         {`{"jsonrpc":"2.0","id":7,"meth`, "7:-32700"},
		"two on a line":     {ping("7") + ping("8"), "7:-32700"},
		"invalid UTF-8":     {pnl("{\"note\":\"\xff\"}"), "7:-32700"},
		"an id not UTF-8":   {ping("\"\xff\""), "null:-32700"},
		"no request":        {"{}\nnull\n7", "null:-32600 null:-32600 null:-32600"},
		"no version":        {`{"id":7,"method":"ping"}`, "7:-32600"},
		"wrong version":     {`{"jsonrpc":"1.0","id":"a","method":"ping"}`, `"a":-32600`},
		"no method":         {`{"jsonrpc":"2.0","id":7}`, "7:-32600"},
		"numeric method":    {`{"jsonrpc":"2.0","id":7,"method":1}`, "7:-32600"},
		"null method":       {`{"jsonrpc":"2.0","id":7,"method":null}`, "7:-32600"},
		"unknown method":    {`{"jsonrpc":"2.0","id":7,"method":"moon"}`, "7:-32601"},
		"no id":             {`{"jsonrpc":"2.0","method":"tools/call","params":{"name":"get_pnl"}}`, ""},
		"ids of other type": {ping("null") + "\n" + ping("{}"), "null:-32600 null:-32600"},
		"fractional id":     {ping("1.5"), "1.5:-32600"},
		"largest id":        {ping("9007199254740991"), "9007199254740991:ok"},
		"inexact id":        {ping("9007199254740993"), "9007199254740993:-32600"},
		"null params":       {`{"jsonrpc":"2.0","id":7,"method":"tools/call","params":null}`, "7:-32600"},
		"listed params":     {`{"jsonrpc":"2.0","id":7,"method":"tools/call","params":[1]}`, "7:-32602"},
		"bad cancellation":  {`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":{}}}`, ""},
		"a result":          {`{"jsonrpc":"2.0","id":7,"result":null}`, ""},
		"an error":          {`{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"no"}}`, ""},
		"an id in use":      {pnl("{}") + "\n" + ping("7"), "7:ok null:-32600"},
		"bad, id in use":    {pnl("{}") + "\n" + `{"id":7}`, "7:ok null:-32600"},
		"deepest":           {pnl(nested(998)), "7:ok"},
		"too deep":          {pnl(nested(999)), "7:-32600"},
		"far too deep":      {pnl(nested(100_000)), "7:-32700"},
		"longest":           {padded(ping("7"), maxLineBytes) + "\r", "7:ok"},
		"too long":          {padded(ping("7"), maxLineBytes+1), "7:-32600"},
		"far too long":      {strings.Repeat("x", 2*maxLineBytes), "null:-32600"},
		"batch":             {"[" + pnl("{}") + "," + notice + ",1," + ping("8") + "]", "[7:ok 8:ok null:-32600]"},
		"batch of notices":  {"[" + notice + "]", ""},
		"batch with twins":  {"[" + ping("7") + "," + ping("7") + "]", "[7:ok null:-32600]"},
		"empty batch":       {"[]", "null:-32600"},
		"too large a batch": {"[" + strings.Repeat(notice+",", maxBatch) + notice + "]", "null:-32600"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				if got := answersTo(t, c.lines); got != c.want {
					t.Errorf("got %q, want %q", got, c.want)
				}
			})
		})
	}
}

func FuzzNoLineEndsTheSession(f *testing.F) {
	for _, line := range []string{ping("7"), pnl("{}"), "[" + ping("7") + ",{}]", "hello"} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, lines string) {
		if strings.Contains(lines, "first") || strings.Contains(lines, "last") {
			t.Skip("those ids are taken")
		}
		synctest.Test(t, func(t *testing.T) { answersTo(t, lines) })
	})
}
