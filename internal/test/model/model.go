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
	// WalkBook is fill_model: book.
	WalkBook bool
}

// A Quote is a coin's bid and ask, and the book that they are the top of.
type Quote struct {
	Bid, Ask   *big.Rat
	Bids, Asks []Level
}

func (q Quote) touch(side string) *big.Rat {
	if side == Buy {
		return q.Ask
	}
	return q.Bid
}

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
	Rules  map[string]Rules
	// Candles holds each coin's minutes, oldest first.
	Candles     map[string][]Candle
	CandlesDown bool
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

// bid returns a coin's live bid, or nil.
func (w *World) bid(coin string) *big.Rat {
	quote, _ := w.live(coin)
	return quote.Bid
}

func timestamp(t time.Time) string { return t.UTC().Format(time.RFC3339Nano) }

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
	// settled is the opening time of the first candle not yet seen.
	settled time.Time
	run
}

// A run is what a reset forgets.
type run struct {
	start, cash, realized, fees *big.Rat
	buys, sells                 int
	positions                   map[string]position
	day                         day
	lastLiveFill                map[string]time.Time
	// open holds the resting orders, oldest first.
	open []order
	// standing describes each of the run's orders, by id.
	standing     map[int]Fields
	recentFills  []Fields
	byClientID   map[string]acceptance
	lastAccepted map[sessionRequest]time.Time
}

type position struct{ quantity, cost *big.Rat }

// Open returns a new account with the starting balance of the settings.
func (w *World) Open() *Account {
	a := &Account{world: w}
	a.Reset(nil)
	return a
}

// FreeCash is what the account can spend.
func (a *Account) FreeCash() *big.Rat { return sub(a.cash, a.reserved()) }

// Held is the quantity of a coin in the account.
func (a *Account) Held(coin string) *big.Rat { return a.position(coin).quantity }

func (a *Account) position(coin string) position {
	if p, held := a.positions[coin]; held {
		return p
	}
	return position{whole(0), whole(0)}
}
