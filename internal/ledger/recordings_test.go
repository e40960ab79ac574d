package ledger

import (
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/money"
)

// recordMinutes stores a block for each minute since 1970, holding that minute's time.
func recordMinutes(t *testing.T, l *Ledger, count int) string {
	t.Helper()
	id, err := l.StartRecording(t.Context())
	must(t, err)
	blocks := make([]Block, count)
	for i := range blocks {
		through := time.Unix(int64(60*i), 0).UTC()
		blocks[i] = Block{Symbol: "SOLUSDT", Through: through, Candles: through.Format(time.TimeOnly)}
	}
	must(t, l.AddBlocks(t.Context(), id, blocks))
	return id
}

func TestBlockFromFindsTheFirstBlockThatReachesATime(t *testing.T) {
	l := newStore(t).open()
	recordMinutes(t, l, 9)
	id := recordMinutes(t, l, 3)
	for seconds, want := range map[int64]string{0: "00:00:00", 1: "00:01:00", 120: "00:02:00", 121: ""} {
		if got, err := l.BlockFrom(t.Context(), id, "SOLUSDT", time.Unix(seconds, 0)); err != nil || got != want {
			t.Errorf("from second %d: got %q, %v; want %q", seconds, got, err, want)
		}
	}
}

func TestOnlyAbandonedRecordingsAreDropped(t *testing.T) {
	s := newStore(t)
	l := s.open()
	claimed := recordMinutes(t, l, 1)
	must(t, l.CreateReplay(t.Context(), testAccount, money.Int(1000), account.Replay{Recording: claimed}, s.now))
	recordMinutes(t, l, 600)
	s.now = s.now.Add(abandonedAfter)
	recordMinutes(t, l, 10)
	if got := countRows(t, l, "candle_blocks"); got != 611 {
		t.Fatalf("%d blocks are left while every import may still be running", got)
	}
	s.now = s.now.Add(time.Second)
	recordMinutes(t, l, 0)
	blocks, recordings := countRows(t, l, "candle_blocks"), countRows(t, l, "recordings")
	if blocks != 11 || recordings != 3 {
		t.Errorf("got %d blocks in %d recordings, want 11 in 3", blocks, recordings)
	}
}
