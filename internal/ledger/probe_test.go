package ledger

import (
	"errors"
	"strings"
	"testing"

	"attest/internal/test/testkit"
)

func TestAProbeChangesNothing(t *testing.T) {
	l := newStore(t).funded()
	before := storedAccount(t, l)
	must(t, l.ProbeWriting(t.Context()))
	if expectRows(t, l, 1, 0); storedAccount(t, l) != before {
		t.Error("the account changed")
	}
}

func TestAProbeFindsAStuckLock(t *testing.T) {
	s := newStore(t)
	holder, prober := s.funded(), s.open()
	must(t, holder.Update(t.Context(), testAccount, func(*Tx) error {
		if err := prober.ProbeWriting(t.Context()); !errors.Is(err, errLocked) {
			t.Errorf("got %v", err)
		}
		return nil
	}))
}

func TestPostgresProbeFindsALockedTable(t *testing.T) {
	l := fundedAt(t, newSchema(t, testkit.StartPostgres(t).URL, ""))
	must(t, l.write(t.Context(), synced, func(c conn) error {
		must(t, c.script("LOCK TABLE orders IN SHARE MODE"))
		if err := l.ProbeWriting(t.Context()); !errors.Is(err, errLocked) {
			t.Errorf("got %v", err)
		}
		return nil
	}))
}

func TestPostgresThatIsReadOnlyIsReadAndNamed(t *testing.T) {
	url := newSchema(t, testkit.StartPostgres(t).URL, "")
	writer := fundedAt(t, url)
	must(t, writer.Update(t.Context(), testAccount, buying("a")))
	tamper(t, writer, `UPDATE accounts SET state = (state::jsonb - 'version')::text`)

	l, err := OpenPostgres(t.Context(), url+"&default_transaction_read_only=on")
	must(t, err)
	defer l.Close()
	if buys := snapshotOf(t, l).State.Buys; buys != 1 {
		t.Errorf("the outdated balances fold to %d buys", buys)
	}
	for _, err := range []error{l.ProbeWriting(t.Context()), l.Update(t.Context(), testAccount, buying("b"))} {
		if !errors.Is(err, ErrUnwritable) || !strings.Contains(err.Error(), "primary server") {
			t.Errorf("got %v", err)
		}
	}
}
