package alerts

import (
	"context"
	"errors"
	"sync"
	"time"

	"attest/internal/ledger"
)

const maxBackoff = 5 * time.Minute

// A Pace is the clock of a running Watcher.
type Pace struct {
	// Look is the time between looks at the ledger, and the first wait after a failed post.
	Look time.Duration
	// Settle is the time between valuations, which ask the exchanges. It is zero where a server does those.
	Settle time.Duration
	Now    func() time.Time
}

// Run watches until the context ends, and then finishes the batches in progress. It
// outlasts every fault but one of printing.
func (w *Watcher) Run(ctx context.Context, pace Pace) error {
	var tasks sync.WaitGroup
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	// No slow exchange, receiver or reader of the printed lines holds up the rest.
	if pace.Settle > 0 {
		tasks.Go(func() { w.keepSettling(ctx, pace) })
	}
	receivers := map[string]*receiver{}
	var printing sync.Mutex
	var cannotPrint error
	for awake := true; awake; awake = sleep(ctx, pace.Look) {
		s, err := w.survey(ctx)
		if w.report("survey", err); err != nil {
			continue
		}
		for url, accounts := range s.byURL() {
			if receivers[url] == nil {
				receivers[url] = &receiver{url: url}
			}
			if r := receivers[url]; r.busy.TryLock() {
				tasks.Go(func() { w.postTo(ctx, r, s.books, accounts, pace) })
			}
		}
		if printing.TryLock() {
			tasks.Go(func() {
				defer printing.Unlock()
				if err := w.print(ctx, s); errors.Is(err, errCannotPrint) {
					cannotPrint = err
					stop()
				} else {
					w.report("print", err)
				}
			})
		}
	}
	tasks.Wait()
	return cannotPrint
}

// A receiver is one notify_url. It is busy during a post, and during the wait after a failed one.
type receiver struct {
	url     string
	busy    sync.Mutex
	backoff time.Duration
}

func (w *Watcher) postTo(ctx context.Context, r *receiver, books *ledger.Ledger, of []ledger.Snapshot, pace Pace) {
	defer r.busy.Unlock()
	out := webhook(r.url)
	send := out.send
	out.send = func(ctx context.Context, batch []Alert) error {
		err := send(ctx, batch)
		if err == nil {
			r.backoff = 0
		}
		return err
	}
	err := poster(books).drain(ctx, of, out)
	w.report(r.url, err)
	if errors.As(err, new(postError)) {
		r.backoff = min(max(pace.Look, 2*r.backoff), maxBackoff)
		sleep(ctx, max(r.backoff, pauseAskedBy(err)))
	}
}

func (w *Watcher) keepSettling(ctx context.Context, pace Pace) {
	midnight := pace.Now().UTC().Truncate(dayLength)
	for awake := true; awake; awake = sleep(ctx, pace.Settle) {
		s, err := w.survey(ctx)
		if err != nil {
			continue // Run reports it.
		}
		lagging, err := w.settle(ctx, s)
		if ctx.Err() != nil {
			return
		}
		w.report("settle", errors.Join(lagging, err))
		if latest := pace.Now().UTC().Truncate(dayLength); w.Daily && latest.After(midnight) {
			err := w.summarize(ctx, s, midnight)
			// A summary that fails is tried for a day, and then gives way to the next.
			if w.report("daily", err); err == nil || latest.Sub(midnight) > dayLength {
				midnight = latest
			}
		}
	}
}
