package market

import (
	"context"
	"errors"
	"time"
)

// awaitTurn returns once a request may be sent.
func (v *venue) awaitTurn(ctx context.Context, toll Toll, maxWait time.Duration, overdue func()) error {
	switch {
	case v.switchedOff:
		return &Failure{Kind: Down, Reason: "down (demo_feed is set to down)", Lasting: true}
	case ctx.Err() != nil:
		return unanswered(ctx)
	}
	wait, err := v.takeTurn(toll, maxWait)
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
func (v *venue) takeTurn(toll Toll, maxWait time.Duration) (wait time.Duration, err error) {
	if v.Pace == (Pace{}) {
		v.cache.refresh(v.now)
		return 0, v.checkRetryAfter()
	}
	v.update(func(r *record, now time.Time) {
		if err = r.checkRetryAfter(now); err != nil {
			return
		}
		if wait = toll.wait(r.backlog(toll)); wait > maxWait {
			err = errQueueFull
			return
		}
		r.setBacklog(toll, span{paceClock(), r.backlog(toll).left(paceClock()) + toll.Cost})
	})
	return wait, err
}

// wait is how long a request would have to wait for its turn.
func (t Toll) wait(backlog span) time.Duration {
	return max(0, backlog.left(paceClock())+t.Cost-t.Allowance)
}

// isBusy reports whether over half of what a limit allows at once is used up.
func (v *venue) isBusy(toll Toll) bool {
	return v.cache.backlog(v.key, toll).left(paceClock()) > toll.Allowance/2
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

// lines are those of one rate limit.
type lines struct {
	// Those who want the last minutes do not stand behind one who is catching up.
	recent, history line
	// The fronts of those two take turns. If they raced, one could lose many times running.
	merged line
}

func (v *venue) awaitSpareTurn(ctx context.Context, toll Toll, recent bool) error {
	stored, _ := v.lines.LoadOrStore(toll.Limit, &lines{make(line, 1), make(line, 1), make(line, 1)})
	lines := stored.(*lines)
	own := lines.history
	if recent {
		own = lines.recent
	}
	defer own.reachFront(ctx)()
	defer lines.merged.reachFront(ctx)()
	for {
		err := v.awaitTurn(ctx, toll, 0, func() {})
		if !errors.Is(err, errQueueFull) {
			return err
		}
		if err := sleep(ctx, toll.wait(v.cache.backlog(v.key, toll))); err != nil {
			return err
		}
	}
}
