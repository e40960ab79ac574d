package account

import (
	"time"

	"attest/internal/money"
)

// Resume lifts the kill switch. It does nothing while the switch is off.
func Resume(s State, now time.Time) []Event {
	day := s.Today(now)
	if day.Trip == nil {
		return nil
	}
	return []Event{Resumed{Date: day.Date}}
}

// StartOver ends the run and starts a fresh one.
func StartOver(_ State, balance money.Amount, now time.Time) []Event {
	return []Event{Reset{Time: now, Balance: balance}}
}

// WriteOff closes a position at zero. It does nothing if the coin is not held.
func WriteOff(s State, symbol Symbol) []Event {
	position, held := s.Positions[symbol]
	if !held {
		return nil
	}
	return []Event{WrittenOff{Symbol: symbol, Quantity: position.Quantity, Cost: position.Cost}}
}
