package account

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"attest/internal/money"
)

// An Event is one change to an account. Events are what the journal stores, so
// their JSON is a published format.
type Event interface {
	Kind() string
	// Format is the oldest format of an entry that can hold this event.
	Format() int
	apply(*State) error
}

// Opened is the first event of every account.
type Opened struct {
	Time    time.Time    `json:"time"`
	Balance money.Amount `json:"balance"`
	Replay  *Replay      `json:"replay,omitempty"`
	// Market is empty for Spot.
	Market Market `json:"market,omitempty"`
}

// Open returns the first event of an account. The replay is nil for one on the live market.
func Open(m Market, balance money.Amount, replay *Replay, now time.Time) Opened {
	if m == Spot {
		m = "" // Older versions then read it.
	}
	return Opened{Time: now, Balance: balance, Replay: replay, Market: m}
}

// Kind implements Event.
func (Opened) Kind() string { return "opened" }

func (e Opened) apply(s *State) error { //nolint:unparam // Event requires the error.
	s.Market, s.Replay = cmp.Or(e.Market, Spot), e.Replay
	s.startRun(e.Time, e.Balance)
	return nil
}

// Reset is the owner starting a fresh run.
type Reset struct {
	Time    time.Time    `json:"time"`
	Balance money.Amount `json:"balance"`
}

// Kind implements Event.
func (Reset) Kind() string { return "reset" }

func (e Reset) apply(s *State) error {
	if len(s.Open) > 0 {
		return errors.New("it ends a run that has open orders")
	}
	s.startRun(e.Time, e.Balance)
	return nil
}

func (s *State) startRun(at time.Time, balance money.Amount) {
	s.Run = Run{
		Number: s.Number + 1, Started: at, OrdersBefore: s.LastOrderID, StartingBalance: balance, Cash: balance,
		Peak: balance, Positions: map[Symbol]Position{}, Traded: map[Symbol]Traded{},
	}
	s.MovedSeq = s.Seq
}

// WrittenOff is the owner closing a position for nothing. Its Cost, which for
// a perpetual is its margin, is a realized loss.
type WrittenOff struct {
	Symbol   Symbol       `json:"symbol"`
	Quantity money.Amount `json:"quantity"`
	Cost     money.Amount `json:"cost"`
}

// Kind implements Event.
func (WrittenOff) Kind() string { return "written_off" }

func (e WrittenOff) apply(s *State) error {
	position, held := s.Positions[e.Symbol]
	if !held {
		return errors.New("it writes off a coin that is not held")
	}
	delete(s.Positions, e.Symbol)
	lost := s.Market.Stake(position)
	s.Realized = s.Realized.Sub(lost)
	s.MovedSeq = s.Seq
	return errors.Join(agree("quantity", e.Quantity, position.Quantity), agree("cost", e.Cost, lost))
}

// agree compares a figure that an event states with the one worked out for it.
func agree(figure string, stated, worked money.Amount) error {
	if stated.Equal(worked) {
		return nil
	}
	return fmt.Errorf("%s is recorded as %s but works out to %s", figure, stated, worked)
}
