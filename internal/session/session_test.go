package session

import (
	"maps"
	"path/filepath"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/claims"
	"attest/internal/ledger"
	"attest/internal/money"
	"attest/internal/test/testkit"
)

var oneSOL = account.Request{Symbol: "SOLUSDT", Side: account.Buy, Quantity: money.Int(1)}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// An update does some work in a transaction of its own, after a wait.
type update func(wait time.Duration, work func(*ledger.Tx))

// onEachDatabase runs a test on a replay account, whose clock a test can move on any database.
func onEachDatabase(t *testing.T, test func(t *testing.T, start time.Time, after update)) {
	for name, open := range map[string]func(*testing.T) (*ledger.Ledger, error){
		"sqlite": func(t *testing.T) (*ledger.Ledger, error) {
			return ledger.OpenSQLite(t.Context(), filepath.Join(t.TempDir(), "attest.db"), time.Now)
		},
		"postgres": func(t *testing.T) (*ledger.Ledger, error) {
			return ledger.OpenPostgres(t.Context(), testkit.StartPostgres(t).URL)
		},
	} {
		t.Run(name, func(t *testing.T) {
			books, err := open(t)
			must(t, err)
			defer books.Close()
			start := time.Date(2026, time.March, 2, 12, 0, 0, 0, time.UTC)
			recording, err := books.StartRecording(t.Context())
			must(t, err)
			replay := account.Replay{Recording: recording, IntervalSeconds: 60}
			must(t, books.CreateReplay(t.Context(), "main", money.Int(1000), replay, start))
			test(t, start, func(wait time.Duration, work func(*ledger.Tx)) {
				must(t, books.Remember(t.Context(), "main", func(tx *ledger.Tx) error {
					tx.SetClock(tx.Now.Add(wait))
					work(tx)
					return nil
				}))
			})
		})
	}
}

func TestADuplicateIsOfOneSessionInsideTheWindow(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, _ time.Time, after update) {
		after(0, func(tx *ledger.Tx) { must(t, In(tx, "chat").NoteAccepted(account.Order{ID: 7, Request: oneSOL})) })
		sell := oneSOL
		sell.Side = account.Sell
		want := account.Duplicate{OrderID: 7, Age: 4 * time.Second, Left: 6 * time.Second}
		after(4*time.Second, func(tx *ledger.Tx) {
			for _, c := range []struct {
				session string
				request account.Request
				window  time.Duration
				found   bool
			}{
				{"chat", oneSOL, 10 * time.Second, true},
				{"chat", oneSOL, 4 * time.Second, false},
				{"chat", sell, 10 * time.Second, false},
				{"cron", oneSOL, 10 * time.Second, false},
			} {
				got, err := In(tx, c.session).DuplicateOf(c.request, c.window)
				if err != nil || c.found != (got != nil) || c.found && *got != want {
					t.Errorf("%+v: got %+v (%v)", c, got, err)
				}
			}
		})
	})
}

func TestWhatWasToldIsOneSessionsForTwoMinutes(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, _ time.Time, after update) {
		expect := func(s Session, want int) {
			t.Helper()
			if told, _, err := s.Told(); err != nil || len(told) != want {
				t.Errorf("session %s was told %v (%v), not %d figures", s.id, told, err, want)
			}
		}
		after(0, func(tx *ledger.Tx) {
			equity := []claims.Figure{{Field: claims.Equity, Value: money.Int(7)}}
			must(t, In(tx, "chat").NoteTold(tx.State.MovedSeq, equity))
		})
		after(toldMemory, func(tx *ledger.Tx) {
			expect(In(tx, "chat"), 1)
			expect(In(tx, "cron"), 0)
			expect(In(tx, "cron").WholeAccount(), 1)
		})
		after(time.Millisecond, func(tx *ledger.Tx) { expect(In(tx, "chat"), 0) })
	})
}

func TestAPeriodIsCountedAndItsLatestAreListed(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, start time.Time, after update) {
		for minute := range int64(30) {
			after(time.Minute, func(tx *ledger.Tx) {
				code := []account.Code{account.NoQuote, account.KillSwitch}[minute%2]
				mistakes := []claims.Mistake{{Field: claims.Cash, Claimed: money.Int(minute)}, {Field: claims.Equity}}
				must(t, In(tx, "chat").NoteRefused(oneSOL, code))
				must(t, NoteChecked(tx, claims.Report{Checked: 1}))
				must(t, NoteChecked(tx, claims.Report{Checked: 3, Wrong: mistakes}))
			})
		}

		from, to, last := start.Add(3*time.Minute), start.Add(28*time.Minute), start.Add(27*time.Minute)
		after(0, func(tx *ledger.Tx) {
			refusals, err := CountRefusals(tx, from, to, 0)
			must(t, err)
			byCode := map[account.Code]int64{account.NoQuote: 13, account.KillSwitch: 12}
			newest := Refused{Time: last, Symbol: "SOLUSDT", Side: account.Buy, Code: account.NoQuote}
			if refusals.Total != 25 || !maps.Equal(refusals.ByCode, byCode) || len(refusals.Latest) != latestListed ||
				refusals.Latest[0] != newest {
				t.Errorf("refusals: %+v", refusals)
			}
			if later, err := CountRefusals(tx, from, to, tx.State.Seq+1); later.Total != 0 || err != nil {
				t.Errorf("refusals after the next entry: %+v (%v)", later, err)
			}

			tally, err := TallyClaims(tx, from, to)
			must(t, err)
			if tally.Replies != 50 || tally.Checked != 100 || tally.Wrong != 50 || len(tally.Latest) != latestListed ||
				!tally.Latest[0].Time.Equal(last) || !tally.Latest[0].Claimed.Equal(money.Int(26)) {
				t.Errorf("tally: %+v", tally)
			}
		})
	})
}
