package ledger

import (
	"math"

	"attest/internal/account"
)

// Runs picks some of an account's runs.
type Runs string

// The choices of runs.
const (
	ThisRun     Runs = "this"
	EarlierRuns Runs = "earlier"
	AllRuns     Runs = "all"
)

// LatestTrades lists the fills, write-offs, splits and dividends of some runs, last recorded first. It reads
// the journal backwards, since the index of orders goes by when they were placed.
func (tx *Tx) LatestTrades(runs Runs, limit int) (trades []Entry, err error) {
	before := int64(math.MaxInt64)
	if runs == EarlierRuns {
		if before, err = tx.lastReset(); err != nil {
			return nil, err
		}
	}
	const query = `SELECT seq, hash, entry FROM journal WHERE account = $1 AND seq < $2
		AND (entry LIKE $3 OR entry LIKE $4 OR entry LIKE $5 OR entry LIKE $6 OR entry LIKE $7)
		ORDER BY seq DESC LIMIT $8`
	// Only this run's list has to meet a reset, which ends it.
	end := ""
	if runs == ThisRun {
		end = patternOf(account.Reset{})
	}
	rows, err := queryStored(tx.conn, query, tx.Name, before, patternOf(account.Filled{}),
		patternOf(account.WrittenOff{}), patternOf(account.Split{}), patternOf(account.Dividend{}), end, limit)
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		entry, err := row.Parse(tx.Name)
		if _, isReset := entry.Event.(account.Reset); isReset || err != nil {
			return trades, err
		}
		trades = append(trades, entry)
	}
	return trades, nil
}

// LatestOfKind lists the entries of one kind among the journal's last, last recorded first.
func (tx *Tx) LatestOfKind(kind account.Event, entries int64) ([]Entry, error) {
	const query = `SELECT seq, hash, entry FROM journal WHERE account = $1 AND seq > $2 AND entry LIKE $3
		ORDER BY seq DESC`
	rows, err := queryStored(tx.conn, query, tx.Name, tx.State.Seq-entries, patternOf(kind))
	found := make([]Entry, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		found[i], err = rows[i].Parse(tx.Name)
	}
	return found, err
}

// lastReset returns the seq of the entry that ended the run before this one, or 0.
func (tx *Tx) lastReset() (seq int64, err error) {
	const query = `SELECT seq FROM journal WHERE account = $1 AND entry LIKE $2 ORDER BY seq DESC LIMIT 1`
	_, err = tx.Row(query, tx.Name, patternOf(account.Reset{})).Scan(&seq)
	return seq, err
}

// patternOf matches the entries of an event's kind. No note can match it, since its quotes are escaped.
func patternOf(event account.Event) string { return `%"kind":"` + event.Kind() + `","data":%` }
