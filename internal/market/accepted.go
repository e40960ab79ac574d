package market

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/money"
)

const (
	// homeKey names the cache's record of accepted prices. A source's key has a space in it.
	homeKey = "home"
	// acceptedFor and maxAccepted bound how long, and for how many coins, a price is remembered.
	acceptedFor = 24 * time.Hour
	maxAccepted = 256
	// To spare the disk, a remembered price is replaced only when it is renewAfter old or
	// the price has moved by over renewPercent.
	renewAfter   = 10 * time.Minute
	renewPercent = 1
)

// An acceptedPrice is a coin's last bid that did not jump, or whose jump was confirmed.
// All the accounts of a home share it, whether or not they hold the coin.
type acceptedPrice struct {
	span
	Bid money.Amount `json:"bid"`
	// Venue is the cache's key of the source that it came from.
	Venue string `json:"venue"`
}

func (p acceptedPrice) isOutdatedBy(bid money.Amount, now time.Time) bool {
	return now.Sub(p.Start) >= renewAfter || !isWithin(renewPercent, bid, p.Bid)
}

// remembered returns the home's last accepted price, or the zero value if it has none
// from this feed's sources, or if that may be of another coin than the one held.
func (f *Feed) remembered(pair Pair) acceptedPrice {
	if kept := f.cache.pair(homeKey, pair.Symbol).accepted; kept.covers(f.now()) {
		for _, v := range f.venues {
			if v.key == kept.Venue && pair.checkSameCoin(v.Source, "bid", kept.Bid) == nil {
				return kept
			}
		}
	}
	return acceptedPrice{}
}

// remember stores what resolved inquiries show.
func (f *Feed) remember(inquiries []*inquiry) {
	now := f.now()
	changed := map[account.Symbol]acceptedPrice{}
	for _, q := range inquiries {
		if price, isNew := q.toRemember(now); isNew {
			changed[q.Symbol] = price
		}
	}
	f.accept(changed)
}

// accept stores the home's new prices, in one write if any is needed.
func (f *Feed) accept(changed map[account.Symbol]acceptedPrice) {
	if len(changed) > 0 {
		f.cache.update(homeKey, f.now, func(r *record, _ time.Time) { r.accept(changed) })
	}
}

func (q *inquiry) toRemember(now time.Time) (price acceptedPrice, isNew bool) {
	old, fromNow := q.remembered, span{now, acceptedFor}
	switch {
	case q.agreed != nil:
		return acceptedPrice{fromNow, q.agreed.Bid, q.agreed.from.key}, old.isOutdatedBy(q.agreed.Bid, now)
	case len(q.doubted) == 0 || q.LastPrice.IsZero():
		return old, false
	}
	// The account may take an unconfirmed jump as its last price, so the home keeps the one
	// before. Filed under the source that jumped, it cannot be mistaken for another coin's.
	venue := q.doubted[0].from.key
	if old.Bid.IsZero() {
		return acceptedPrice{fromNow, q.LastPrice, venue}, true
	}
	return acceptedPrice{old.span, old.Bid, venue}, venue != old.Venue
}

// accept stores prices, unless later ones are there, and forgets the oldest beyond maxAccepted.
func (r *record) accept(prices map[account.Symbol]acceptedPrice) {
	for symbol, price := range prices {
		keep(&r.Accepted, symbol, price)
	}
	if len(r.Accepted) <= maxAccepted {
		return
	}
	newestFirst := slices.SortedFunc(maps.Keys(r.Accepted), func(a, b account.Symbol) int {
		return cmp.Or(r.Accepted[b].Start.Compare(r.Accepted[a].Start), cmp.Compare(a, b))
	})
	for _, symbol := range newestFirst[maxAccepted:] {
		delete(r.Accepted, symbol)
	}
}
