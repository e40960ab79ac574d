package proxy

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"attest/internal/door/mcpserver"
	"attest/internal/lazy"
)

const (
	maxMessageBytes = 64 << 20
	// maxEchoBytes is the most of a stray line that is passed on to standard error.
	maxEchoBytes = 16 << 10
	// maxBraces is how many places in a stray line are tried as the start of a message.
	maxBraces = 100
)

var (
	errLongMessage = errors.New("the broker sent a message above the limit of 64 MiB")
	errGarbled     = errors.New("the broker's answer is not valid JSON-RPC (it may hold NaN, for example). " +
		"The owner can read it on standard error")
)

// read takes in the server's output until that ends. It passes on to stderr the lines that are not JSON-RPC.
func (b *broker) read(stderr io.Writer) {
	for line, err := range mcpserver.Lines(b.process.stdout, maxMessageBytes) {
		if errors.Is(err, mcpserver.ErrLongLine) {
			// Its id may have been in the part that was dropped.
			for _, request := range b.waiting.Range {
				request.(*openRequest).failSoon(errLongMessage)
			}
			continue
		}
		// The host would choke on what is not UTF-8.
		line = bytes.ToValidUTF8(line, []byte("\uFFFD"))
		if m, ok := decodeMessage(line); ok {
			b.receive(m)
		} else if len(line) > 0 {
			b.salvage(line)
			fmt.Fprintf(stderr, "%s\n", line[:min(len(line), maxEchoBytes)])
		}
	}
	b.process.stdout.Close()
	b.process.stop()
	b.end(fmt.Errorf("the broker's server has stopped (%s). No order was sent to it. "+
		"The owner can read its messages on standard error, and restart it", b.process.command.ProcessState))
}

func decodeMessage(text []byte) (m message, ok bool) {
	err := json.Unmarshal(text, &m)
	return m, err == nil && m.Version != ""
}

func (b *broker) receive(m message) {
	switch {
	case m.Method == "":
		if request, ok := b.waiting.Load(string(bytes.Trim(m.ID, `"`))); ok {
			request.(*openRequest).finish(outcome{answer: m})
		}
	case m.Method == "notifications/tools/list_changed":
		b.noteToolsChanged()
	case m.ID == nil:
	case m.Method == "ping":
		b.post(message{ID: m.ID, Result: json.RawMessage("{}")})
	default:
		b.post(message{ID: m.ID, Error: &jsonrpc.Error{
			Code: jsonrpc.CodeMethodNotFound, Message: "attest does not relay requests to the host",
		}})
	}
}

var (
	idField     = lazy.Regexp(`["']id["']\s*:\s*["']?(\d{10})\b`)
	answerField = lazy.Regexp(`["'](result|error)["']\s*:`)
)

// salvage takes the messages out of a line that has other text too, as when a server prints without a line break.
// If the line looks like an answer and cannot be read, its request fails instead of running out of time.
func (b *broker) salvage(line []byte) {
	rest := line
	for range maxBraces {
		start := bytes.IndexByte(rest, '{')
		if start < 0 {
			break
		}
		var object json.RawMessage
		_ = json.NewDecoder(bytes.NewReader(rest[start:])).Decode(&object) // On an error it stays empty.
		rest = rest[start+max(len(object), 1):]
		// A request in such a line is more likely one of attest's own, which the server has logged.
		if m, ok := decodeMessage(object); ok && (m.Method == "" || m.ID == nil) {
			b.receive(m)
		}
	}
	if !answerField().Match(line) {
		return
	}
	for _, found := range idField().FindAllSubmatch(line, maxBraces) {
		if request, ok := b.waiting.Load(string(found[1])); ok {
			request.(*openRequest).failSoon(errGarbled)
		}
	}
}

// failSoon leaves time for a sound answer, in case the bad line was only a log of it.
func (r *openRequest) failSoon(cause error) {
	r.doomed.Do(func() { time.AfterFunc(grace, func() { r.finish(outcome{err: cause}) }) })
}
