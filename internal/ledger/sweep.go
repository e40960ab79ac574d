package ledger

import (
	"time"
)

// sessionMemory is how long anything about a session is kept.
const sessionMemory = 90 * 24 * time.Hour

// forgetOldSessions does its work once a day, in whichever write comes first. A
// replay's rows are dated by its own clock, which may cross years in a minute, so
// they all go together once it has been left alone for as long.
func (tx *Tx) forgetOldSessions() error {
	idle, before := tx.wall.Sub(tx.Notes.Swept), tx.Now.Add(-sessionMemory)
	if idle.Abs() < 24*time.Hour {
		return nil
	}
	isNew := tx.Notes.Swept.IsZero()
	tx.Notes.Swept, tx.changed = tx.wall, true
	if tx.State.Replay != nil {
		if isNew || idle < sessionMemory {
			return nil
		}
		before = tx.Now
	}
	for _, table := range []string{"accepted", "refused", "told", "checked"} {
		if err := tx.conn.exec(`DELETE FROM `+table+` WHERE account = $1 AND at < $2`, tx.Name, before.UnixMilli()); err != nil {
			return err
		}
	}
	return nil
}
