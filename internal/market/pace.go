package market

import (
	"context"
	"errors"
	"time"
)

// awaitTurn returns once a request may be sent.
func (v *venue) awaitTurn(ctx context.Context, cost, maxWait time.Duration, overdue func()) error {
	switch {
	case v.switchedOff:
		return &Failure{Kind: Down, Reason: "down (demo_feed is set to down)", Lasting: true}
	case ctx.Err() != nil:
		return unanswered(ctx)
	}
	wait, err := v.takeTurn(cost, maxWait)
	if err != nil || wait == 0 {
		return err
	}
	if wait >= patience {
		overdue()
	}
	if err := sleep(ctx, wait); err != nil {
		return err
	}
	v.cache.refresh(v.now) // an earlier request may have been told to stop
	return v.checkRetryAfter()
}

func sleep(ctx context.Context, wait time.Duration) error {
	select {
	case <-ctx.Done():
		return unanswered(ctx)
	case <-time.After(wait):
		return nil
	}
}

// takeTurn joins the queue that all processes share and returns the wait.
func (v *venue) takeTurn(cost, maxWait time.Duration) (wait time.Duration, err error) {
	if v.Pace == (Pace{}) {
		v.cache.refresh(v.now)
		return 0, v.checkRetryAfter()
	}
	v.update(func(r *record, now time.Time) {
		if err = r.checkRetryAfter(now); err != nil {
			return
		}
		if wait = v.wait(r.Backlog, cost); wait > maxWait {
			err = errQueueFull
			return
		}
		r.Backlog = span{paceClock(), r.Backlog.left(paceClock()) + cost}
	})
	return wait, err
}

// wait is how long a request would have to wait for its turn.
func (v *venue) wait(backlog span, cost time.Duration) time.Duration {
	return max(0, backlog.left(paceClock())+cost-time.Duration(v.Pace.Burst)*v.Pace.Interval)
}

// paceClock is the machine's, whatever clock the feed was given, since that is the one that requests sleep by.
func paceClock() time.Time { return time.Now().UTC() }

// A line lets the requests in it look for a spare turn one at a time, in the order that they came.
type line chan struct{}

// reachFront waits until the request is first in the line, or ctx has ended.
func (l line) reachFront(ctx context.Context) (leave func()) {
	select {
	case l <- struct{}{}:
		return func() { <-l }
	case <-ctx.Done():
		return func() {}
	}
}

func (v *venue) awaitSpareTurn(ctx context.Context, line line) error {
	defer line.reachFront(ctx)()
	defer v.mergedLine.reachFront(ctx)()
	for {
		err := v.awaitTurn(ctx, v.Pace.Interval, 0, func() {})
		if !errors.Is(err, errQueueFull) {
			return err
		}
		if err := sleep(ctx, v.wait(v.cache.record(v.key).Backlog, v.Pace.Interval)); err != nil {
			return err
		}
	}
}
