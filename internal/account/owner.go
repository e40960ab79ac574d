package account

import (
	"time"

	"attest/internal/money"
)

// Resume lifts the kill switch. It does nothing while the switch is off.
func Resume(s State, now time.Time) []Event {
	if !s.IsTripped(now) {
		return nil
	}
	return []Event{Resumed{Date: s.Today(now).Date}}
}

// StartOver ends the run, with its open orders, and starts a fresh one.
func StartOver(s State, balance money.Amount, now time.Time) []Event {
	cancels := s.cancel(now, "the owner reset the account", func(Resting) bool { return true })
	return append(cancels, Reset{Time: now, Balance: balance})
}

// WriteOff closes a position at zero and cancels the coin's open orders. It does
// nothing if the coin is not held.
func WriteOff(s State, symbol Symbol, now time.Time) []Event {
	position, held := s.Positions[symbol]
	if !held {
		return nil
	}
	reason := "the owner wrote the " + s.Market.Wording().Asset + " off"
	cancels := s.cancel(now, reason, func(r Resting) bool { return r.Symbol == symbol })
	return append(cancels, WrittenOff{Symbol: symbol, Quantity: position.Quantity, Cost: s.Market.Stake(position)})
}
