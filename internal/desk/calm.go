package desk

import (
	"context"

	"attest/internal/account"
)

// NeedsWatching reports whether the market may do something to an account that should not wait for
// its next call: settle an order or a position, or trip a switch that someone wants to hear of.
func (d Desk) NeedsWatching(s account.State) bool {
	return s.Replay == nil && (s.NeedsSettling() || len(s.Positions) > 0 && d.Settings.NotifyURL != "")
}

// Watch settles an account that NeedsWatching, and says how long it can then be left alone. It only reads any other.
func (d Desk) Watch(ctx context.Context) (Priced, account.Calm, error) {
	v := d.visit()
	if err := v.view(ctx, nothing); err != nil || !d.NeedsWatching(v.books.State) {
		return Priced{Books: v.books}, account.Calm{}, err
	}
	prices, err := v.catchUp(ctx, "")
	if err != nil || len(v.books.Behind.Coins) > 0 || hasDue(v.books.Progress()) {
		return Priced{v.books, prices}, account.Calm{}, err
	}
	return Priced{v.books, prices}, v.books.State.CalmAt(prices, v.terms(), v.books.Now), nil
}
