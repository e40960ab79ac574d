// Package alerts tells the owner of each fill, split, dividend, cancel, trip and wrong claim. It follows
// what any process has written to the ledger, so an order never waits for it.
//
// Printing and posting are separate readers. Each keeps its place in the ledger, and moves it
// under a lease once a batch is out.
package alerts

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"attest/internal/account"
	"attest/internal/ledger"
	"attest/internal/service"
)

const (
	settlingAtOnce = 4
	// Once sits out this many pauses of a receiver, if they are short.
	maxShortPauses = 10
	shortPause     = 3 * time.Second
)

// A Watcher prints and posts the alerts of one home.
type Watcher struct {
	Service *service.Service
	// Account is the only one to cover. If it is empty, all are.
	Account string
	// Print is nil for a Watcher that only posts.
	Print func([]Alert) error
	// Session names the place that printing goes on from.
	Session string
	// Daily adds a summary of the day.
	Daily bool
	// Warn is told of a fault that a later try may get past. Calls to it do not overlap.
	Warn func(error)

	mu sync.Mutex
	// warned holds the last warning about each task that is still failing.
	warned map[string]string
}

func (w *Watcher) printer(books *ledger.Ledger) reader { return reader{books, "print " + w.Session} }

func poster(books *ledger.Ledger) reader { return reader{books, "post"} }

// Start fixes the "now" from which a first watch goes on. A Watcher with nothing to print or post writes nothing.
func (w *Watcher) Start(ctx context.Context) error {
	_, err := w.survey(ctx)
	return err
}

// survey finds the accounts to cover, and sees that the readers have a place in each.
func (w *Watcher) survey(ctx context.Context) (scope, error) {
	routes, err := w.routes()
	w.report("settings", routes.mistyped)
	if err != nil || w.Print == nil && !routes.postsAny() {
		return scope{}, err
	}
	s, err := w.scope(ctx, routes)
	if err == nil && w.Print != nil {
		err = w.printer(s.books).enrol(ctx, s, func(string) bool { return true })
	}
	if err == nil && routes.postsAny() {
		err = poster(s.books).enrol(ctx, s, routes.isPosted)
	}
	return s, err
}

// Once settles, and then prints and posts what is new. A failed post is only a warning, since the next run has it.
func (w *Watcher) Once(ctx context.Context) error {
	s, err := w.survey(ctx)
	if err != nil {
		return err
	}
	// What is in the ledger goes out even if settling has failed.
	lagging, faults := w.settle(ctx, s)
	if w.Daily {
		// Other runs keep quiet about an outage, or a scheduler would send word of it every few minutes.
		w.report("settle", lagging)
		faults = errors.Join(faults, w.summarize(ctx, s, time.Time{}))
	}
	if s, err = w.survey(ctx); err != nil {
		return err
	}
	faults = errors.Join(faults, w.print(ctx, s))
	var posts sync.WaitGroup
	for url, accounts := range s.byURL() {
		posts.Go(func() { w.report(url, postPatiently(ctx, s.books, url, accounts)) })
	}
	posts.Wait()
	return faults
}

func (w *Watcher) print(ctx context.Context, s scope) error {
	if w.Print == nil {
		return nil
	}
	send := func(_ context.Context, batch []Alert) error {
		if err := w.Print(batch); err != nil {
			return fmt.Errorf("%w: %w", errCannotPrint, err)
		}
		return nil
	}
	return w.printer(s.books).drain(ctx, s.accounts, outlet{math.MaxInt, send})
}

var errCannotPrint = errors.New("cannot print the alerts")

// postPatiently gets a backlog past a receiver that takes only a few posts a second.
func postPatiently(ctx context.Context, books *ledger.Ledger, url string, accounts []ledger.Snapshot) error {
	for pauses := 0; ; pauses++ {
		err := poster(books).drain(ctx, accounts, webhook(url))
		pause := pauseAskedBy(err)
		if pause == 0 || pause > shortPause || pauses == maxShortPauses || !sleep(ctx, pause) {
			return err
		}
	}
}

// settle values each live account that time can change, which finds its fills and trips with no agent
// running. lagging says which accounts lack the prices for that.
func (w *Watcher) settle(ctx context.Context, s scope) (lagging, err error) {
	lags, faults := make([]error, len(s.accounts)), make([]error, len(s.accounts))
	var calls errgroup.Group
	calls.SetLimit(settlingAtOnce)
	for i, a := range s.accounts {
		isHeard := w.Print != nil || s.isPosted(a.Name)
		if !isHeard || a.State.Replay != nil || len(a.State.Followed()) == 0 {
			continue
		}
		calls.Go(func() error {
			var now service.Valuation
			if now, faults[i] = w.Service.Value(ctx, a.Name); faults[i] == nil {
				lags[i] = lagOf(a.Name, now)
			}
			return nil
		})
	}
	_ = calls.Wait() // Each has kept its own fault.
	return errors.Join(lags...), errors.Join(faults...)
}

func lagOf(name string, now service.Valuation) error {
	const advice = "Run attest doctor if this lasts"
	watched := "open orders"
	if now.State.Market != account.Spot {
		watched = "positions and open orders"
	}
	switch {
	case now.Behind.Symbols() != nil:
		return fmt.Errorf("the %s of %s are not settled up to now, so their alerts may be late. %s",
			watched, name, advice)
	case now.Equity == nil:
		return fmt.Errorf("a position of %s has no live price, so a trip may go unnoticed. %s", name, advice)
	}
	return nil
}

// report warns of a task's fault once, and again only if it changes or comes back.
func (w *Watcher) report(task string, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch {
	case err == nil || errors.Is(err, context.Canceled):
		delete(w.warned, task)
	case w.warned[task] != err.Error():
		if w.warned == nil {
			w.warned = map[string]string{}
		}
		w.warned[task] = err.Error()
		w.Warn(err)
	}
}

// sleep returns false if the context has ended.
func sleep(ctx context.Context, length time.Duration) bool {
	select {
	case <-time.After(length):
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}
