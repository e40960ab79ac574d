package market

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"attest/internal/account"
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
// for, goes through send, sendPatiently, sendAside or sendSpare.
type venue struct {
	Info
	source      Source
	top         TopReader // nil if the source is none
	key         string    // in the cache
	cache       *Cache
	now         func() time.Time
	switchedOff bool
	cacheFor    time.Duration
	// lines holds the *lines of each of the source's limits.
	lines sync.Map

	// stocks is set in place of source at the venue of stocks.
	stocks StockSource

	// The rest is set at a venue of perpetuals.
	perps PerpSource
	Traits
	contracts memo[map[account.Symbol]Contract]
	marks     memo[map[account.Symbol]Mark]
	forecasts memo[Schedule]
	readTiers sync.Map // by symbol
	// pageLines holds a line for recent pages to settle by, and one for the others.
	pageLines sync.Map
}

// send makes one request when the source's pace and Retry-After allow. It calls overdue
// if the turn or the answer is slow in coming. The caller bounds ctx by sourceDeadline.
func (v *venue) send(ctx context.Context, toll Toll, overdue func(), request func() error) error {
	if err := v.awaitTurn(ctx, toll, maxQueue, overdue); err != nil {
		return err
	}
	return v.observe(ctx, overdue, request)
}

// sendPatiently waits for a spare turn as long as ctx lasts, and only then starts the source's
// deadline. It never joins the queue, so a quote waits for one such request at most.
func (v *venue) sendPatiently(
	ctx context.Context, toll Toll, recent bool, overdue func(),
	deadline func(context.Context) (context.Context, context.CancelFunc), request func(context.Context) error,
) error {
	outOfTurns := time.AfterFunc(turnPatience, overdue)
	err := v.awaitSpareTurn(ctx, toll, recent)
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
func (v *venue) sendAside(
	ctx context.Context, toll Toll, answerIn time.Duration, request func(context.Context) error,
) error {
	if err := v.awaitTurn(ctx, toll, patience, func() {}); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, answerIn)
	defer cancel()
	return v.obey(request(ctx))
}

// shareAside is sendAside for a question that orders which come together share. The request leaves
// its answer in the cache, and goes on when a caller gives up. Only that is an error.
func (v *venue) shareAside(
	ctx context.Context, question string, toll Toll, answerIn time.Duration, request func(context.Context) error,
) error {
	answered := v.cache.asides.DoChan(v.key+" "+question, func() (any, error) {
		return nil, v.sendAside(context.WithoutCancel(ctx), toll, answerIn, request)
	})
	select {
	case <-answered:
		return nil
	case <-ctx.Done():
		return unanswered(ctx)
	}
}

// sendSpare waits for a spare turn like sendPatiently. It is for a perpetual's marks and funding,
// whose endpoints say nothing about the source's quotes, so a failure pauses nothing.
func (v *venue) sendSpare(ctx context.Context, toll Toll, request func(context.Context) error) error {
	if err := v.awaitSpareTurn(ctx, toll, true); err != nil {
		return err
	}
	ctx, cancel := withDeadline(ctx)
	defer cancel()
	err := v.obey(request(ctx))
	if err != nil && ctx.Err() != nil {
		return unanswered(ctx)
	}
	return err
}

// obey notes the Retry-After of a failure, which it returns.
func (v *venue) obey(err error) error {
	if failure := FailureIn(err); failure.RetryAfter > 0 {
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

	switch failure := FailureIn(err); {
	case failure.RetryAfter > 0:
		v.pause(failure.RetryAfter)
		return fmt.Errorf("%w, and asks for no request for %s", err, failure.RetryAfter)
	case err != nil && ctx.Err() != nil:
		return unanswered(ctx)
	case err != nil && (failure.Kind == Down || failure.Kind == RateLimited):
		v.pause(0)
	case prompt && v.paused():
		v.update(func(r *record, now time.Time) { r.Pause = pause{span: span{now, pauseFor}, Lifted: true} })
	}
	return err
}

func (v *venue) checkRetryAfter() error { return v.cache.waits(v.key).checkRetryAfter(v.now()) }

func (v *venue) paused() bool {
	p := v.cache.waits(v.key).Pause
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
