package ledger

import "attest/internal/account"

// LatestOfKind lists the entries of one kind among the journal's last, last recorded first.
func (tx *Tx) LatestOfKind(kind account.Event, entries int64) (found []Entry, err error) {
	const query = `SELECT seq, hash, entry FROM journal WHERE account = $1 AND seq > $2 AND entry LIKE $3
		ORDER BY seq DESC`
	err = tx.Each(query, []any{tx.Name, tx.State.Seq - entries, patternOf(kind)}, func(scan Scan) error {
		var row Stored
		if err := scan(&row.Seq, &row.Hash, &row.Text); err != nil {
			return err
		}
		entry, err := row.parse(tx.Name)
		found = append(found, entry)
		return err
	})
	return found, err
}
