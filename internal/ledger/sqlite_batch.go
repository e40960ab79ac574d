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

// A writeQueue holds the durable writes that wait for SQLite's one writer. Whoever
// gets the connection does them all in one transaction, so that a busy server
// syncs the disk once for many orders. None is answered before that sync.
type writeQueue struct {
	mu      sync.Mutex
	waiting []*queuedWrite
}

type queuedWrite struct {
	work func(conn) error
	done chan error
}

func (q *writeQueue) join(work func(conn) error) *queuedWrite {
	w := &queuedWrite{work, make(chan error, 1)}
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting = append(q.waiting, w)
	return w
}

// leave withdraws a write, unless a batch already has it.
func (q *writeQueue) leave(w *queuedWrite) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	i := slices.Index(q.waiting, w)
	if i >= 0 {
		q.waiting = slices.Delete(q.waiting, i, i+1)
	}
	return i >= 0
}

// giveUp withdraws a write and returns cause. If a batch already has the write, it
// may still be committed, so giveUp waits for its real outcome.
func (q *writeQueue) giveUp(w *queuedWrite, cause error) error {
	if q.leave(w) {
		return cause
	}
	return <-w.done
}

func (q *writeQueue) take() []*queuedWrite {
	q.mu.Lock()
	defer q.mu.Unlock()
	n := min(len(q.waiting), maxBatch)
	batch := slices.Clone(q.waiting[:n])
	q.waiting = slices.Delete(q.waiting, 0, n)
	return batch
}

// writeInBatch does some work durably, together with whatever else is waiting.
func (p *sqlitePool) writeInBatch(ctx context.Context, work func(conn) error) error {
	w, patience := p.queue.join(work), time.After(lockWait)
	for len(w.done) == 0 {
		select {
		case err := <-w.done:
			return err
		case p.writer.gate <- struct{}{}:
			p.commitWaiting(context.WithoutCancel(ctx))
		case <-patience:
			return p.queue.giveUp(w, errLocked)
		case <-ctx.Done():
			return p.queue.giveUp(w, ctx.Err())
		}
	}
	return <-w.done
}

// commitWaiting commits the next batch and leaves the writer's gate, which the caller has
// entered. A write that returns an error is undone alone; a failed statement fails them all.
func (p *sqlitePool) commitWaiting(ctx context.Context) {
	batch := p.queue.take()
	outcomes := make([]error, len(batch))
	shared := p.lend(ctx, &p.writer, func(c *sqliteConn) error {
		if len(batch) == 0 {
			return nil
		}
		return c.transact(synced, func(conn) error {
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
	p.writer.leave()
	for i, w := range batch {
		w.done <- cmp.Or(shared, outcomes[i])
	}
}

// run turns a panic into an error, since it may be on another caller's goroutine.
func (w *queuedWrite) run(c conn) (err error) {
	defer func() {
		if bug := recover(); bug != nil {
			err = fmt.Errorf("internal error: %v", bug)
		}
	}()
	return w.work(c)
}

// undoable does part of a transaction, and undoes that part if it fails.
func (c *sqliteConn) undoable(work func(conn) error) error {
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
