// Package patrol settles a server's accounts while nobody calls.
//
// Each round it reads the prices of every coin once, and visits only the accounts that those may have
// reached, whose books have changed, or whose time has come. The servers of a fleet share the accounts out.
// Nothing here decides money: a visit is ordinary settling, which is safe to repeat or to leave to the next call.
package patrol

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"attest/internal/ledger"
	"attest/internal/service"
)

const (
	roundLength  = 5 * time.Second
	visitsAtOnce = 4
)

var errLags = errors.New("prices or candles are lacking, so fills and trips may be late; see attest doctor")

// A Patrol belongs to one server, and is used by one goroutine.
type Patrol struct {
	service *service.Service
	log     *slog.Logger
	id      string
	// joined is the ledger whose fleet has this server.
	joined *ledger.Ledger
	// settings is the text of config.yaml that the posts go by.
	settings string
	// posts holds the accounts that are this server's, by name.
	posts map[string]*post
	// trouble is the fault that stopped the last round, if any.
	trouble string
}

// New returns a patrol that has yet to join its fleet.
func New(local *service.Service, log *slog.Logger) *Patrol {
	return &Patrol{service: local, log: log, id: rand.Text(), posts: map[string]*post{}}
}

// Run makes rounds until the context ends, and then hands its accounts to the other servers.
func (p *Patrol) Run(ctx context.Context) {
	for ticks := time.Tick(roundLength); ctx.Err() == nil; {
		p.Round(ctx)
		select {
		case <-ticks:
		case <-ctx.Done():
		}
	}
	if p.joined != nil {
		_ = p.joined.LeaveFleet(context.WithoutCancel(ctx), p.id) // Its silence will tell them too.
	}
}

// Round makes one round, and returns the names of the accounts that it visited. Those that it
// has no time for wait for the next, so that it never goes long without a look at the prices.
func (p *Patrol) Round(ctx context.Context) (visited []string) {
	now, err := p.updatePosts(ctx)
	if p.trouble = p.logOnce(ctx, p.trouble, err); err != nil {
		return nil
	}
	lookAtPrices(ctx, p.posts, now)

	var visits errgroup.Group
	visits.SetLimit(visitsAtOnce)
	began := time.Now()
	for _, due := range p.duePosts(now) {
		if ctx.Err() != nil || time.Since(began) >= roundLength {
			break
		}
		visited = append(visited, due.name)
		visits.Go(func() error {
			logged := due.trouble
			due.trouble = p.logOnce(ctx, logged, p.visit(ctx, due, now), "account", due.name)
			return nil
		})
	}
	_ = visits.Wait() // Each has reported its own fault.
	return visited
}

// updatePosts finds which accounts are this server's now, and which have changed. It returns the ledger's time.
func (p *Patrol) updatePosts(ctx context.Context) (now time.Time, err error) {
	if settings := p.service.SettingsText(); settings != p.settings {
		p.settings = settings
		clear(p.posts) // Their limits, their sources or the ledger itself may be other ones.
	}
	store, err := p.service.Ledger(ctx)
	if err != nil {
		return now, err
	}
	fleet, now, err := store.JoinFleet(ctx, p.id)
	if err != nil {
		return now, err
	}
	p.joined = store
	heads, err := store.Heads(ctx)
	if err != nil {
		return now, err
	}
	maps.DeleteFunc(heads, func(name, _ string) bool { return serverOf(name, fleet) != p.id })
	maps.DeleteFunc(p.posts, func(name string, _ *post) bool { return heads[name] == "" })
	for name, head := range heads {
		if p.posts[name] == nil {
			p.posts[name] = &post{name: name}
		}
		p.posts[name].hasChanged = p.posts[name].head != head
	}
	return now, nil
}

// duePosts lists those to visit: first the ones that a price has reached, then whichever has waited longest.
func (p *Patrol) duePosts(now time.Time) (due []*post) {
	var routine []*post
	for _, post := range p.posts {
		if post.isReached {
			due = append(due, post)
		} else if post.isDue(now) {
			routine = append(routine, post)
		}
	}
	longestWait := func(a, b *post) int { return cmp.Or(a.visited.Compare(b.visited), cmp.Compare(a.name, b.name)) }
	slices.SortFunc(due, longestWait)
	slices.SortFunc(routine, longestWait)
	return append(due, routine...)
}

// visit settles an account, and notes what to watch for next. After a fault it is due again.
func (p *Patrol) visit(ctx context.Context, at *post, now time.Time) (err error) {
	defer func() {
		if bug := recover(); bug != nil {
			err = fmt.Errorf("internal error: %v", bug)
		}
	}()
	*at = post{name: at.name, visited: now}
	desk, err := p.service.Desk(ctx, at.name)
	if err != nil {
		return err
	}
	priced, calm, err := desk.Watch(ctx)
	if err != nil {
		return err
	}
	at.rest(desk, priced.Books, calm)
	if len(priced.Behind.Coins) > 0 || len(priced.Prices.Missing) > 0 {
		return errLags
	}
	return nil
}

// logOnce logs a fault unless it is the one that was logged last. It returns what to pass as that next time.
func (p *Patrol) logOnce(ctx context.Context, logged string, fault error, fields ...any) string {
	if fault == nil || ctx.Err() != nil {
		return ""
	}
	if fault.Error() != logged {
		p.log.Error("settling", append(fields, "fault", fault)...)
	}
	return fault.Error()
}
