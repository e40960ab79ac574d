// Package model is a second implementation of attest's rules, in fractions from
// math/big, for tests to compare the real one with. It follows the documented
// behaviour and imports nothing of attest, so that no mistake is shared.
package model

import (
	"math/big"
	"time"
)

// Settings are the owner's choices.
type Settings struct {
	StartingBalance, FeeBps, SlippageBps, MaxOrderNotional, MaxDailyLoss *big.Rat
	DedupeWindow, MaxQuoteAge                                            time.Duration
}

// A Quote is a coin's bid and ask.
type Quote struct{ Bid, Ask *big.Rat }

// A Venue is how one exchange behaves. All venues have the same prices.
type Venue struct {
	Down bool
	// Lag is the age of its quotes when they arrive.
	Lag time.Duration
}

// A World is everything outside the accounts. Tests change it between calls.
type World struct {
	Now      time.Time
	Settings Settings
	Venues   map[string]Venue
	// Quotes holds the coins that are listed.
	Quotes map[string]Quote
}

// live returns a coin's quote if it is sound and some venue gives it in time.
func (w *World) live(coin string) (Quote, bool) {
	q, listed := w.Quotes[coin]
	if !listed || q.Bid.Sign() <= 0 || above(q.Bid, q.Ask) || above(q.Ask, mul(q.Bid, big.NewRat(11, 10))) {
		return Quote{}, false
	}
	for _, venue := range w.Venues {
		if !venue.Down && venue.Lag <= w.Settings.MaxQuoteAge {
			return q, true
		}
	}
	return Quote{}, false
}

func (w *World) date() string { return w.Now.UTC().Format(time.DateOnly) }

func (w *World) timestamp() string { return w.Now.UTC().Format(time.RFC3339Nano) }

// Fields are what an answer must hold, by paths such as "positions.0.cost".
type Fields map[string]string

func rejected(code string) Fields {
	return Fields{"status": "rejected", "code": code, "price": "absent"}
}

// An Account is one paper account in a World.
type Account struct {
	world  *World
	orders int
	runs   int
	run
}

// A run is what a reset forgets.
type run struct {
	start, cash, realized, fees *big.Rat
	buys, sells                 int
	positions                   map[string]position
	day                         day
	recentFills                 []Fields
	byClientID                  map[string]acceptance
	lastAccepted                map[sessionRequest]time.Time
}

type position struct{ quantity, cost *big.Rat }

// Open returns a new account with the starting balance of the settings.
func (w *World) Open() *Account {
	a := &Account{world: w}
	a.Reset(nil)
	return a
}

// Cash is what the account can spend.
func (a *Account) Cash() *big.Rat { return a.cash }

// Held is the quantity of a coin in the account.
func (a *Account) Held(coin string) *big.Rat { return a.position(coin).quantity }

func (a *Account) position(coin string) position {
	if p, held := a.positions[coin]; held {
		return p
	}
	return position{whole(0), whole(0)}
}
