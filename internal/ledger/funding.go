package ledger

import "attest/internal/account"

// LatestFunding lists the funding payments among the journal's last entries, last recorded first.
func (tx *Tx) LatestFunding(entries int64) (payments []Entry, err error) {
	const query = `SELECT seq, hash, entry FROM journal WHERE account = $1 AND seq > $2 AND entry LIKE $3
		ORDER BY seq DESC`
	err = tx.Each(query, []any{tx.Name, tx.State.Seq - entries, patternOf(account.Funded{})}, func(scan Scan) error {
		var row Stored
		if err := scan(&row.Seq, &row.Hash, &row.Text); err != nil {
			return err
		}
		entry, err := row.parse(tx.Name)
		payments = append(payments, entry)
		return err
	})
	return payments, err
}
