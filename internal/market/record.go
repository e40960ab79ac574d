package market

import (
	"fmt"
	"maps"
	"strings"
	"time"
	"unicode"

	"attest/internal/account"
)

// maxKeptPairs bounds one source's quotes in the cache, its rules and its statuses.
const maxKeptPairs = 1000

// A span is a stretch of time. Keeping its start as well as its length shows when
// the clock has been set back.
type span struct {
	Start  time.Time     `json:"start"`
	Length time.Duration `json:"length"`
}

func (s span) start() time.Time { return s.Start }

func (s span) end() time.Time { return s.Start.Add(s.Length) }

func (s span) covers(now time.Time) bool { return !now.Before(s.Start) && now.Before(s.end()) }

// left is how much of the span is still to come, at most all of it.
func (s span) left(now time.Time) time.Duration { return max(0, min(s.Length, s.end().Sub(now))) }

// owed returns the wait that still applies: none if it is over, and all of it from
// now if the clock was set back to before its start.
func (s span) owed(now time.Time) span {
	switch {
	case s.left(now) == 0:
		return span{}
	case now.Before(s.Start):
		return span{now, s.Length}
	}
	return s
}

func lastToEnd(a, b span) span {
	if b.end().After(a.end()) {
		return b
	}
	return a
}

// A pause stays on record when it is lifted, or a process that still remembers it
// would bring it back.
type pause struct {
	span
	Lifted bool `json:"lifted,omitempty"`
}

// A keptQuote's span starts at its arrival.
type keptQuote struct {
	span
	Quote account.Quote `json:"quote"`
}

type keptRules struct {
	span
	Rules account.PairRules `json:"rules"`
}

// keep stores a pair's entry, unless a later one is there or there is no room.
func keep[Entry interface{ start() time.Time }](kept *map[account.Symbol]Entry, symbol account.Symbol, entry Entry) {
	if *kept == nil {
		*kept = map[account.Symbol]Entry{}
	}
	if old, known := (*kept)[symbol]; !entry.start().Before(old.start()) && (known || len(*kept) < maxKeptPairs) {
		(*kept)[symbol] = entry
	}
}

// A record is what is known about one source, or under homeKey about none in
// particular. Everything in it expires.
type record struct {
	Accepted   map[account.Symbol]acceptedPrice `json:"accepted,omitempty"`
	Statuses   map[account.Symbol]keptStatus    `json:"statuses,omitempty"`
	Quotes     map[account.Symbol]keptQuote     `json:"quotes,omitempty"`
	Rules      map[account.Symbol]keptRules     `json:"rules,omitempty"`
	Contracts  map[account.Symbol]keptContract  `json:"contracts,omitempty"`
	Tiers      map[account.Symbol]keptTiers     `json:"tiers,omitempty"`
	Lulls      map[account.Symbol]lull          `json:"lulls,omitempty"`
	Actions    map[account.Symbol]keptActions   `json:"actions,omitempty"`
	Pause      pause                            `json:"pause,omitzero"`
	RetryAfter span                             `json:"retry_after,omitzero"`
	// Backlog is how long the requests made so far take at the source's pace.
	Backlog span `json:"backlog,omitzero"`
	// Backlogs are the same for the endpoints that have a limit to themselves.
	Backlogs map[string]span `json:"backlogs,omitempty"`
}

func (r *record) backlog(toll Toll) span {
	if toll.Limit == "" {
		return r.Backlog
	}
	return r.Backlogs[toll.Limit]
}

func (r *record) setBacklog(toll Toll, backlog span) {
	switch {
	case toll.Limit == "":
		r.Backlog = backlog
	case r.Backlogs == nil:
		r.Backlogs = map[string]span{toll.Limit: backlog}
	default:
		r.Backlogs[toll.Limit] = backlog
	}
}

func (r record) checkRetryAfter(now time.Time) error {
	left := r.RetryAfter.left(now)
	if left == 0 {
		return nil
	}
	roundedUp := (left + time.Second - 1).Truncate(time.Second)
	reason := fmt.Sprintf("not asked (its Retry-After holds for another %s)", roundedUp)
	return &Failure{Kind: RateLimited, Reason: reason}
}

// bar notes a Retry-After, unless a longer one holds.
func (r *record) bar(now time.Time, retryAfter time.Duration) {
	if retryAfter > r.RetryAfter.left(now) {
		r.RetryAfter = span{now, retryAfter}
	}
}

// dropUnsound holds what was read from the file to the checks that it passed on its way in.
func (r *record) dropUnsound() {
	maps.DeleteFunc(r.Quotes, func(symbol account.Symbol, kept keptQuote) bool {
		ticker := Ticker{Bid: kept.Quote.Bid.String(), Ask: kept.Quote.Ask.String()}
		_, err := ticker.quote(kept.Quote.Origin, kept.Start)
		return err != nil || symbol.Market() == account.Perps && !isPrice(kept.Quote.Mark)
	})
	maps.DeleteFunc(r.Rules, func(_ account.Symbol, kept keptRules) bool {
		return checkRules(kept.Rules) != nil
	})
	maps.DeleteFunc(r.Accepted, func(_ account.Symbol, kept acceptedPrice) bool { return !isPrice(kept.Bid) })
	maps.DeleteFunc(r.Contracts, func(_ account.Symbol, kept keptContract) bool { return !kept.isSound() })
	maps.DeleteFunc(r.Actions, func(_ account.Symbol, kept keptActions) bool { return !kept.isSound() })
	maps.DeleteFunc(r.Statuses, func(_ account.Symbol, kept keptStatus) bool {
		return strings.ContainsFunc(kept.Halt, func(r rune) bool { return !unicode.IsPrint(r) })
	})
}

// expire drops what no longer holds and reports whether anything is left.
func (r *record) expire(now time.Time) bool {
	left := dropExpired(r.Quotes, now) + dropExpired(r.Rules, now) + dropExpired(r.Statuses, now) +
		dropExpired(r.Accepted, now) + dropExpired(r.Contracts, now) + dropExpired(r.Tiers, now) +
		dropExpired(r.Lulls, now) + dropExpired(r.Actions, now)
	if !r.Pause.covers(now) {
		r.Pause = pause{}
	}
	r.RetryAfter, r.Backlog = r.RetryAfter.owed(now), r.Backlog.owed(paceClock())
	for limit, backlog := range r.Backlogs {
		if r.Backlogs[limit] = backlog.owed(paceClock()); r.Backlogs[limit].Length == 0 {
			delete(r.Backlogs, limit)
		}
	}
	return left > 0 || len(r.Backlogs) > 0 || r.Pause.Length > 0 || r.RetryAfter.Length > 0 || r.Backlog.Length > 0
}

// dropExpired returns how many entries are left.
func dropExpired[K comparable, Entry interface{ covers(time.Time) bool }](kept map[K]Entry, now time.Time) int {
	maps.DeleteFunc(kept, func(_ K, entry Entry) bool { return !entry.covers(now) })
	return len(kept)
}

func keepAll[Entry interface{ start() time.Time }](kept *map[account.Symbol]Entry, more map[account.Symbol]Entry) {
	for symbol, entry := range more {
		keep(kept, symbol, entry)
	}
}

// merge adds what another process knows.
func (r *record) merge(other *record) {
	keepAll(&r.Quotes, other.Quotes)
	keepAll(&r.Rules, other.Rules)
	keepAll(&r.Statuses, other.Statuses)
	keepAll(&r.Contracts, other.Contracts)
	keepAll(&r.Tiers, other.Tiers)
	keepAll(&r.Lulls, other.Lulls)
	keepAll(&r.Actions, other.Actions)
	r.accept(other.Accepted)
	if !other.Pause.Start.Before(r.Pause.Start) {
		r.Pause = other.Pause
	}
	r.RetryAfter = lastToEnd(r.RetryAfter, other.RetryAfter)
	r.Backlog = lastToEnd(r.Backlog, other.Backlog)
	for limit, backlog := range other.Backlogs {
		r.setBacklog(Toll{Limit: limit}, lastToEnd(r.Backlogs[limit], backlog))
	}
}

// records holds a record for each source, by its name and base URL.
type records map[string]*record

func (rs records) of(key string) *record {
	if rs[key] == nil {
		rs[key] = &record{}
	}
	return rs[key]
}

func (rs records) expire(now time.Time) {
	maps.DeleteFunc(rs, func(_ string, r *record) bool { return r == nil || !r.expire(now) })
}
