package ledger

import "time"

// sessionMemory is how long anything about a session is kept.
const sessionMemory = 90 * 24 * time.Hour

var sessionTables = []string{"accepted", "refused", "told", "checked"}

// forgetOldSessions deletes what is older than sessionMemory. It runs at most once
// a day, as part of a write.
//
// A replay's clock can cross years in a minute, so the age of its rows means
// nothing. They are all deleted once the account has been unused for sessionMemory.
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
	tx.forgetRefusals(before)
	for _, table := range sessionTables {
		sweep := `DELETE FROM ` + table + ` WHERE account = $1 AND at < $2`
		if err := tx.Exec(sweep, tx.Name, before.UnixMilli()); err != nil {
			return err
		}
	}
	return nil
}
