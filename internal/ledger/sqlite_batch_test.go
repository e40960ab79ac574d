package ledger

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/money"
)

func TestAFailureInABatchUndoesOnlyItself(t *testing.T) {
	l, err := OpenSQLite(t.Context(), filepath.Join(t.TempDir(), "attest.db"), time.Now)
	must(t, err)
	defer l.Close()
	must(t, l.Create(t.Context(), testAccount, account.Spot, money.Int(1000)))

	// With the writer's connection taken, all the writes queue up for one batch.
	pool := l.engine.(*sqliteEngine).sqlitePool
	must(t, pool.writer.enter(t.Context(), lockWait))
	impatient, giveUp := context.WithCancel(t.Context())
	errRegret, errs := errors.New("regret"), make([]error, 9)
	var all sync.WaitGroup
	for i := range errs {
		all.Go(func() {
			errs[i] = l.Update(t.Context(), testAccount, func(tx *Tx) error {
				err := buy(tx, fmt.Sprint(i))
				if i%3 == 2 {
					panic("a bug")
				}
				return errors.Join(err, []error{nil, errRegret}[i%3])
			})
		})
	}
	for queued := 0; queued < len(errs); runtime.Gosched() {
		pool.queue.mu.Lock()
		queued = len(pool.queue.waiting)
		pool.queue.mu.Unlock()
	}
	giveUp()
	if err := l.Update(impatient, testAccount, buying("late")); !errors.Is(err, context.Canceled) {
		t.Errorf("a caller who gave up got %v", err)
	}
	pool.writer.leave()
	all.Wait()

	for i, err := range errs {
		if (err == nil) != (i%3 == 0) || errors.Is(err, errRegret) != (i%3 == 1) {
			t.Errorf("write %d: %v", i, err)
		}
	}
	s := snapshotOf(t, l).State
	tablesAgree := countRows(t, l, "orders") == 3 && int64(countRows(t, l, "journal")) == s.Seq
	if s.Buys != 3 || s.Cash.String() != "970" || !tablesAgree {
		t.Errorf("%+v", s)
	}
}
