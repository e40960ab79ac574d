package hook

import (
	"bytes"
	"encoding/json"

	"attest/internal/home"
	"attest/internal/session"
)

// maxTrailBytes is the size at which a trail is folded into one line.
const maxTrailBytes = 2 * session.MaxSeenBytes

// A trail is what one conversation's tool results showed, with a line of JSON for each. It is a
// file, so that the hook after a tool needs neither the ledger nor the network.
type trail struct {
	home    home.Folder
	session string
}

// anything stands for results of which nothing is known.
func anything() session.Seen { return session.Seen{MissedOrders: true, MissedFigures: true} }

func (t trail) file() home.SessionNote { return t.home.SessionNote(t.session, "seen") }

// isLost reports whether the conversation used attest without leaving a trail, as under an
// older version. A trail is written before the session is marked, so the mark is read first.
func (t trail) isLost() bool { return t.home.KnowsSession(t.session) && !t.file().Exists() }

// add notes one result, and that the conversation uses attest.
func (t trail) add(seen session.Seen) error {
	text := line(seen)
	if t.isLost() {
		text = append(line(anything()), text...)
	}
	size, err := t.file().Append(text)
	if err == nil && size > maxTrailBytes {
		err = t.file().Replace(line(t.read()))
	}
	if err != nil {
		return err
	}
	return t.home.NoteSession(t.session)
}

// read sums up the trail. What cannot be read of it may have held anything.
func (t trail) read() (all session.Seen) {
	if !t.home.KnowsSession(t.session) {
		return all
	}
	text, err := t.file().Read()
	if err != nil {
		return anything()
	}
	for one := range bytes.Lines(text) {
		seen, err := session.ParseSeen(one)
		if err != nil {
			seen = anything()
		}
		all.Add(seen)
	}
	return all
}

func line(seen session.Seen) []byte {
	text, _ := json.Marshal(seen) // It is all text, numbers and flags.
	return append(text, '\n')
}
