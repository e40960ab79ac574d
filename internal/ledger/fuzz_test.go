package ledger

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"attest/internal/account"
)

// Any stored balances are refused, or are stored again as they were read.
func FuzzStoredBalances(f *testing.F) {
	exports, _ := filepath.Glob("../audit/testdata/export-*.jsonl")
	for _, export := range exports {
		f.Add(lastBalances(f, export))
	}
	f.Fuzz(func(t *testing.T, text string) {
		snapshot, err := accountRow{name: "a", state: text, notes: "{}"}.parse()
		if err != nil {
			return
		}
		stored, err := json.Marshal(toCache(snapshot.State))
		if err != nil {
			return // Go reads some offsets from UTC that it will not write.
		}
		again, err := accountRow{name: "a", state: string(stored), notes: "{}"}.parse()
		if restored, _ := json.Marshal(toCache(again.State)); err != nil || string(restored) != string(stored) {
			t.Errorf("%s became %s, and then %s (%v)", text, stored, restored, err)
		}
	})
}

// lastBalances returns the books at the end of an export, as they are stored.
func lastBalances(f *testing.F, export string) string {
	f.Helper()
	text, err := os.ReadFile(export)
	var state account.State
	for line := range strings.Lines(string(text)) {
		var stored struct {
			Hash  string
			Entry json.RawMessage
		}
		if err == nil && json.Unmarshal([]byte(line), &stored) == nil && stored.Entry != nil {
			var entry Entry
			if entry, err = ParseEntry(stored.Entry, stored.Hash); err == nil {
				err = state.Apply(entry.Event)
			}
		}
	}
	if err != nil {
		f.Fatal(err)
	}
	text, _ = json.Marshal(toCache(state))
	return string(text)
}
