// Package patrol settles a server's accounts while nobody calls.
//
// Each round it reads the prices of every coin once, and visits only the accounts that those may have
// reached, whose books have changed, or whose time has come. The servers of a fleet share the accounts out.
// Nothing here decides money: a visit is ordinary settling, which is safe to repeat or to leave to the next call.
package patrol

import (
	"context"
	"crypto/rand"
	"log/slog"
	"maps"
	"slices"
	"time"

	"attest/internal/ledger"
	"attest/internal/service"
)

const roundLength = 5 * time.Second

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

	// visiting counts the visits under way, which report to ended.
	visiting [lanes]int
	ended    chan visit

	// isBlind is set if the last round wanted prices, and got no quote at all.
	isBlind bool
	// These are the faults that were last logged.
	ledgerTrouble, priceTrouble string
}

// New returns a patrol that has yet to join its fleet.
func New(local *service.Service, log *slog.Logger) *Patrol {
	return &Patrol{
		service: local, log: log, id: rand.Text(),
		posts: map[string]*post{}, ended: make(chan visit, lanes*visitsInALane),
	}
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
	p.awaitVisits()
	if p.joined != nil {
		_ = p.joined.LeaveFleet(context.WithoutCancel(ctx), p.id) // Its silence will tell them too.
	}
}

// Round makes one round, and returns the names of the accounts that it visited. Those that it
// has no time for wait for the next, so that it never goes long without a look at the prices.
func (p *Patrol) Round(ctx context.Context) (visited []string) {
	for len(p.ended) > 0 {
		p.end(<-p.ended)
	}
	now, err := p.updatePosts(ctx)
	if p.ledgerTrouble = p.logOnce(ctx, p.ledgerTrouble, err); err != nil {
		return nil
	}
	seen := lookAtPrices(ctx, p.posts, now)
	p.priceTrouble = p.logOnce(ctx, p.priceTrouble, seen.fault())
	visited = p.visitDue(ctx, now)
	p.isBlind = seen.quoted == 0 && (len(seen.lacking) > 0 || p.isTroubled())
	return visited
}

func (p *Patrol) isTroubled() bool {
	for _, at := range p.posts {
		if at.trouble != "" {
			return true
		}
	}
	return false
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
	fleet, now, err := p.findFleet(ctx, store)
	if err != nil {
		return now, err
	}
	heads, err := store.Heads(ctx)
	if err != nil {
		return now, err
	}
	maps.DeleteFunc(heads, func(name, _ string) bool { return serverOf(name, fleet) != p.id })
	maps.DeleteFunc(p.posts, func(name string, _ *post) bool { return heads[name] == "" })
	isStarting := len(p.posts) == 0
	for name, head := range heads {
		if at := p.posts[name]; at != nil {
			at.hasChanged = at.head != head
		} else if isStarting { // All are unknown, and should not hold up those that trade meanwhile.
			p.posts[name] = &post{name: name, head: head, restsUntil: now}
		} else {
			p.posts[name] = &post{name: name, hasChanged: true}
		}
	}
	return now, nil
}

// findFleet lists the servers that share the accounts. One that gets no prices stops reporting, so that
// the others take its accounts over. It goes on trying them itself, and so finds out when prices are back.
func (p *Patrol) findFleet(ctx context.Context, store *ledger.Ledger) (fleet []string, now time.Time, err error) {
	if !p.isBlind || store != p.joined {
		if err := store.JoinFleet(ctx, p.id); err != nil {
			return nil, now, err
		}
		p.joined = store
	}
	fleet, now, err = store.Fleet(ctx)
	if !slices.Contains(fleet, p.id) {
		fleet = append(fleet, p.id)
	}
	return fleet, now, err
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
