// Package model is a second implementation of attest's rules, in fractions from
// math/big, for tests to compare the real one with. It follows the documented
// behaviour and imports nothing of attest, so that no mistake is shared.
package model

import (
	"maps"
	"math/big"
	"slices"
	"time"
)

// An Account is one paper account in a World.
type Account struct {
	world    *World
	perps    bool
	stocks   bool
	met      map[string]int
	orders   int
	runs     int
	progress progress
	// skimmed holds the coins that attest reads by the hour in this settling.
	skimmed map[string]bool
	// rungThrough is the time up to which the opens and closes of stocks have had their effect.
	rungThrough time.Time
	run
}

// A run is what a reset forgets.
type run struct {
	began                       time.Time
	start, cash, realized, fees *big.Rat
	fundingPaid, dividends      *big.Rat
	buys, sells                 int
	positions                   map[string]position
	day                         day
	drawdown                    drawdown
	dailyBuys                   dailyCount
	lastFill                    time.Time
	// lastMoved is the latest date that had a fill or a funding.
	lastMoved string
	// moves holds what each of those did on a day that had no start yet.
	moves        []move
	lastLiveFill map[string]time.Time
	// open holds the resting orders, oldest first.
	open []order
	// closed describes the filled and cancelled orders, by id.
	closed      map[int]Fields
	recentFills []Fields
	// asked holds what each order last asked for, by id.
	asked      map[int]Order
	byClientID map[string]acceptance
	// accepted holds the orders of the duplicate window, oldest first.
	accepted     []acceptance
	lastAccepted map[sessionRequest]time.Time
}

// Open returns a new account with the market and the starting balance of the settings.
func (w *World) Open() *Account {
	a := &Account{world: w, perps: w.Settings.Perps, stocks: w.Settings.Stocks, met: w.Met, rungThrough: w.Now}
	a.progress = progress{ofCoin: map[string]time.Time{}, inJournal: map[string]time.Time{}, byHour: map[string]bool{}}
	a.Reset(nil)
	return a
}

// trial returns a copy to try things on. It knows nothing of closed orders.
func (a *Account) trial() *Account {
	trial := *a
	trial.positions, trial.lastLiveFill = maps.Clone(a.positions), maps.Clone(a.lastLiveFill)
	trial.moves = slices.Clone(a.moves)
	trial.progress.inJournal, trial.progress.byHour = maps.Clone(a.progress.inJournal), maps.Clone(a.progress.byHour)
	trial.asked = map[int]Order{}
	trial.open, trial.closed, trial.met = slices.Clone(a.open), map[int]Fields{}, map[string]int{}
	return &trial
}

// meet counts a case in World.Met, if it holds.
func (a *Account) meet(name string, holds bool) {
	if holds {
		a.met[name]++
	}
}

// FreeCash is what the account can spend.
func (a *Account) FreeCash() *big.Rat { return sub(a.cash, a.reserved()) }

// symbol is what results call a coin.
func (a *Account) symbol(coin string) string {
	switch {
	case a.perps:
		return coin + "-PERP"
	case a.stocks:
		return coin
	}
	return coin + "USDT"
}
