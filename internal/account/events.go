package account

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"attest/internal/money"
)

// An Event is one change to an account. Events are what the journal stores, so
// their JSON is a published format.
type Event interface {
	Kind() string
	apply(*State) error
}

// DecodeEvent reads the JSON of an event of the given kind.
func DecodeEvent(kind string, data []byte) (Event, error) {
	switch kind {
	case Opened{}.Kind():
		return decode[Opened](data)
	case Reset{}.Kind():
		return decode[Reset](data)
	case Filled{}.Kind():
		return decode[Filled](data)
	case Placed{}.Kind():
		return decode[Placed](data)
	case Cancelled{}.Kind():
		return decode[Cancelled](data)
	case WrittenOff{}.Kind():
		return decode[WrittenOff](data)
	case DayStarted{}.Kind():
		return decode[DayStarted](data)
	case Tripped{}.Kind():
		return decode[Tripped](data)
	case Resumed{}.Kind():
		return decode[Resumed](data)
	}
	return nil, fmt.Errorf("unknown kind of entry %.40q", kind)
}

func decode[E Event](data []byte) (Event, error) {
	var event E
	err := json.Unmarshal(data, &event)
	return event, err
}

// Opened is the first event of every account.
type Opened struct {
	Time    time.Time    `json:"time"`
	Balance money.Amount `json:"balance"`
	Replay  *Replay      `json:"replay,omitempty"`
}

// Kind implements Event.
func (Opened) Kind() string { return "opened" }

func (e Opened) apply(s *State) error { //nolint:unparam // Event requires the error.
	s.Replay = e.Replay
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
		Positions: map[Symbol]Position{}, Traded: map[Symbol]Traded{},
	}
	s.MovedSeq = s.Seq
}

// WrittenOff is the owner closing a position at zero, so that its whole cost is
// a realized loss.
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
	s.Realized = s.Realized.Sub(position.Cost)
	s.MovedSeq = s.Seq
	return errors.Join(agree("quantity", e.Quantity, position.Quantity), agree("cost", e.Cost, position.Cost))
}

// agree compares a figure that an event states with the one worked out for it.
func agree(figure string, stated, worked money.Amount) error {
	if stated.Equal(worked) {
		return nil
	}
	return fmt.Errorf("%s is recorded as %s but works out to %s", figure, stated, worked)
}
