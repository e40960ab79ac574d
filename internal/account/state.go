// Package account holds the rules of a paper account as pure functions. It
// reads no clock, network or database: time, prices and terms are passed in.
//
// Every change is an Event. Decide turns an order into events or a refusal, and
// State.Apply folds an event into the books. Trading and auditing both go
// through Apply, so the journal of events always explains the balances.
//
// Begin with Decide for an order, SettleHistory and SettleLive for what time and prices do
// to the books, and State.Audit for how a stored event is worked out again. A "coin" in this
// package is whatever a Symbol names, so it may be a perpetual or a stock.
package account

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"attest/internal/money"
)

// StateVersion numbers the shape of State, which ledgers cache. It goes up whenever
// a field is added or changes its meaning, and an older cache is then folded again.
const StateVersion = 6

// AsOfVersion returns the state without the fields that an older version lacks.
func (s State) AsOfVersion(version int) State {
	if version < 6 {
		s.Positions = maps.Clone(s.Positions)
		for symbol, held := range s.Positions {
			held.Carried = nil
			s.Positions[symbol] = held
		}
	}
	if version < 3 {
		s.Day.Basis, s.Peak, s.EntryOrders, s.LastFill = "", money.Zero, DayCount{}, time.Time{}
		s.Flows = DayFlows{}
	}
	if version < 2 {
		s.Market = ""
	}
	return s
}

// State is an account after some number of events. The zero value is an account
// that has not been opened.
type State struct {
	// Seq counts the events applied, and MovedSeq is the last that moved money.
	Seq      int64 `json:"seq"`
	MovedSeq int64 `json:"moved_seq"`
	// LastOrderID outlives a reset, so that no id is used twice.
	LastOrderID int64  `json:"last_order_id"`
	Market      Market `json:"market"`
	// HasNewEntries is set once an event past format 1 has been applied.
	HasNewEntries bool `json:"has_new_entries,omitempty"`
	// Replay is nil for an account on the live market.
	Replay *Replay `json:"replay,omitempty"`
	Run
}

// A Run is everything that a reset starts afresh.
type Run struct {
	Number  int       `json:"run"`
	Started time.Time `json:"started"`
	// OrdersBefore counts the orders of earlier runs.
	OrdersBefore    int64               `json:"orders_before,omitempty"`
	StartingBalance money.Amount        `json:"starting_balance"`
	Cash            money.Amount        `json:"cash"`
	Realized        money.Amount        `json:"realized_pnl"`
	Fees            money.Amount        `json:"fees"`
	FundingPaid     money.Amount        `json:"funding_paid,omitzero"`
	Dividends       money.Amount        `json:"dividends,omitzero"`
	Buys            int64               `json:"buys"`
	Sells           int64               `json:"sells"`
	Positions       map[Symbol]Position `json:"positions"`
	Day             Day                 `json:"day"`
	Flows           DayFlows            `json:"flows,omitzero"`
	// Peak is the highest equity on record. Once the owner lifts a Drawdown, it is zero until the next measurement.
	Peak     money.Amount     `json:"peak_equity,omitzero"`
	PeakedAt time.Time        `json:"peaked_at,omitzero"`
	Drawdown *DrawdownTripped `json:"drawdown,omitempty"`
	// EntryOrders counts the orders that add exposure, on the day of the latest.
	EntryOrders DayCount  `json:"entries,omitzero"`
	LastFill    time.Time `json:"last_fill,omitzero"`
	// Open holds the resting orders, oldest first.
	Open []Resting `json:"open,omitempty"`
	// RecentFills holds the Seq of the latest fills, oldest first.
	RecentFills []int64 `json:"recent_fills,omitempty"`
	// Traded has an item for each coin that was ever filled in this run.
	Traded map[Symbol]Traded `json:"traded"`
	// UnofficialHost last priced a fill without being an exchange's own host.
	UnofficialHost string `json:"unofficial_host,omitempty"`
}

// Traded is when a coin was last traded.
type Traded struct {
	// Buy and Sell are the Seq of the last fill on each side, or 0.
	Buy  int64 `json:"buy,omitempty"`
	Sell int64 `json:"sell,omitempty"`
	// Live is the time of the last fill that was not priced from a candle.
	Live time.Time `json:"live,omitzero"`
}

// Last returns the Seq of the last fill on one side, or 0.
func (t Traded) Last(side Side) int64 {
	if side == Buy {
		return t.Buy
	}
	return t.Sell
}

// Held lists the symbols of the open positions in alphabetical order.
func (s State) Held() []Symbol { return slices.Sorted(maps.Keys(s.Positions)) }

// Clone returns a copy that can be changed without changing s.
func (s State) Clone() State {
	s.Positions = maps.Clone(s.Positions)
	s.Open = slices.Clone(s.Open)
	s.Traded = maps.Clone(s.Traded)
	s.RecentFills = slices.Clone(s.RecentFills)
	return s
}

// Apply folds the next event into the state. After an error the state is not
// to be used: the event does not belong to these books.
func (s *State) Apply(event Event) error {
	if _, opens := event.(Opened); opens != (s.Seq == 0) {
		return errors.New("an account is opened by its first entry and by no other")
	}
	s.Seq++
	s.HasNewEntries = s.HasNewEntries || event.Format() > 1
	if err := event.apply(s); err != nil {
		return err
	}
	return s.Check()
}

// Check reports books that do not balance. Cash and the stakes in the positions
// must add up to the starting balance and the realized P&L, which is why
// equity − starting balance = realized + unrealized at any prices.
func (s State) Check() error {
	if s.FreeCash().IsNegative() || !s.StartingBalance.IsPositive() {
		return fmt.Errorf("free cash is %s from a starting balance of %s", s.FreeCash(), s.StartingBalance)
	}
	assets := s.Cash
	for symbol, position := range s.Positions {
		if !position.Quantity.IsPositive() || position.Cost.IsNegative() {
			return fmt.Errorf("%s has quantity %s and cost %s", symbol, position.Quantity, position.Cost)
		}
		assets = assets.Add(s.Market.Stake(position))
	}
	if earned := s.StartingBalance.Add(s.Realized); !assets.Equal(earned) {
		return fmt.Errorf("cash and costs come to %s, but starting balance and realized P&L to %s", assets, earned)
	}
	return nil
}
