package ledger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"
)

// maxBatch bounds how long the first write of a batch waits for the last.
const maxBatch = 64

// A queue holds the durable writes that wait for SQLite's one writer. Whoever
// gets the connection does them all in one transaction, so that a busy server
// syncs the disk once for many orders. None is answered before that sync.
type queue struct {
	mu      sync.Mutex
	waiting []*write
}

type write struct {
	work func(*conn) error
	done chan error
}

func (q *queue) join(work func(*conn) error) *write {
	w := &write{work, make(chan error, 1)}
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting = append(q.waiting, w)
	return w
}

// leave withdraws a write, unless it has been taken up.
func (q *queue) leave(w *write) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	i := slices.Index(q.waiting, w)
	if i >= 0 {
		q.waiting = slices.Delete(q.waiting, i, i+1)
	}
	return i >= 0
}

// giveUp withdraws a write for a cause. One that has been taken up may yet be
// kept, so its own outcome is awaited instead.
func (q *queue) giveUp(w *write, cause error) error {
	if q.leave(w) {
		return cause
	}
	return <-w.done
}

func (q *queue) take() []*write {
	q.mu.Lock()
	defer q.mu.Unlock()
	n := min(len(q.waiting), maxBatch)
	batch := slices.Clone(q.waiting[:n])
	q.waiting = slices.Delete(q.waiting, 0, n)
	return batch
}

// batched does some work durably, together with whatever else is waiting.
func (l *Ledger) batched(ctx context.Context, work func(*conn) error) error {
	w, patience := l.queue.join(work), time.After(lockWait)
	for len(w.done) == 0 {
		select {
		case err := <-w.done:
			return err
		case l.pool.writers.slots <- struct{}{}:
			l.commitWaiting(context.WithoutCancel(ctx))
		case <-patience:
			return l.queue.giveUp(w, errLocked)
		case <-ctx.Done():
			return l.queue.giveUp(w, ctx.Err())
		}
	}
	return <-w.done
}

// commitWaiting is called having entered the writers' lane, and leaves it. A write
// that returns an error is taken back alone; a failed statement fails them all.
func (l *Ledger) commitWaiting(ctx context.Context) {
	batch := l.queue.take()
	outcomes := make([]error, len(batch))
	shared := l.pool.lend(ctx, &l.pool.writers, func(c *conn) error {
		if len(batch) == 0 {
			return nil
		}
		if err := l.engine.begin(c, synced); err != nil {
			return err
		}
		return c.finish(func() error {
			if len(batch) == 1 {
				return batch[0].run(c)
			}
			for i, w := range batch {
				outcomes[i] = c.undoable(w.run)
				if c.failed {
					return outcomes[i]
				}
			}
			return nil
		})
	})
	for i, w := range batch {
		w.done <- cmp.Or(shared, outcomes[i])
	}
}

// run turns a panic into an error, since it may be running on another caller's behalf.
func (w *write) run(c *conn) (err error) {
	defer func() {
		if bug := recover(); bug != nil {
			err = fmt.Errorf("internal error: %v", bug)
		}
	}()
	return w.work(c)
}

// undoable does part of a transaction, and takes that part back if it fails.
func (c *conn) undoable(work func(*conn) error) error {
	if err := c.exec("SAVEPOINT part"); err != nil {
		return err
	}
	err := work(c)
	if err != nil && !c.failed {
		err = cmp.Or(c.exec("ROLLBACK TO part"), err)
	}
	if c.failed {
		return cmp.Or(err, errors.New("a statement failed"))
	}
	return cmp.Or(c.exec("RELEASE part"), err)
}
