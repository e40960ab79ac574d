package audit_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"attest/internal/audit"
	"attest/internal/ledger"
)

// One line of a real export is replaced, once as it is and once with the hash
// that a forger would give it.
func FuzzExport(f *testing.F) {
	export, err := os.ReadFile("testdata/export-1.jsonl")
	if err != nil {
		f.Fatal(err)
	}
	lines := strings.Split(string(export), "\n")
	for i, line := range lines {
		_, entry, _ := strings.Cut(strings.TrimSuffix(line, "}"), `"entry":`)
		f.Add(uint8(i), entry)
	}
	f.Fuzz(func(t *testing.T, place uint8, text string) {
		before := strings.Join(lines[:int(place)%len(lines)], "\n") + "\n"
		hash := fmt.Sprintf("%x", sha256.Sum256([]byte(text)))
		closing := audit.ClosingLine(int64(int(place)%len(lines)), hash)
		for _, line := range []string{text, audit.EntryLine(hash, text) + "\n" + closing} {
			fold, err := audit.ReadExport(strings.NewReader(before+line), func(ledger.Entry) error { return nil })
			if err != nil && !errors.As(err, new(*audit.BadLine)) || err == nil && fold.State.Check() != nil {
				t.Errorf("%v, with the books at %+v", err, fold.State)
			}
		}
	})
}
