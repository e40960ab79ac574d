package market

import (
	"context"
	"errors"
	"fmt"
	"time"
)

const (
	// sourceDeadline is all that a source gets for one question, queueing included.
	sourceDeadline = 3 * time.Second
	// patience is how long a source may be silent before the next is asked.
	patience = time.Second
	// maxQueue is the longest wait for a turn that leaves time for an answer.
	maxQueue = sourceDeadline - patience
	// turnPatience is how long a request for candles waits for a turn before the next source is asked too.
	turnPatience = 500 * time.Millisecond
	pauseFor     = 30 * time.Second
)

var (
	errDeadline  = errors.New("no answer within 3s")
	errCancelled = errors.New("the call ended before it answered")
	errQueueFull = &Failure{
		Kind:   RateLimited,
		Reason: "not asked (attest is at this source's rate limit; try again in a few seconds)",
	}
)

// A venue is a source with its rate limit and pauses. Every request, whatever it asks
// for, goes through send, sendPatiently or sendAside.
type venue struct {
	Info
	source      Source
	key         string // in the cache
	cache       *Cache
	now         func() time.Time
	switchedOff bool
	// Those who want the last minutes do not stand behind one who is catching up.
	recentLine, historyLine line
	// The fronts of those two take turns. If they raced, one could lose many times running.
	mergedLine line
}

// send makes one request when the source's pace and Retry-After allow. Its cost is
// how much of the pace it uses up. It calls overdue if the turn or the answer is slow
// in coming. The caller bounds ctx by sourceDeadline.
func (v *venue) send(ctx context.Context, cost time.Duration, overdue func(), request func() error) error {
	if err := v.awaitTurn(ctx, cost, maxQueue, overdue); err != nil {
		return err
	}
	return v.observe(ctx, overdue, request)
}

// sendPatiently waits for a spare turn as long as ctx lasts, and only then starts the source's
// deadline. It never joins the queue, so a quote waits for one such request at most.
func (v *venue) sendPatiently(
	ctx context.Context, line line, overdue func(),
	deadline func(context.Context) (context.Context, context.CancelFunc), request func(context.Context) error,
) error {
	outOfTurns := time.AfterFunc(turnPatience, overdue)
	err := v.awaitSpareTurn(ctx, line)
	outOfTurns.Stop()
	if err != nil {
		return err
	}
	ctx, cancel := deadline(ctx)
	defer cancel()
	return v.observe(ctx, overdue, func() error { return request(ctx) })
}

// sendAside makes a request that the caller can do without. It waits little for its turn
// and for the answer, and a failure pauses nothing, though a Retry-After is obeyed.
func (v *venue) sendAside(ctx context.Context, cost time.Duration, request func(context.Context) error) error {
	if err := v.awaitTurn(ctx, cost, patience, func() {}); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	err := request(ctx)
	if failure, ok := errors.AsType[*Failure](err); ok && failure.RetryAfter > 0 {
		v.update(func(r *record, now time.Time) { r.bar(now, failure.RetryAfter) })
	}
	return err
}

// observe makes a request and records what the outcome says about the source.
func (v *venue) observe(ctx context.Context, overdue func(), request func() error) error {
	// The pause is written before the next source is asked, because this process
	// may exit as soon as that one answers.
	silence := time.AfterFunc(patience, func() {
		v.pause(0)
		overdue()
	})
	err := request()
	prompt := silence.Stop()

	failure, _ := errors.AsType[*Failure](err)
	switch {
	case failure != nil && failure.RetryAfter > 0:
		v.pause(failure.RetryAfter)
		return fmt.Errorf("%w, and asks for no request for %s", err, failure.RetryAfter)
	case err != nil && ctx.Err() != nil:
		return unanswered(ctx)
	case err != nil && (KindOf(err) == Down || KindOf(err) == RateLimited):
		v.pause(0)
	case prompt && v.paused():
		v.update(func(r *record, now time.Time) { r.Pause = pause{span: span{now, pauseFor}, Lifted: true} })
	}
	return err
}

func (v *venue) checkRetryAfter() error { return v.cache.record(v.key).checkRetryAfter(v.now()) }

func (v *venue) paused() bool {
	p := v.cache.record(v.key).Pause
	return !p.Lifted && p.covers(v.now())
}

// pause sends the source to the back of the order, and bars it for retryAfter.
func (v *venue) pause(retryAfter time.Duration) {
	v.update(func(r *record, now time.Time) {
		r.Pause = pause{span: span{now, pauseFor}}
		r.bar(now, retryAfter)
	})
}

func (v *venue) update(change func(r *record, now time.Time)) { v.cache.update(v.key, v.now, change) }

func unanswered(ctx context.Context) error {
	if cause := context.Cause(ctx); errors.Is(cause, errDeadline) || errors.Is(cause, errHistoryDeadline) {
		return cause
	}
	return errCancelled
}

// withDeadline starts the time that a source gets for one question.
func withDeadline(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, sourceDeadline, errDeadline)
}
