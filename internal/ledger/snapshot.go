package ledger

import (
	"time"

	"attest/internal/account"
	"attest/internal/money"
)

// A Snapshot is an account at one moment. Calls share its maps and slices, so
// clone its State before applying events to it.
type Snapshot struct {
	Name  string
	State account.State
	// Head is the hash of the last entry, and HeadTime its time.
	Head     string
	HeadTime time.Time
	Notes    Notes
}

// Progress says how far settling has come with each coin that is watched.
func (s Snapshot) Progress() account.Progress {
	return s.State.ProgressFrom(s.Notes.Ahead, s.Notes.Settled)
}

// Notes is what the ledger keeps about an account besides its books. None of it
// moves money, so none of it is in the journal.
type Notes struct {
	// Marks holds the last accepted price of each coin held or watched.
	Marks account.Marks `json:"marks,omitempty"`
	// Settled is a time that settling has come to on every coin, and Ahead is what it has done beyond that.
	Settled time.Time        `json:"settled,omitzero"`
	Ahead   account.Progress `json:"ahead,omitzero"`
	// Midnight holds the closes found so far, when one call had no time to look them all up.
	Midnight account.PastPrices `json:"midnight,omitzero"`
	// Clock is the present time of a replay account.
	Clock time.Time `json:"clock,omitzero"`
	// Imported is when the account was restored from an export, if it was.
	Imported time.Time `json:"imported,omitzero"`
	// ImportedSeq is the last entry that the export had.
	ImportedSeq int64 `json:"imported_seq,omitempty"`
	// Flushes gives Flush something to change, since a database may skip the sync otherwise.
	Flushes int64 `json:"flushes,omitempty"`
	// Swept is when old sessions were last forgotten.
	Swept time.Time `json:"swept,omitzero"`
	// Latest holds the orders of the duplicate window, oldest first.
	Latest []LatestOrder `json:"latest,omitempty"`
	// Corrections are oldest first. They are here so that a call learns of its own at no cost.
	Corrections []Correction `json:"corrections,omitempty"`
	// Refusals are the latest few, newest first.
	Refusals []Refusal `json:"refusals,omitempty"`
	// Leverages are those that brokers' tools have set, for the orders that they place later.
	Leverages map[account.Symbol]money.Amount `json:"leverages,omitempty"`
}

// noteCandleSeen stands in for the progress that an export lacks: a coin resumes after the last
// candle that filled or moved one of its orders. That may check a candle twice, but misses none.
func (tx *Tx) noteCandleSeen(event account.Event) {
	var order account.Order
	var candle *account.SourcedCandle
	switch e := event.(type) {
	case account.Filled:
		order, candle = e.Order, e.Candle
	case account.Trailed:
		stop, _ := tx.State.Resting(e.OrderID)
		order, candle = stop.Order, e.Candle
	case account.Split:
		// Its orders have the new prices, which the candles before it must not meet.
		tx.Notes.Ahead = tx.Notes.Ahead.Passed(e.Symbol, e.Time)
	}
	if candle != nil {
		tx.Notes.Ahead = tx.Notes.Ahead.Passed(order.Symbol, candle.Time.Add(time.Millisecond))
	}
}
