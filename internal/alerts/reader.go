package alerts

import (
	"context"
	"errors"
	"slices"
	"time"

	"attest/internal/ledger"
)

const (
	// everyAccount is no account's name. A reader gets a place in it once it has met all the
	// accounts, so that any which it meets later is known to be new.
	everyAccount = "*"
	// leaseLength is how long the alerts of a killed process wait for another. It outlasts a post.
	leaseLength = 2 * postWait
)

// A reader is one audience of alerts, with a place of its own in each account.
type reader struct {
	books *ledger.Ledger
	name  string
}

// enrol gives the reader its places. The accounts that it meets the first time start from now, and
// later ones from their opening. One that it does not want yet starts from when it does.
func (r reader) enrol(ctx context.Context, s scope, wants func(name string) bool) error {
	standings, err := r.books.Standings(ctx, r.name)
	if err != nil {
		return err
	}
	_, hasMetAll := standings[everyAccount]
	for _, name := range s.names() {
		standing, met := standings[name]
		start := ledger.FromNow
		switch wanted := wants(name); {
		case standing.Started, met && !wanted:
			continue
		case !wanted:
			start = ledger.NotYet
		case !met && hasMetAll:
			start = ledger.FromOpening
		}
		if err := r.books.StartPlace(ctx, r.name, name, start); err != nil {
			return err
		}
	}
	if s.only != "" || hasMetAll {
		return nil
	}
	return r.books.StartPlace(ctx, r.name, everyAccount, ledger.NotYet)
}

// An outlet takes alerts out of the process.
type outlet struct {
	// room is how many bytes of text one batch may have.
	room int
	send func(context.Context, []Alert) error
}

// drain delivers batches until one leaves nothing behind.
func (r reader) drain(ctx context.Context, accounts []ledger.Snapshot, out outlet) (err error) {
	for more := true; more && ctx.Err() == nil; {
		// A batch that has begun is seen through, or a polite stop would repeat it.
		more, err = r.deliver(context.WithoutCancel(ctx), accounts, out)
	}
	return err
}

// deliver sends one batch under a lease, and moves the places only if that worked.
func (r reader) deliver(ctx context.Context, accounts []ledger.Snapshot, out outlet) (more bool, err error) {
	names, err := r.behind(ctx, accounts)
	if names == nil || err != nil {
		return false, err
	}
	lease, err := r.books.Lease(ctx, r.name, names, leaseLength)
	if errors.Is(err, ledger.ErrHeld) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	// An account that cannot be read does not silence the others.
	steps, unreadable := r.nextSteps(ctx, accounts, lease)
	batch, taken := fit(steps, out.room)
	if batch != nil {
		if err := out.send(ctx, batch); err != nil {
			return false, errors.Join(err, r.books.Release(ctx, lease, pauseAskedBy(err)))
		}
	}
	for _, step := range steps[:taken] {
		lease.Places[step.account] = step.to
	}
	if err := r.books.Release(ctx, lease, 0); err != nil {
		return false, err
	}
	return taken < len(steps) || taken == maxSteps, unreadable
}

// behind names the accounts that have something new, which takes no write. It names none while one
// is held, since they all go to the same receiver.
func (r reader) behind(ctx context.Context, accounts []ledger.Snapshot) (names []string, err error) {
	standings, err := r.books.Standings(ctx, r.name)
	for _, a := range accounts {
		at := standings[a.Name]
		if at.Held {
			return nil, err
		}
		if at.Started && (max(at.Seq, a.Notes.ImportedSeq) < a.State.Seq || at.Notice < at.LastNotice) {
			names = append(names, a.Name)
		}
	}
	return names, err
}

func (r reader) nextSteps(ctx context.Context, accounts []ledger.Snapshot, lease ledger.Lease) (all []step, err error) {
	for _, a := range accounts {
		if place, leased := lease.Places[a.Name]; leased {
			steps, unreadable := news(ctx, r.books, r.name, a, place)
			all, err = append(all, steps...), errors.Join(err, unreadable)
			slices.SortStableFunc(all, func(a, b step) int { return a.recorded.Compare(b.recorded) })
			all = all[:min(len(all), maxSteps)]
		}
	}
	return all, err
}

// fit returns the alerts of as many steps as there is room for, and the number of those steps.
func fit(steps []step, room int) (batch []Alert, taken int) {
	for i, step := range steps {
		if step.alert == nil {
			continue
		}
		if room -= len(step.alert.Text) + len("\n"); room < 0 && batch != nil {
			return batch, i
		}
		batch = append(batch, *step.alert)
	}
	return batch, len(steps)
}

func pauseAskedBy(err error) time.Duration {
	failure, _ := errors.AsType[postError](err)
	return failure.retryAfter
}
