// Package session remembers what each conversation was told, was refused and has
// repeated. None of that moves money, so it is kept in plain tables beside the
// journal, and the ledger forgets it after 90 days.
package session

import (
	"encoding/json"

	"attest/internal/ledger"
)

// A Session is one conversation's memory on one account, for the length of a
// transaction.
type Session struct {
	tx *ledger.Tx
	id string
	// wholeAccount makes lookups cover every session of the account.
	wholeAccount bool
	// seen, if set, picks what is this conversation's from among all sessions.
	seen *Seen
}

// In returns the session with an id, on the transaction's account.
func In(tx *ledger.Tx, id string) Session { return Session{tx: tx, id: id} }

// WholeAccount returns a session that also sees what other sessions were told and
// refused. It is for a host that cannot say which conversation a reply belongs to.
func (s Session) WholeAccount() Session {
	s.wholeAccount = true
	return s
}

// AsSeen returns a session that goes by what a host saw, whatever sessions the calls were made in.
func (s Session) AsSeen(seen Seen) Session {
	s.seen = &seen
	return s
}

func decodeColumn(text string, into any) error {
	if json.Unmarshal([]byte(text), into) != nil {
		return ledger.Damaged("a stored value is not the JSON that attest wrote")
	}
	return nil
}
