package ledger

import (
	"errors"
	"fmt"
	"maps"
	"time"

	"attest/internal/account"
)

// A Tx is one account, for the length of a View, Update or Remember. Its
// Snapshot follows the changes made through it.
type Tx struct {
	Snapshot
	// Now is the ledger's clock, read after any lock was taken.
	Now time.Time
	// Appended holds the events that Append has been given.
	Appended []account.Event

	// wall is the real time. It differs from Now on a replay account.
	wall             time.Time
	conn             conn
	schema           schema
	memos            *memos
	durable, changed bool
	// cloned is set once State has been copied. Until then other calls share it.
	cloned bool
}

func (l *Ledger) newTx(c conn, name string, now time.Time) *Tx {
	now = now.UTC().Truncate(time.Millisecond)
	return &Tx{Snapshot: Snapshot{Name: name}, Now: now, wall: now, conn: c, schema: l.engine, memos: &l.memos}
}

// Append applies events to the books and chains them onto the journal. Events
// that would unbalance the books abort the transaction.
func (tx *Tx) Append(events ...account.Event) ([]Entry, error) {
	tx.Appended = append(tx.Appended, events...)
	entries := make([]Entry, len(events))
	for i, event := range events {
		entries[i] = Entry{Account: tx.Name, Seq: tx.State.Seq + 1, Prev: tx.Head, Time: tx.Now, Event: event}
		if tx.Now.Before(tx.HeadTime) {
			entries[i].Time = tx.HeadTime
		}
		if err := entries[i].seal(); err != nil {
			return nil, err
		}
		if err := tx.write(entries[i]); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

func (tx *Tx) write(entry Entry) error {
	if !tx.durable {
		return errors.New("the journal is written only in an Update")
	}
	if !tx.cloned {
		tx.State, tx.cloned = tx.State.Clone(), true
	}
	if err := tx.State.Apply(entry.Event); err != nil {
		const misfit = "entry %d (%s) does not fit the books, so nothing was written: %w"
		return fmt.Errorf(misfit, entry.Seq, entry.Event.Kind(), err)
	}
	tx.Head, tx.HeadTime, tx.changed = entry.Hash, entry.Time, true
	if split, is := entry.Event.(account.Split); is && !split.Late {
		// Beside its old price, the stock would seem to have jumped. A late split finds the new one noted.
		tx.NoteMarks(account.Marks{split.Symbol: split.Price(tx.Notes.Marks[split.Symbol])})
	}
	const insert = `INSERT INTO journal (account, seq, hash, entry) VALUES ($1, $2, $3, $4)`
	err := tx.Exec(insert, tx.Name, entry.Seq, entry.Hash, entry.Text)
	if event, ofOrder := entry.Event.(account.OrderEvent); ofOrder && err == nil {
		return tx.indexOrder(event, entry.Seq)
	}
	return err
}

// Entry returns the entry at seq. The caller knows that there is one, so its absence is damage.
func (tx *Tx) Entry(seq int64) (Entry, error) {
	stored := Stored{Seq: seq}
	found, err := tx.Row(`SELECT entry, hash FROM journal WHERE account = $1 AND seq = $2`, tx.Name, seq).
		Scan(&stored.Text, &stored.Hash)
	if err != nil {
		return Entry{}, err
	} else if !found {
		return Entry{}, Damaged("entry %d of account %s is missing", seq, tx.Name)
	}
	return stored.Parse(tx.Name)
}

// Flush makes an Update wait for the disk even if it has nothing else to write,
// which also secures everything written before it.
func (tx *Tx) Flush() {
	tx.Notes.Flushes++
	tx.changed = true
}

// SetClock moves a replay account's clock.
func (tx *Tx) SetClock(now time.Time) {
	tx.Now = now.UTC().Truncate(time.Millisecond)
	tx.Notes.Clock, tx.changed = tx.Now, true
}

// NoteProgress records how far settling has come. The events that came of it are to be appended first.
func (tx *Tx) NoteProgress(progress account.Progress) {
	// After the clock is turned back, orders may be dated ahead of any candle that has been seen.
	if through := progress.Through(); through.After(tx.Notes.Settled) && !through.After(tx.Now) {
		tx.Notes.Settled = through.UTC()
	}
	progress = tx.State.ProgressFrom(progress, tx.Notes.Settled)
	// Most often a coin is no further than Settled and its own orders show anyway.
	plain := tx.State.ProgressFrom(account.Progress{}, tx.Notes.Settled).Coins
	maps.DeleteFunc(progress.Coins, func(symbol account.Symbol, coin account.CoinProgress) bool {
		return !coin.IsDue() && !coin.Through.After(plain[symbol].Through) && !coin.MinutesUntil.After(coin.Through)
	})
	tx.Notes.Ahead, tx.changed = progress, true
}

// NoteMidnight keeps some of the closes that will start the day.
func (tx *Tx) NoteMidnight(closes account.PastPrices) { tx.Notes.Midnight, tx.changed = closes, true }

// NoteMarks records the latest prices of the coins that the account follows, and drops the rest.
func (tx *Tx) NoteMarks(marks account.Marks) {
	kept := account.Marks{}
	for _, symbol := range tx.State.Followed() {
		if mark := marks[symbol]; !mark.IsZero() {
			kept[symbol] = mark
		} else if mark, ok := tx.Notes.Marks[symbol]; ok {
			kept[symbol] = mark
		}
	}
	tx.Notes.Marks, tx.changed = kept, true
}
