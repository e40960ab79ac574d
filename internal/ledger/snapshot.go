package ledger

import (
	"database/sql"
	"encoding/json"
	"errors"
	"time"

	"attest/internal/account"
	"attest/internal/money"
)

// A Snapshot is an account at one moment.
type Snapshot struct {
	Name  string
	State account.State
	// Head is the hash of the last entry, and HeadTime its time.
	Head     string
	HeadTime time.Time
	Notes    Notes
}

// Notes is what the ledger keeps about an account besides its books. None of it
// moves money, so none of it is in the journal.
type Notes struct {
	// Marks holds the last accepted price of each coin held or watched.
	Marks account.Marks `json:"marks,omitempty"`
	// Settled is where settling goes on from: earlier candles have been seen.
	Settled time.Time `json:"settled,omitzero"`
	// Clock is the present time of a replay account.
	Clock time.Time `json:"clock,omitzero"`
	// Imported is when the account was restored from an export, if it was.
	Imported time.Time `json:"imported,omitzero"`
	// Swept is when old sessions were last forgotten.
	Swept time.Time `json:"swept,omitzero"`
}

const snapshotColumns = `name, head, head_time, state, notes`

func scanSnapshot(scan func(...any) error) (Snapshot, error) {
	var (
		s            Snapshot
		headTime     int64
		state, notes []byte
	)
	if err := scan(&s.Name, &s.Head, &headTime, &state, &notes); errors.Is(err, sql.ErrNoRows) {
		return s, ErrNoAccount
	} else if err != nil {
		return s, err
	}
	s.HeadTime = time.UnixMilli(headTime).UTC()
	if err := errors.Join(json.Unmarshal(state, &s.State), json.Unmarshal(notes, &s.Notes)); err != nil || s.State.Positions == nil || s.State.Traded == nil {
		return s, damaged("the balances of account %s cannot be read", s.Name)
	}
	if err := s.State.Check(); err != nil {
		return s, damaged("the books of account %s do not balance: %v", s.Name, err)
	}
	return s, nil
}

func (tx *Tx) load() (err error) {
	tx.Snapshot, err = scanSnapshot(tx.conn.row(`SELECT `+snapshotColumns+` FROM accounts WHERE name = $1`, tx.Name))
	if tx.State.Replay != nil {
		tx.Now = tx.Notes.Clock
	}
	return err
}

func (tx *Tx) open(balance money.Amount, replay *account.Replay) error {
	if err := tx.insertAccount(); err != nil {
		return err
	}
	_, err := tx.Append(account.Opened{Time: tx.Now, Balance: balance, Replay: replay})
	return err
}

func (tx *Tx) insertAccount() error {
	err := tx.conn.row(`INSERT INTO accounts (`+snapshotColumns+`) VALUES ($1, '', 0, '', '')
		ON CONFLICT DO NOTHING RETURNING name`, tx.Name)(&tx.Name)
	if errors.Is(err, sql.ErrNoRows) {
		return ErrAccountExists
	}
	return err
}

func (tx *Tx) save() error {
	if !tx.changed {
		return nil
	}
	state, err := json.Marshal(tx.State)
	if err != nil {
		return err
	}
	notes, err := json.Marshal(tx.Notes)
	if err != nil {
		return err
	}
	return tx.conn.exec(`UPDATE accounts SET head = $2, head_time = $3, state = $4, notes = $5 WHERE name = $1`,
		tx.Name, tx.Head, tx.HeadTime.UnixMilli(), string(state), string(notes))
}
