package ledger

import (
	"errors"
	"testing"

	"attest/internal/account"
	"attest/internal/money"
)

func openOn(t *testing.T, l *Ledger, name, recording string) error {
	t.Helper()
	return l.CreateReplay(t.Context(), name, money.Int(1000), account.Replay{Recording: recording}, newStore(t).now)
}

func TestATwinHasTheSameBlocksAndAClaim(t *testing.T) {
	l := newStore(t).open()
	shorter, same, longer := recordMinutes(t, l, 2), recordMinutes(t, l, 3), recordMinutes(t, l, 4)
	own := recordMinutes(t, l, 3)
	expect := func(want string) {
		t.Helper()
		if twin, err := l.Twin(t.Context(), own); twin != want || err != nil {
			t.Errorf("the twin is %q, not %q (%v)", twin, want, err)
		}
	}
	must(t, errors.Join(openOn(t, l, "a", shorter), openOn(t, l, "b", longer)))
	expect("")
	must(t, openOn(t, l, "c", same))
	expect(same)
	tamper(t, l, `UPDATE candle_blocks SET candles = 'other' WHERE through = 60000 AND recording = '`+same+`'`)
	expect("")
}

func TestCandlesGoWithTheirLastClaim(t *testing.T) {
	l, ctx := newStore(t).open(), t.Context()
	recording := recordMinutes(t, l, 300)
	blind, err := l.AddDisguise(ctx, recording, "secret")
	trial := Trial{Name: "t", Recording: blind, Progress: map[string]string{"t-1": ""}}
	must(t, errors.Join(err, openOn(t, l, "plain", recording), openOn(t, l, "t-1", blind), l.AddTrial(ctx, trial)))
	trial.Name = "T"
	if err := l.AddTrial(ctx, trial); !errors.Is(err, ErrTrialExists) {
		t.Errorf("a second trial of that name: %v", err)
	}
	trial.Name = "t"
	for _, name := range []string{"plain", "t-1"} {
		if must(t, l.DeleteReplay(ctx, name)); countRows(t, l, "candle_blocks") != 300 {
			t.Fatalf("the candles went with %s", name)
		}
	}
	must(t, l.DeleteTrial(ctx, trial))
	for _, table := range []string{"candle_blocks", "recordings", "disguises", "trials", "trial_periods", "journal"} {
		if n := countRows(t, l, table); n > 0 {
			t.Errorf("%s has %d rows", table, n)
		}
	}
	if err := openOn(t, l, "late", recording); !errors.Is(err, errRecordingGone) {
		t.Errorf("an account on deleted candles: %v", err)
	}
}

func TestADeletedAccountLeavesNothingToItsName(t *testing.T) {
	l, ctx := newStore(t).open(), t.Context()
	must(t, openOn(t, l, testAccount, recordMinutes(t, l, 1)))
	must(t, errors.Join(l.Update(ctx, testAccount, buying("a")), l.Update(ctx, testAccount, noting("s"))))
	for _, role := range []string{"agent", "owner"} {
		must(t, l.write(ctx, synced, func(c conn) error {
			return c.exec(`INSERT INTO tokens VALUES ($1, $1, $1, $2, '', 1, 0)`, role, testAccount)
		}))
	}
	must(t, l.DeleteReplay(ctx, testAccount))
	for _, table := range append([]string{"accounts", "journal", "orders"}, sessionTables...) {
		if n := countRows(t, l, table); n > 0 {
			t.Errorf("%s has %d rows", table, n)
		}
	}
	if n := countRows(t, l, "tokens WHERE revoked = 0 AND role = 'owner' OR revoked > 0 AND role = 'agent'"); n != 2 {
		t.Error("the agent's token is in force, or the owner's is not")
	}
	must(t, l.Create(ctx, testAccount, account.Spot, money.Int(1000)))
	if err := l.DeleteReplay(ctx, testAccount); !errors.Is(err, ErrNotReplay) {
		t.Errorf("deleting a live account: %v", err)
	}
}
