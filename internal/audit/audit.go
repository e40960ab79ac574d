// Package audit checks a journal: the chain of hashes, and every entry against
// the books that the ones before it leave. A journal in a ledger and one in an
// export go through the same Fold.
package audit

import (
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"attest/internal/account"
	"attest/internal/ledger"
)

// A Part is where a Problem was found.
type Part string

// Only a problem in the Journal means that history was lost or changed. The
// Balances and the index of Orders are caches of it.
const (
	Journal  Part = "journal"
	Balances Part = "balances"
	Orders   Part = "orders"
	Receipt  Part = "receipt"
)

// A Problem is a flaw in the stored data: this version of attest would not have written it.
type Problem struct {
	Part Part `json:"part"`
	// Entry is the bad entry or, outside the journal, the one that was compared with.
	Entry  int64  `json:"entry"`
	Reason string `json:"reason"`
	// newer is set for an entry that only a newer attest can judge.
	newer bool
}

func problemf(part Part, entry int64, format string, args ...any) *Problem {
	return &Problem{Part: part, Entry: entry, Reason: strings.ReplaceAll(fmt.Sprintf(format, args...), "\n", "; ")}
}

// String says where the problem is and what it is.
func (p Problem) String() string {
	switch p.Part {
	case Balances:
		return fmt.Sprintf("the balances after entry %d: %s", p.Entry, p.Reason)
	case Orders:
		return fmt.Sprintf("the index of orders at entry %d: %s", p.Entry, p.Reason)
	case Receipt:
		return p.Reason
	}
	return fmt.Sprintf("entry %d: %s", p.Entry, p.Reason)
}

// A Fold checks a journal entry by entry, and holds the state that the entries so
// far give. The zero value accepts the first entry of any account.
type Fold struct {
	Account        string
	Entries, Fills int64
	// Head is the hash of the last entry, and HeadTime its time.
	Head     string
	HeadTime time.Time
	// State is not to be used after a problem.
	State account.State
}

// add checks the next entry, as ledger.ParseEntry gave it, and folds it in.
func (f *Fold) add(entry ledger.Entry, err error) *Problem {
	if err == nil {
		err = f.apply(entry)
	}
	if err != nil {
		problem := problemf(Journal, f.Entries+1, "%v", err)
		problem.newer = errors.Is(err, account.ErrNewer)
		return problem
	}
	f.Account, f.Entries, f.Head, f.HeadTime = entry.Account, entry.Seq, entry.Hash, entry.Time
	if _, filled := entry.Event.(account.Filled); filled {
		f.Fills++
	}
	return nil
}

func (f *Fold) apply(entry ledger.Entry) (err error) {
	switch {
	case !utf8.ValidString(entry.Text) || strings.Contains(entry.Text, "\r") || strings.Contains(entry.Text, "\n"):
		err = errors.New("it is not one line of UTF-8")
	case entry.Account != f.Account && f.Account != "" || entry.Account == "":
		err = fmt.Errorf("it belongs to account %.70q, not %.70q", entry.Account, f.Account)
	case entry.Seq != f.Entries+1:
		err = fmt.Errorf("entry %d stands in its place", entry.Seq)
	case entry.Prev != f.Head:
		err = fmt.Errorf("it follows hash %.64q but entry %d hashes to %q", entry.Prev, f.Entries, f.Head)
	case entry.Time.Before(f.HeadTime):
		err = fmt.Errorf("it is dated %s, before entry %d at %s",
			entry.Time.Format(time.RFC3339Nano), f.Entries, f.HeadTime.Format(time.RFC3339Nano))
	default:
		if err = f.State.Audit(entry.Event); err == nil {
			err = f.State.Apply(entry.Event)
		}
	}
	return err
}
