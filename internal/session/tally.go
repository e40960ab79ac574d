package session

import (
	"encoding/json"
	"time"

	"attest/internal/claims"
	"attest/internal/ledger"
)

// maxMistakes is how many wrong figures of one reply are kept. All are counted.
const maxMistakes = 50

// A ClaimTally is what the claim check found in a period.
type ClaimTally struct {
	Replies int64 `json:"replies"`
	Checked int64 `json:"checked"`
	Wrong   int64 `json:"wrong"`
	// Latest are newest first.
	Latest []Caught `json:"latest"`
}

// Caught is one wrong claim.
type Caught struct {
	Time time.Time `json:"time"`
	claims.Mistake
}

// NoteChecked adds a reply's verdicts to the account's tally, and leaves a notice of each wrong one.
func NoteChecked(tx *ledger.Tx, report claims.Report) error {
	kept := report.Wrong[:min(len(report.Wrong), maxMistakes)]
	for _, mistake := range kept {
		body, err := json.Marshal(mistake)
		if err == nil {
			err = tx.AddNotice(ledger.Notice{Kind: ledger.WrongClaim, Body: body})
		}
		if err != nil {
			return err
		}
	}
	mistakes, err := json.Marshal(kept)
	if err != nil {
		return err
	}
	return tx.Exec(`INSERT INTO checked (account, figures, wrong, mistakes, at) VALUES ($1, $2, $3, $4, $5)`,
		tx.Name, report.Checked, len(report.Wrong), string(mistakes), tx.Now.UnixMilli())
}

// TallyClaims sums up all sessions' replies that were checked in [from, to).
func TallyClaims(tx *ledger.Tx, from, to time.Time) (ClaimTally, error) {
	const (
		matching = ` FROM checked WHERE account = $1 AND at >= $2 AND at < $3 `
		totals   = `SELECT count(*), CAST(coalesce(sum(figures), 0) AS BIGINT), CAST(coalesce(sum(wrong), 0) AS BIGINT)`
		latest   = `SELECT at, mistakes` + matching + `AND wrong > 0 ORDER BY at DESC LIMIT $4`
	)
	args := []any{tx.Name, from.UnixMilli(), to.UnixMilli()}
	tally := ClaimTally{Latest: []Caught{}}
	if _, err := tx.Row(totals+matching, args...).Scan(&tally.Replies, &tally.Checked, &tally.Wrong); err != nil {
		return tally, err
	}
	err := tx.Each(latest, append(args, latestListed), func(scan ledger.Scan) error {
		var (
			at       int64
			text     string
			mistakes []claims.Mistake
		)
		if err := scan(&at, &text); err != nil {
			return err
		}
		err := decodeColumn(text, &mistakes)
		for _, mistake := range mistakes[:min(len(mistakes), latestListed-len(tally.Latest))] {
			tally.Latest = append(tally.Latest, Caught{time.UnixMilli(at).UTC(), mistake})
		}
		return err
	})
	return tally, err
}
