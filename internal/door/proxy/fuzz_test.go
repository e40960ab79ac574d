package proxy

import (
	"bytes"
	"encoding/json"
	"testing"
)

// In a broker's stray output, a request is answered only by JSON with its id, and the proxy takes up no request.
func FuzzStrayOutput(f *testing.F) {
	const id = "1234567890"
	f.Add([]byte(`starting {"jsonrpc":"2.0","id":` + id + `,"result":{"a":1e400}}{"jsonrpc":"2.0","method":"x"}`))
	f.Add([]byte(`sent {"jsonrpc":"2.0","id":"` + id + `","method":"ping"}`))
	f.Add([]byte(`{'id': ` + id + `, 'result': NaN}`))
	f.Fuzz(func(t *testing.T, line []byte) {
		b := &broker{notices: make(chan message, 1)}
		request := &openRequest{outcomes: make(chan outcome, 1)}
		request.doomed.Do(func() {}) // No timer is to outlive the test.
		b.waiting.Store(id, request)
		b.salvage(line)
		if len(b.notices) > 0 {
			t.Errorf("the broker is sent %+v", <-b.notices)
		}
		if len(request.outcomes) == 0 {
			return
		}
		answer := (<-request.outcomes).answer
		isVerbatim := answer.Result == nil || json.Valid(answer.Result) && bytes.Contains(line, answer.Result)
		if !bytes.Contains(line, []byte(id)) || answer.Method != "" || !isVerbatim {
			t.Errorf("the request is answered with %+v", answer)
		}
	})
}
