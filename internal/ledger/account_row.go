package ledger

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"attest/internal/account"
)

const (
	accountColumns = `name, head, head_time, state, notes`
	selectAccount  = `SELECT ` + accountColumns + ` FROM accounts WHERE name = $1`
)

// An accountRow is a Snapshot as it is stored.
type accountRow struct {
	name, head   string
	headTime     int64
	state, notes string
}

// fields returns where to scan accountColumns.
func (r *accountRow) fields() []any { return []any{&r.name, &r.head, &r.headTime, &r.state, &r.notes} }

// read scans accountColumns and any that follow them. With no row it returns ErrNoAccount.
func (r *accountRow) read(from Row, more ...any) error {
	found, err := from.Scan(append(r.fields(), more...)...)
	if err == nil && !found {
		return ErrNoAccount
	}
	return err
}

// A cachedState is a State as it is stored.
type cachedState struct {
	// Version is account.StateVersion. It is absent from version 1.
	Version int `json:"version"`
	account.State
	// Fence stops a process of the first release that had the ledger open before it took format 2.
	// That release knows no versions and skips unknown fields, but it takes this text for the run's number.
	Fence string `json:"RUN,omitempty"`
}

func toCache(state account.State) cachedState {
	c := cachedState{Version: account.StateVersion, State: state}
	if state.HasNewEntries {
		c.Fence = "needs a newer attest"
	}
	return c
}

// ParseState reads a cached state, and its version. One of an older version may
// lack fields. One of a newer version is an account.ErrNewer.
func ParseState(text []byte) (state account.State, version int, err error) {
	var cached cachedState
	err = json.Unmarshal(text, &cached)
	switch {
	case cached.Version > account.StateVersion:
		return state, cached.Version, fmt.Errorf("their form is version %d, and this attest knows version %d, so %w",
			cached.Version, account.StateVersion, account.ErrNewer)
	case cached.Version < account.StateVersion && cached.Seq > 0:
		return cached.State, max(1, cached.Version), nil
	case err == nil && (cached.Positions == nil || cached.Traded == nil):
		err = errors.New("they are incomplete")
	}
	return cached.State, account.StateVersion, err
}

// parse decodes and checks the row. With errOutdated, the snapshot's State is that of the older version.
func (r accountRow) parse() (Snapshot, error) {
	s := Snapshot{Name: r.name, Head: r.head, HeadTime: time.UnixMilli(r.headTime).UTC()}
	state, version, err := ParseState([]byte(r.state))
	s.State = state
	switch {
	case errors.Is(err, account.ErrNewer):
		return s, fmt.Errorf("%w (the balances of account %s: %w)", errNewer, s.Name, err)
	case err != nil || json.Unmarshal([]byte(r.notes), &s.Notes) != nil:
		return s, Damaged("the balances of account %s cannot be read", s.Name)
	case version < account.StateVersion:
		return s, fmt.Errorf("account %s cannot be opened: %w", s.Name, errOutdated)
	}
	if err := s.State.Check(); err != nil {
		return s, Damaged("the books of account %s do not balance (%v; attest verify says more)", s.Name, err)
	}
	return s, nil
}

// load sets the transaction's snapshot from the account's row.
func (tx *Tx) load(row accountRow) (err error) {
	tx.Snapshot, err = tx.memos.parse(row)
	if tx.State.Replay != nil {
		tx.Now = tx.Notes.Clock
	}
	return err
}

// save writes the snapshot back to the account's row, if it has changed.
func (tx *Tx) save() error {
	if !tx.changed {
		return nil
	}
	state, err := json.Marshal(toCache(tx.State))
	if err != nil {
		return err
	}
	notes, err := json.Marshal(tx.Notes)
	if err != nil {
		return err
	}
	row := accountRow{tx.Name, tx.Head, tx.HeadTime.UnixMilli(), string(state), string(notes)}
	tx.memos.keep(row, tx.Snapshot)
	return tx.conn.exec(`UPDATE accounts SET head = $2, head_time = $3, state = $4, notes = $5 WHERE name = $1`,
		row.name, row.head, row.headTime, row.state, row.notes)
}
