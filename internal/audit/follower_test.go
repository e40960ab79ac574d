package audit_test

import (
	"strings"
	"testing"
	"time"

	"attest/internal/audit"
	"attest/internal/diagnose/sandbox"
	"attest/internal/home"
	"attest/internal/ledger"
)

// A following asks a Follower about the default account of a home, by a clock of its own.
type following struct {
	*testing.T
	audit.Follower
	books *ledger.Ledger
	now   time.Time
}

func follow(t *testing.T, folder string) *following {
	books, err := ledger.OpenSQLite(t.Context(), home.Folder(folder).Ledger(), time.Now)
	must(t, err)
	t.Cleanup(func() { must(t, books.Close()) })
	return &following{T: t, books: books, now: time.Date(2026, time.March, 2, 12, 0, 0, 0, time.UTC)}
}

// after waits, and expects a problem with some words in it, or none.
func (f *following) after(wait time.Duration, want string) (wholeAt time.Time) {
	f.Helper()
	f.now = f.now.Add(wait)
	outcome, wholeAt, err := f.Verify(f.Context(), f.books, "default", f.now)
	must(f.T, err)
	if p := outcome.Problem; (p == nil) != (want == "") || p != nil && !strings.Contains(p.String(), want) {
		f.Fatalf("the problem is %v, want %q", p, want)
	}
	return wholeAt
}

func TestAFollowerFindsWhatIsEditedBetweenTwoChecks(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		sql, want string
		within    time.Duration
	}{
		{`UPDATE accounts SET state = json_set(state, '$.cash', '9196.196')`, "cash is recorded as 9196.196", 0},
		{`UPDATE accounts SET state = '{'`, "they cannot be read", 0},
		{`DELETE FROM accounts`, "they are missing", 0},
		{`DELETE FROM journal WHERE seq > 16`, "entry 17: it is missing", 0},
		{`UPDATE journal SET entry = entry || ' ' WHERE seq = 18`, "entry 18: its hash", 0},
		{`INSERT INTO journal SELECT account, 19, hash, entry FROM journal WHERE seq = 3`, "entry 19", 0},
		{`UPDATE orders SET status = 'filled' WHERE id = 8`, "for order 8", 0},
		{`DELETE FROM orders WHERE id = 8`, "order 8 is missing", 0},
		{`UPDATE journal SET entry = replace(entry, '"50025"', '"40025"') WHERE seq = 3`, "entry 3", time.Minute},
		{`UPDATE orders SET status = 'cancelled' WHERE id = 3`, "for order 3", time.Minute},
	} {
		t.Run(c.want, func(t *testing.T) {
			folder := imported(t, fixture(t))
			f := follow(t, folder)
			f.after(0, "")
			tamper(t, folder, c.sql)
			f.after(c.within, c.want)
			f.after(time.Second, c.want)
		})
	}
}

func TestALongJournalIsRereadAtItsPaceHoweverOftenItIsAsked(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	trade(t, home.Folder(folder), 11_200)
	f := follow(t, folder)
	first := f.after(0, "")
	tamper(t, folder, `UPDATE journal SET hash = hash || 'x' WHERE seq = 10900`)
	if wholeAt := f.after(59*time.Second, ""); !wholeAt.Equal(first) {
		t.Errorf("the whole journal is said to be read at %s, not %s", wholeAt, first)
	}
	f.after(time.Second, "") // This one rereads 10,000 entries.
	began := f.now
	for range 30 {
		f.after(50*time.Millisecond, "")
	}
	f.after(time.Second, "entry 10900")

	tamper(t, folder, `UPDATE journal SET hash = rtrim(hash, 'x') WHERE seq = 10900`)
	if wholeAt := f.after(0, ""); !wholeAt.Equal(began) {
		t.Errorf("the whole journal is said to be read at %s, not %s", wholeAt, began)
	}
}

func TestAnIncrementalCheckFollowsOrdersThatRestAndEnd(t *testing.T) {
	t.Parallel()
	must(t, sandbox.Play(t.Context(), func(s *sandbox.Script) {
		const incremental = `"incremental": true`
		check := func() {
			whole := s.Do("verify", "").Has("whole_at=absent")
			s.Do("verify", incremental).Has("ok=true whole_at=2026-03-02T12:00:00Z head=" + whole.Field("head"))
		}
		check()
		for _, step := range [][2]string{
			{"paper_order", `"side": "buy", "symbol": "SOL", "quantity": 1, "limit_price": 50, "time_in_force": "gtc"`},
			{"paper_order", `"side": "buy", "symbol": "BTC", "notional": 500, "stop_loss": 40000`},
			{"amend_order", `"order_id": 1, "limit_price": 60`},
			{"cancel_order", `"order_id": 1`},
			{"reset", ""},
		} {
			s.Do(step[0], step[1]).Has("code=absent")
			check()
		}
		s.Do("verify", incremental+`, "receipt": "0123456789abcdef"`).Rejected("invalid_argument")

		// What a whole verification finds, the others take up at once.
		s.Do("report", "").Has("trades=0")
		tamper(t, string(s.Home), `UPDATE journal SET entry = entry || ' ' WHERE seq = 2`)
		s.Do("verify", "").Has("ok=false")
		s.Do("verify", incremental).Has("ok=false problem.entry=2")
		_, err := s.Call(s.Context, s.Who.With("report", nil))
		s.Expect(err != nil, "there is a report of a damaged journal")
	}))
}
