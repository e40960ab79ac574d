// Package desk takes a call between the ledger and the market: cheap checks first,
// then prices with no lock held, then the decision and its entries in one
// transaction. Each method returns the Books as it left them.
package desk

import (
	"context"
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/ledger"
	"attest/internal/market"
	"attest/internal/settings"
)

// DefaultAccount is the one account that opens on first use.
const DefaultAccount = "default"

// A Desk serves one account and session. No method changes it.
type Desk struct {
	Ledger *ledger.Ledger
	Feed   *market.Feed
	// Recording returns the market of a replay account as of its clock.
	Recording func(account.Replay, time.Time) market.Provider
	// Calendar returns the stock market's hours by a replay's clock.
	Calendar func(context.Context, account.Replay) account.Calendar
	Settings *settings.Settings
	Account  string
	Session  string
}

// Books are an account as a call left it, and what settling did on the way.
// They are zero if the call never reached the account.
type Books struct {
	ledger.Snapshot
	// Now is the ledger's clock at the moment of the snapshot.
	Now    time.Time
	Behind Behind
	// RestingFills are the fills of resting orders, and the liquidations, that the call stored.
	RestingFills []account.Filled
	// Actions are the splits and dividends that it stored.
	Actions []account.Event
	// Doubts holds the warning of each price that was used though no other source could confirm it.
	Doubts []string
	// Unpaid holds the warning of each funding that settling gave up waiting for.
	Unpaid []string
	// MissingMinutes counts the minutes that settling passed because the exchange has no candle for them.
	MissingMinutes map[account.Symbol]int
}

// IsZero reports whether the account was not read.
func (b Books) IsZero() bool { return b.Now.IsZero() }

// ReadIfOpen returns the account as it is stored, or zero Books if it cannot be
// read. Unlike every other method, it changes nothing, not even to open the default account.
func (d Desk) ReadIfOpen(ctx context.Context) Books {
	snapshot, now, _ := d.Ledger.AsStored(ctx, d.Account)
	return Books{Snapshot: snapshot, Now: now}
}

// After returns the books with the news of an earlier step of the same call.
func (b Books) After(earlier Books) Books {
	b.RestingFills = slices.Concat(earlier.RestingFills, b.RestingFills)
	b.Actions, b.Unpaid = slices.Concat(earlier.Actions, b.Actions), slices.Concat(earlier.Unpaid, b.Unpaid)
	return b
}

// ReplayHasEnded reports whether the account is a replay whose clock has reached the end of its candles.
func (b Books) ReplayHasEnded() bool {
	return b.State.Replay != nil && !b.Now.Before(b.State.Replay.End)
}
