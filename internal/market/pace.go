package market

import (
	"context"
	"errors"
	"time"
)

// A Pace allows Burst requests at once and then one in each interval. The zero
// value sets no limit.
type Pace struct {
	Interval time.Duration
	Burst    int
	// DepthCost and RulesCost are how many requests those two count as, if more than one.
	DepthCost, RulesCost int
	// TopInterval replaces Interval for the top of a book, if that may be asked for more often.
	TopInterval time.Duration
}

// A Toll is what one request takes from a rate limit.
type Toll struct {
	// Limit names a limit that an endpoint has to itself. It is empty for the source's Pace.
	Limit string
	// Cost is the time that the request uses up, and Allowance how much of that may be used at once.
	Cost, Allowance time.Duration
}

// Turns is the toll of a request that counts as n, and as one at least.
func (p Pace) Turns(n int) Toll { return p.toll(time.Duration(max(1, n)) * p.Interval) }

func (p Pace) toll(cost time.Duration) Toll {
	return Toll{Cost: cost, Allowance: time.Duration(p.Burst) * p.Interval}
}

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
