package slash_test

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"attest/internal/api"
	"attest/internal/door/slash"
)

// asked is a Caller that only notes the operations.
type asked []string

func (a *asked) Call(_ context.Context, request api.Request) (json.RawMessage, error) {
	*a = append(*a, request.Operation)
	return nil, errors.New("no ledger")
}

// Any text gets an answer from one operation at most, and only its own name runs one that writes.
func FuzzTyped(f *testing.F) {
	for _, seed := range []string{"", " Status ", "reset 2,500 USDT", "write_off\tsol", "resume now", "verify \x1b"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		first := strings.ReplaceAll(strings.ToLower(append(strings.Fields(typed), "")[0]), "-", "_")
		if first == "check" {
			t.Skip("it takes no argument, and a second to run")
		}
		var operations asked
		answer := slash.Run(t.Context(), &operations, api.Request{}, typed, nil)
		if answer == "" || len(operations) > 1 {
			t.Fatalf("%q runs %v, and answers %q", typed, operations, answer)
		}
		for _, name := range operations {
			if op, known := api.Lookup(name); !known || op.Writes && name != first {
				t.Errorf("%q runs %s", typed, name)
			}
		}
	})
}
