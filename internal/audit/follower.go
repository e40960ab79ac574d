package audit

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"attest/internal/ledger"
)

const (
	// rereadEvery is how often a reading of the whole journal begins, if the last one has ended.
	rereadEvery = time.Minute
	// rereadPerSecond paces that reading, however many callers there are. No call
	// makes up for more than longestPause, so none takes long.
	rereadPerSecond = 500
	longestPause    = 20 * time.Second

	mostFollowed = 256
)

// A Follower verifies accounts again and again at little cost. Each time it checks the new entries
// and the balances. Old entries can be edited too, so it also rereads each journal, a part at a time.
// It remembers only what was sound, so a problem is reported for just as long as it is there.
// The zero value is ready, and safe for concurrent use.
type Follower struct {
	mu       sync.Mutex
	accounts map[accountKey]*followed
}

type accountKey struct {
	books *ledger.Ledger
	name  string
}

type followed struct {
	accountKey
	// asked belongs to the Follower's lock, and the rest to whoever has the turn.
	asked time.Time
	turn  chan struct{}

	latest pass
	// rereading is the reading of the whole journal that is under way, or nil. paced is when it last went on.
	rereading *pass
	paced     time.Time
}

// A pass is a reading that has found nothing wrong, and when it began.
type pass struct {
	reading
	began time.Time
}

// Verify audits an account as it stands. Every entry has been read since wholeAt.
func (f *Follower) Verify(
	ctx context.Context, books *ledger.Ledger, name string, now time.Time,
) (outcome Outcome, wholeAt time.Time, err error) {
	a := f.follow(accountKey{books, name}, now)
	select {
	case a.turn <- struct{}{}:
		defer func() { <-a.turn }()
	case <-ctx.Done():
		return outcome, wholeAt, ctx.Err()
	}
	outcome, err = a.verify(ctx, now)
	return outcome, a.latest.began, err
}

// Forget makes the next Verify of an account read its whole journal.
func (f *Follower) Forget(books *ledger.Ledger, name string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	delete(f.accounts, accountKey{books, name})
}

func (f *Follower) follow(key accountKey, now time.Time) *followed {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.accounts == nil {
		f.accounts = map[accountKey]*followed{}
	}
	if f.accounts[key] == nil {
		if len(f.accounts) == mostFollowed {
			byAge := func(a, b *followed) int { return a.asked.Compare(b.asked) }
			delete(f.accounts, slices.MinFunc(slices.Collect(maps.Values(f.accounts)), byAge).accountKey)
		}
		f.accounts[key] = &followed{accountKey: key, turn: make(chan struct{}, 1)}
	}
	f.accounts[key].asked = now
	return f.accounts[key]
}

func (a *followed) verify(ctx context.Context, now time.Time) (Outcome, error) {
	cached, err := a.books.Cached(ctx, a.name)
	if err != nil {
		return Outcome{}, err
	}
	// The account may have been deleted and opened again, or the ledger put back from a backup.
	same, err := a.books.HasEntry(ctx, a.name, a.latest.Entries, a.latest.Head)
	if err != nil {
		return Outcome{}, err
	} else if !same || a.latest.Entries > cached.LastSeq {
		a.latest, a.rereading = pass{newReading(a.books, a.name), now}, nil
	}
	if err := a.reread(ctx, cached.LastSeq, now); err != nil {
		return Outcome{}, err
	}
	r, err := a.latest.advance(ctx, cached.LastSeq)
	if err != nil {
		return Outcome{}, err
	}
	r.Problem = cmp.Or(r.Problem, r.index.problem)
	return r.conclude(ctx, cached, "")
}

// reread takes the reading of the whole journal as far as its pace allows. Once
// that has caught up, or has met a problem, it takes the place of the latest.
func (a *followed) reread(ctx context.Context, last int64, now time.Time) error {
	if a.rereading == nil {
		if now.Sub(a.latest.began).Abs() < rereadEvery {
			return nil
		}
		a.rereading, a.paced = &pass{newReading(a.books, a.name), now}, now.Add(-longestPause)
	}
	// A smaller step than a second's worth would be mostly overhead.
	share := int64(min(now.Sub(a.paced).Abs(), longestPause)/time.Second) * rereadPerSecond
	if share == 0 {
		return nil
	}
	a.paced = now
	r, err := a.rereading.advance(ctx, min(last, a.rereading.Entries+share))
	if err == nil && (r.Problem != nil || r.index.problem != nil || r.Entries >= min(last, a.latest.Entries)) {
		a.latest, a.rereading = *a.rereading, nil
	}
	return err
}

// advance reads on up to entry last, and returns the reading as far as it came. The pass
// keeps only the sound pages of that, so it meets a bad one again the next time.
func (p *pass) advance(ctx context.Context, last int64) (reading, error) {
	r := p.clone()
	if err := r.index.refresh(ctx); err != nil {
		return r, err
	}
	for page, err := range r.pagesTo(ctx, last) {
		if err == nil {
			err = r.addPage(ctx, page, Options{})
		}
		if err != nil || r.Problem != nil || r.index.problem != nil {
			return r, err
		}
		p.reading = r.clone()
	}
	return r, nil
}

func (r *reading) clone() reading {
	c := *r
	c.State, c.index.open, c.index.unread = r.State.Clone(), maps.Clone(r.index.open), nil
	return c
}
