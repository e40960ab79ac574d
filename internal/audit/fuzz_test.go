package audit_test

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"
	"regexp"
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

// Were the quick decoder to differ, a crafted entry could tell attest one thing and other readers another.
func FuzzAnEntryReadsAsTheStandardLibraryReadsIt(f *testing.F) {
	for _, export := range []string{fixture(f), fixture2(f), fixture3(f), fixture4(f)} {
		for _, text := range textsOf(export) {
			f.Add(text)
		}
	}
	// Each field is also given again, in the ways on which decoders tend to differ.
	fill := textsOf(fixture4(f))[9]
	for _, field := range regexp.MustCompile(`"\w+":`).FindAllStringIndex(fill, -1) {
		name, before, after := fill[field[0]:field[1]], fill[:field[0]], fill[field[0]:]
		f.Add(before + strings.ToUpper(name) + after[len(name):])
		for _, value := range []string{
			`null`, `1`, `1.0`, `01`, `true`, `{}`, `[]`, `""`,
			`"\u0031"`, `"\ud800"`, "\"\t\"", `"2026-03-02T1:00:00Z"`, `"2026-03-02T12:00>00Z"`,
		} {
			f.Add(before + name + value + "," + after)
			f.Add(before + strings.Replace(after, "}", ","+name+value+"}", 1))
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		entry, err := ledger.ParseEntry([]byte(text), fmt.Sprintf("%x", sha256.Sum256([]byte(text))))
		if err != nil {
			return
		}
		var standard struct {
			Account, Prev, Kind string
			Seq                 int64
			Data                json.RawMessage
		}
		event := reflect.New(reflect.TypeOf(entry.Event)).Interface()
		must(t, errors.Join(json.Unmarshal([]byte(text), &standard), json.Unmarshal(standard.Data, event)))
		got, _ := json.Marshal([]any{entry.Account, entry.Prev, entry.Event.Kind(), entry.Seq, entry.Event})
		want, _ := json.Marshal([]any{standard.Account, standard.Prev, standard.Kind, standard.Seq, event})
		if string(got) != string(want) {
			t.Errorf("it reads as\n%s, not as\n%s", got, want)
		}
	})
}
