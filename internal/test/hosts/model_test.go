package hosts

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
)

type object = map[string]any

// A step is one response of the model: some text, a tool call, or both.
type step struct {
	say, tool string
	args      object
}

// A model plays its steps in the wire format of whichever vendor it is asked as.
type model struct {
	mu    sync.Mutex
	steps []step
	// heard is the last request that took a step. It holds the whole conversation.
	heard string
	calls int
}

func (m *model) play(steps ...step) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.steps, m.heard = steps, ""
}

func (m *model) state() (heard string, unplayed int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.heard, len(m.steps)
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	wires := map[string]func(step, string) []object{
		"/messages": asAnthropic, "/responses": asResponses, "/chat/completions": asChat, "GenerateContent": asGemini,
	}
	for end, wire := range wires {
		if r.Method != http.MethodPost || !strings.HasSuffix(r.URL.Path, end) {
			continue
		}
		w.Header().Set("Content-Type", "text/event-stream")
		for _, event := range wire(m.next(string(body))) {
			if name, named := event["type"]; named {
				fmt.Fprintf(w, "event: %s\n", name)
			}
			fmt.Fprintf(w, "data: %s\n\n", encode(event))
		}
		return
	}
	http.NotFound(w, r)
}

func (m *model) next(request string) (s step, id string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.calls++
	id = fmt.Sprintf("call_%d", m.calls)
	// A request without tools asks for a title or a summary.
	if !strings.Contains(request, `"tools"`) || strings.Contains(request, `"tools":[]`) {
		return step{say: "An aside."}, id
	}
	if m.heard = request; len(m.steps) == 0 {
		return step{say: "The script has ended."}, id
	}
	s, m.steps = m.steps[0], m.steps[1:]
	return s, id
}

func encode(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

func asAnthropic(s step, id string) []object {
	usage, reason := object{"input_tokens": 1, "output_tokens": 1}, "end_turn"
	events := []object{{"type": "message_start", "message": object{
		"id":      "msg_" + id,
		"type":    "message",
		"role":    "assistant",
		"model":   "scripted",
		"content": []any{},
		"usage":   usage,
	}}}
	addBlock := func(start, delta object) {
		index := len(events) / 3
		events = append(events,
			object{"type": "content_block_start", "index": index, "content_block": start},
			object{"type": "content_block_delta", "index": index, "delta": delta},
			object{"type": "content_block_stop", "index": index})
	}
	if s.say != "" {
		addBlock(object{"type": "text", "text": ""}, object{"type": "text_delta", "text": s.say})
	}
	if s.tool != "" {
		reason = "tool_use"
		addBlock(object{"type": "tool_use", "id": id, "name": s.tool, "input": object{}},
			object{"type": "input_json_delta", "partial_json": encode(s.args)})
	}
	return append(events,
		object{"type": "message_delta", "delta": object{"stop_reason": reason}, "usage": usage},
		object{"type": "message_stop"})
}

// asResponses calls a tool from JavaScript, as Codex's present models do.
func asResponses(s step, id string) []object {
	response := object{"id": "resp_" + id, "usage": object{"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}}
	events := []object{{"type": "response.created", "response": response}}
	addItem := func(item object) { events = append(events, object{"type": "response.output_item.done", "item": item}) }
	if s.say != "" {
		addItem(object{
			"type": "message", "role": "assistant", "id": "msg_" + id,
			"content": []object{{"type": "output_text", "text": s.say}},
		})
	}
	if s.tool != "" {
		addItem(object{
			"type": "custom_tool_call", "call_id": id, "namespace": "functions", "name": "exec",
			"input": fmt.Sprintf("text(await tools.%s(%s))", s.tool, encode(s.args)),
		})
	}
	return append(events, object{"type": "response.completed", "response": response})
}

// asChat gives every call one id, as some local models do.
func asChat(s step, id string) []object {
	delta, reason := object{"role": "assistant", "content": s.say}, "stop"
	if s.tool != "" {
		reason = "tool_calls"
		delta["tool_calls"] = []object{
			{
				"index":    0,
				"id":       "call_0",
				"type":     "function",
				"function": object{"name": s.tool, "arguments": encode(s.args)},
			},
		}
	}
	chunk := func(choice object) object {
		return object{"id": id, "object": "chat.completion.chunk", "model": "scripted", "choices": []object{choice}}
	}
	return []object{
		chunk(object{"index": 0, "delta": delta}),
		chunk(object{"index": 0, "delta": object{}, "finish_reason": reason}),
	}
}

func asGemini(s step, _ string) []object {
	parts := []object{{"text": s.say}, {"functionCall": object{"name": s.tool, "args": s.args}}}
	if s.tool == "" {
		parts = parts[:1]
	} else if s.say == "" {
		parts = slices.Delete(parts, 0, 1)
	}
	return []object{{
		"candidates":    []object{{"content": object{"role": "model", "parts": parts}, "finishReason": "STOP"}},
		"usageMetadata": object{"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2},
	}}
}
