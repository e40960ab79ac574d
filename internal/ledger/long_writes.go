package ledger

import (
	"context"
	"time"
)

// maxRest bounds the rest after a write that mostly waited for the lock itself.
const maxRest = 200 * time.Millisecond

// turns spaces out the writes of a long job. SQLite has one write lock and no queue for it: other
// processes poll. So the lock stays free, between turns, for half as long as the last one took.
type turns struct {
	ledger *Ledger
	next   time.Time
}

// take waits for the job's next turn, and calls write.
func (t *turns) take(ctx context.Context, write func() error) error {
	if !t.ledger.Networked() {
		time.Sleep(time.Until(t.next))
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	began := time.Now()
	err := write()
	t.next = time.Now().Add(min(time.Since(began)/2, maxRest))
	return err
}

// writeUntilDone repeats a step, with a transaction and a turn for each.
func (l *Ledger) writeUntilDone(ctx context.Context, step func(conn) (done bool, err error)) (err error) {
	job := turns{ledger: l}
	for done := false; !done && err == nil; {
		err = job.take(ctx, func() error {
			return l.write(ctx, synced, func(c conn) (err error) {
				done, err = step(c)
				return err
			})
		})
	}
	return err
}
