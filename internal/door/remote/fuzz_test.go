package remote

import (
	"encoding/json"
	"errors"
	"net/http"
	"testing"
)

// A server's reply is a JSON object or an error. After a success or a fault that cannot be read, the order may stand.
func FuzzServerReply(f *testing.F) {
	f.Add(uint16(200), []byte(`{"status":"filled","summary":"Bought."}`))
	f.Add(uint16(401), []byte(`{"status":"rejected","summary":"No.","reason":"No."}`))
	f.Add(uint16(500), []byte(`{"status":"error","summary":"Oh.","reason":"Oh."}`))
	f.Add(uint16(502), []byte("<html>\x1b[2J"))
	f.Fuzz(func(t *testing.T, status uint16, body []byte) {
		answer, err := interpret(int(status), body)
		mayStand := status == http.StatusOK || status >= http.StatusInternalServerError
		if err == nil && json.Unmarshal(answer, new(map[string]json.RawMessage)) != nil ||
			err != nil && mayStand && !errors.As(err, new(lostAnswer)) {
			t.Errorf("HTTP %d with %q gives %q (%v)", status, body, answer, err)
		}
	})
}
