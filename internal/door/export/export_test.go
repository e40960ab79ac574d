package export_test

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"attest/internal/api"
	"attest/internal/diagnose/sandbox"
	"attest/internal/door/export"
	"attest/internal/ledger"
)

// distant is a local service as a server's client meets it: no callback reaches it.
type distant struct {
	api.Caller
	// beforeFetch, if set, runs between the verification and each page.
	beforeFetch func()
}

func (d distant) Call(ctx context.Context, request api.Request) (json.RawMessage, error) {
	if request.Sound = nil; request.Operation == "read_journal" && d.beforeFetch != nil {
		d.beforeFetch()
	}
	return d.Caller.Call(ctx, request)
}

// withFills plays a scenario on a journal of two entries and some fills.
func withFills(t *testing.T, fills int, scenario func(*sandbox.Script)) {
	t.Helper()
	t.Parallel()
	err := sandbox.Play(t.Context(), func(s *sandbox.Script) {
		s.Frictionless()
		for range fills {
			s.Buy("SOL", `"quantity": 0.1`).Filled("")
		}
		scenario(s)
	})
	if err != nil {
		t.Fatal(err)
	}
}

func tamper(s *sandbox.Script, statement string) {
	db, err := sql.Open("sqlite", s.Home.Ledger())
	s.Must(err)
	_, err = db.Exec(statement)
	s.Must(errors.Join(err, db.Close()))
}

func TestAServersExportIsTheLocalOne(t *testing.T) {
	withFills(t, 510, func(s *sandbox.Script) { // That is more than a page.
		expectSame := func(entries int) {
			var exports [][]string
			for _, caller := range []api.Caller{s, distant{Caller: s}} {
				var stored, parsed []string
				_, _, err := export.Journal(s.Context, caller, s.Who, func(e api.JournalEntry) error {
					stored = append(stored, e.Hash+e.Text)
					return nil
				})
				s.Must(err)
				_, _, err = export.Entries(s.Context, caller, s.Who, func(e ledger.Entry) error {
					s.Expect(e.Event != nil, "entry %d has no event", e.Seq)
					parsed = append(parsed, e.Hash+e.Text)
					return nil
				})
				s.Must(err)
				exports = append(exports, stored, parsed)
			}
			for i, got := range exports {
				s.Expect(len(got) == entries && slices.Equal(got, exports[0]), "export %d has %d entries", i, len(got))
			}
		}
		expectSame(512)
		tamper(s, `UPDATE journal SET entry = entry || ' ' WHERE seq = 506`)
		expectSame(505)
	})
}

func TestAnExportStopsAtTheFirstEntryThatCannotBeWritten(t *testing.T) {
	withFills(t, 3, func(s *sandbox.Script) {
		full := errors.New("the disk is full")
		for _, caller := range []api.Caller{s, distant{Caller: s}} {
			var last int64
			_, _, err := export.Journal(s.Context, caller, s.Who, func(e api.JournalEntry) error {
				if last = e.Seq; last == 2 {
					return full
				}
				return nil
			})
			s.Expect(errors.Is(err, full) && strings.Contains(err.Error(), "stopped at entry 2") && last == 2,
				"after entry %d: %v", last, err)
		}
	})
}

func TestAnExportFailsIfAServersJournalChangesAfterItsVerification(t *testing.T) {
	for name, change := range map[string]string{
		"a gap":        `DELETE FROM journal WHERE seq = 3`,
		"cut short":    `DELETE FROM journal WHERE seq > 3`,
		"another head": `UPDATE journal SET hash = 'abc' WHERE seq = 5`,
	} {
		t.Run(name, func(t *testing.T) {
			withFills(t, 3, func(s *sandbox.Script) {
				server := distant{s, func() { tamper(s, change) }}
				_, _, err := export.Journal(s.Context, server, s.Who, func(api.JournalEntry) error { return nil })
				s.Expect(err != nil && strings.Contains(err.Error(), "changed during the export"), "got %v", err)
			})
		})
	}
}
