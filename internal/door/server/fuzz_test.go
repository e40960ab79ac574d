package server

import (
	"strings"
	"testing"

	"attest/internal/api"
)

// A token is found whatever was pasted after it, and what is found is a piece of what was pasted.
func FuzzPastedToken(f *testing.F) {
	token := api.TokenMark + api.Agent.String() + "_" + strings.Repeat("A2", 13)
	f.Add("\"Bearer " + token[:20] + "\r\n" + token[20:] + "\"")
	f.Fuzz(func(t *testing.T, pasted string) {
		if found := tokenIn(token + pasted); found != token {
			t.Errorf("before %q, it finds %q", pasted, found)
		}
		if found := tokenIn(pasted); !strings.Contains(strings.Join(strings.Fields(pasted), ""), found) {
			t.Errorf("in %q, it finds %q", pasted, found)
		}
	})
}
