package hook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"os"
	"slices"
	"strings"

	"attest/internal/claims"
)

// maxTranscriptBytes is how much of a transcript's end is read.
const maxTranscriptBytes = 16 << 20

// turnText returns the turn's last message, and what the model wrote before it. The event has only the
// last, or in Gemini CLI all of them as one, so the others come from the host's transcript.
func (e event) turnText() (earlier, last string) {
	said := saidInTurn(readEnd(e.Transcript), e.IsRetry)
	last = cmp.Or(e.LastMessage, e.PromptResponse)
	endsWithLast := len(said) > 0 && strings.HasSuffix(strings.TrimSpace(last), said[len(said)-1])
	switch {
	case e.PromptResponse != "" && !endsWithLast:
		return "", last // The transcript is behind, and the event holds all that it has.
	case e.PromptResponse != "":
		said, last = said[:len(said)-1], said[len(said)-1]
	case endsWithLast:
		said = said[:len(said)-1]
	}
	if earlier = strings.Join(said, "\n\n"); len(earlier) > claims.MaxReplyBytes {
		earlier = ""
	}
	return earlier, last
}

// readEnd returns nothing for a file that cannot be read: the last message is still checked.
func readEnd(path string) []byte {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	text, _ := io.ReadAll(io.NewSectionReader(file, max(0, info.Size()-maxTranscriptBytes), maxTranscriptBytes))
	return text
}

// saidInTurn returns the model's messages since it was last prompted, oldest first.
func saidInTurn(transcript []byte, isRetry bool) (said []string) {
	for _, text := range slices.Backward(bytes.Split(transcript, []byte("\n"))) {
		var r record
		if json.Unmarshal(text, &r) != nil || r.IsSidechain {
			continue
		}
		role, content := r.message()
		// Claude Code marks as meta both a skill's text, within a turn, and a hook's request for a retry.
		if role == "user" && content.isPrompt() && (!r.IsMeta || isRetry) {
			break
		}
		// Gemini CLI writes a message again each time it adds to it.
		if words := content.text(); role == "assistant" && words != "" && !slices.Contains(said, words) {
			said = append(said, words)
		}
	}
	slices.Reverse(said)
	return said
}

// A record is a line of a transcript. Claude Code fills Message, Codex Payload, and Gemini CLI Type and Content.
type record struct {
	Type                string
	IsMeta, IsSidechain bool
	Message, Payload    struct {
		Role    string
		Content content
	}
	Content content
}

func (r record) message() (role string, c content) {
	switch {
	case r.Type == "response_item":
		return r.Payload.Role, r.Payload.Content
	case r.Type == "gemini":
		return "assistant", r.Content
	case r.Type == "user" && r.Content != nil:
		return "user", r.Content
	case r.Type == "user", r.Type == "assistant":
		return r.Type, r.Message.Content
	}
	return "", nil
}

// content is the parts of a message.
type content []part

type part struct {
	Type, Text       string
	FunctionResponse *struct{}
}

// UnmarshalJSON takes plain text as a message of one part.
func (c *content) UnmarshalJSON(raw []byte) error {
	var text string
	if json.Unmarshal(raw, &text) == nil {
		*c = content{{Text: text}}
		return nil
	}
	return json.Unmarshal(raw, (*[]part)(c))
}

// isPrompt is false for a tool's result, which hosts also file under the user's name.
func (c content) isPrompt() bool {
	return !slices.ContainsFunc(c, func(p part) bool { return p.Type == "tool_result" || p.FunctionResponse != nil })
}

func (c content) text() string {
	var all strings.Builder
	for _, p := range c {
		all.WriteString(p.Text + "\n")
	}
	return strings.TrimSpace(all.String())
}
