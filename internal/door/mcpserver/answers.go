package mcpserver

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// answers writes to the host, and knows which of its calls are still open.
type answers struct {
	writing sync.Mutex
	out     io.Writer

	mu   sync.Mutex
	open map[jsonrpc.ID]openCall
	// due counts the open calls that are worth waiting for, until their answers are written.
	due     int
	written chan struct{}
}

type openCall struct {
	reply *reply
	// isDue is false for a subscription, which is answered only when it ends.
	isDue bool
}

// A reply gathers the answers to one line, since those to a batch go back together.
type reply struct {
	isBatch bool
	parts   [][]byte
	missing int
}

func newAnswers(out io.Writer) *answers {
	return &answers{out: out, open: map[jsonrpc.ID]openCall{}, written: make(chan struct{}, 1)}
}

// admit returns the requests among a line's messages that the server is to get.
func (a *answers) admit(messages []json.RawMessage, isBatch bool) (requests []*jsonrpc.Request, err error) {
	r := &reply{isBatch: isBatch}
	a.mu.Lock()
	for _, message := range messages {
		request, bad := decode(message)
		if request != nil && request.IsCall() {
			bad = a.openCall(request, r)
		}
		if bad != nil {
			r.parts = append(r.parts, a.encode(bad))
		} else if request != nil {
			requests = append(requests, request)
		}
	}
	line := r.line()
	a.mu.Unlock()
	return requests, a.write(line)
}

func (a *answers) openCall(call *jsonrpc.Request, r *reply) *rebuff {
	if _, taken := a.open[call.ID]; taken {
		return rebuffWith(jsonrpc.CodeInvalidRequest, nil,
			"The id %.60s belongs to a request in progress. This one was not carried out.", fmt.Sprint(call.ID.Raw()))
	}
	isDue := call.Method != "subscriptions/listen"
	a.open[call.ID] = openCall{r, isDue}
	r.missing++
	if isDue {
		a.due++
	}
	return nil
}

func (a *answers) rebuff(bad *rebuff) error {
	a.mu.Lock()
	line := a.encode(bad)
	a.mu.Unlock()
	return a.write(line)
}

// encode leaves out the id of an open call, whose sender would take the rebuff for its answer.
func (a *answers) encode(bad *rebuff) []byte {
	var value any
	_ = json.Unmarshal(bad.ID, &value) // Without an id it stays nil.
	if id, _ := jsonrpc.MakeID(value); a.open[id].reply != nil {
		bad.ID = nil
	}
	text, _ := json.Marshal(bad) // Its id was read from JSON.
	return text
}

// send writes a message of the server's.
func (a *answers) send(message jsonrpc.Message) error {
	text, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	response, isResponse := message.(*jsonrpc.Response)
	if !isResponse {
		return a.write(text)
	}
	a.mu.Lock()
	call, isOpen := a.open[response.ID]
	if isOpen {
		// The host may use the id again as soon as it has read the answer.
		delete(a.open, response.ID)
		call.reply.parts = append(call.reply.parts, text)
		call.reply.missing--
		text = call.reply.line()
	}
	a.mu.Unlock()
	if call.isDue {
		defer a.noteWritten()
	}
	return a.write(text)
}

func (a *answers) noteWritten() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.due--
	select {
	case a.written <- struct{}{}:
	default:
	}
}

// await returns when no answer is due, or ctx is done.
func (a *answers) await(ctx context.Context) {
	for a.anyDue() {
		select {
		case <-a.written:
		case <-ctx.Done():
			return
		}
	}
}

func (a *answers) anyDue() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.due > 0
}

func (a *answers) write(line []byte) error {
	if line == nil {
		return nil
	}
	a.writing.Lock()
	defer a.writing.Unlock()
	_, err := a.out.Write(append(line, '\n'))
	return err
}

// line is nil while an answer is missing, and if none is called for.
func (r *reply) line() []byte {
	switch {
	case r.missing > 0 || len(r.parts) == 0:
		return nil
	case r.isBatch:
		return fmt.Appendf(nil, "[%s]", bytes.Join(r.parts, []byte(",")))
	}
	return r.parts[0]
}
