package ledger

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"time"

	"attest/internal/account"
)

// An Entry is one event in an account's journal.
type Entry struct {
	Account string
	Seq     int64
	// Prev is the hash of the entry before, and empty in the first.
	Prev string
	// Time is when the entry was recorded.
	Time  time.Time
	Event account.Event
	// Text is the entry as stored, and Hash the SHA-256 of exactly those bytes.
	Text string
	Hash string
}

// Receipt is the part of the hash that a fill's result carries.
func (e Entry) Receipt() string { return e.Hash[:16] }

type entryJSON[Data any] struct {
	Format  int       `json:"format"`
	Account string    `json:"account"`
	Seq     int64     `json:"seq"`
	Prev    string    `json:"prev"`
	Time    time.Time `json:"time"`
	Kind    string    `json:"kind"`
	Data    Data      `json:"data"`
}

// seal sets the entry's text and hash from its other fields.
func (e *Entry) seal() error {
	text, err := json.Marshal(entryJSON[account.Event]{
		e.Event.Format(), e.Account, e.Seq, e.Prev, e.Time, e.Event.Kind(), e.Event,
	})
	e.Text, e.Hash = string(text), hashOf(text)
	return err
}

// ParseEntry reads an entry's text and checks it against the hash kept with it.
// An entry with anything unknown in it is an account.ErrNewer.
func ParseEntry(text []byte, hash string) (Entry, error) {
	if actual := hashOf(text); actual != hash {
		return Entry{}, fmt.Errorf("its hash is recorded as %.64q but its text hashes to %q", hash, actual)
	}
	var stored entryJSON[json.RawMessage]
	if err := account.DecodeStrictly(text, &stored); err != nil {
		return Entry{}, err
	}
	if stored.Format > account.NewestFormat {
		return Entry{}, fmt.Errorf("it has format %d, and this attest reads up to format %d, so %w",
			stored.Format, account.NewestFormat, account.ErrNewer)
	}
	event, err := account.DecodeEvent(stored.Kind, stored.Data)
	if err != nil {
		return Entry{}, err
	}
	if stored.Format != event.Format() {
		return Entry{}, fmt.Errorf("it has format %d, but what it holds is of format %d", stored.Format, event.Format())
	}
	return Entry{stored.Account, stored.Seq, stored.Prev, stored.Time, event, string(text), hash}, nil
}

func hashOf(text []byte) string {
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:])
}
