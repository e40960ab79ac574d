package model

import (
	"cmp"
	"maps"
	"math/big"
	"slices"
	"time"
)

// Reset starts a fresh run. A nil balance is that of the settings.
func (a *Account) Reset(balance *big.Rat) Fields {
	a.settle()
	balance = cmp.Or(balance, a.world.Settings.StartingBalance)
	a.runs++
	a.run = run{
		began: a.world.Now, start: balance, cash: balance, realized: whole(0), fees: whole(0), fundingPaid: whole(0),
		drawdown: drawdown{peak: balance}, positions: map[string]position{}, closed: map[int]Fields{},
		byClientID: map[string]acceptance{}, lastAccepted: map[sessionRequest]time.Time{},
		asked: map[int]Order{}, lastLiveFill: map[string]time.Time{}, dividends: whole(0),
	}
	return Fields{"status": "done"}
}

// Resume lifts the kill switch.
func (a *Account) Resume() Fields {
	a.settle()
	if !a.tripped(a.world.Now) {
		return Fields{"status": "unchanged"}
	}
	if a.drawdown.tripped {
		a.meet("drawdown lifted", true)
		a.drawdown = drawdown{}
	}
	today := a.dayOf(a.world.Now)
	a.day = day{date: today.date, resumes: today.resumes + 1}
	return Fields{"status": "done"}
}

// WriteOff closes a position at zero, and cancels the coin's orders.
func (a *Account) WriteOff(coin string) Fields {
	if a.awaitsCloses() {
		a.mark() // The day starts with the coin still held.
	}
	a.settle()
	p, held := a.positions[coin]
	if !held {
		return rejected("insufficient_position")
	}
	a.realized = sub(a.realized, p.stake())
	delete(a.positions, coin)
	a.cancelAll(func(o order) bool { return o.Coin == coin })
	return Fields{"status": "done"}
}

// Reimport is an export and an import into a new home, which keep only what the journal has.
func (a *Account) Reimport() {
	clear(a.lastAccepted)
	a.accepted, a.progress.aside = nil, nil
	a.progress.ofAll, a.progress.ofCoin = time.Time{}, maps.Clone(a.progress.inJournal)
	coins := a.coinsWaitedOn()
	a.meet("import resumed coins at different places", slices.ContainsFunc(coins, func(coin string) bool {
		return a.settleFrom(coin).Equal(a.progress.inJournal[coin]) && a.settleFrom(coin).After(a.settledThrough(coins))
	}))
}
