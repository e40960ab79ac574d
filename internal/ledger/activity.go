package ledger

import (
	"database/sql"
	"time"

	"attest/internal/account"
	"attest/internal/claims"
)

// latestActivity is how many refusals and wrong claims are listed. All are counted.
const latestActivity = 20

// Refusals are the orders that were refused in a period.
type Refusals struct {
	Total  int64                  `json:"total"`
	ByCode map[account.Code]int64 `json:"by_code"`
	// Latest are newest first.
	Latest []Refused `json:"latest"`
}

// Refused is one refusal. Its symbol or side is empty if the order had none.
type Refused struct {
	Time   time.Time      `json:"time"`
	Symbol account.Symbol `json:"symbol,omitempty"`
	Side   account.Side   `json:"side,omitempty"`
	Code   account.Code   `json:"code"`
}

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

// Refusals returns those of [from, to) that came once the journal was seq long.
// The length tells two runs apart where a replay's clock cannot.
func (tx *Tx) Refusals(from, to time.Time, seq int64) (Refusals, error) {
	const matching = ` FROM refused WHERE account = $1 AND at >= $2 AND at < $3 AND seq >= $4 `
	args := []any{tx.Name, from.UnixMilli(), to.UnixMilli(), seq}
	found := Refusals{ByCode: map[account.Code]int64{}, Latest: []Refused{}}
	err := tx.conn.each(`SELECT code, count(*)`+matching+`GROUP BY code`, args, func(rows *sql.Rows) error {
		var (
			code account.Code
			n    int64
		)
		err := rows.Scan(&code, &n)
		found.ByCode[code], found.Total = n, found.Total+n
		return err
	})
	if err != nil {
		return found, err
	}
	err = tx.conn.each(`SELECT at, symbol, side, code`+matching+`ORDER BY at DESC, seq DESC LIMIT $5`, append(args, latestActivity),
		func(rows *sql.Rows) error {
			var (
				r  Refused
				at int64
			)
			err := rows.Scan(&at, &r.Symbol, &r.Side, &r.Code)
			r.Time = time.UnixMilli(at).UTC()
			found.Latest = append(found.Latest, r)
			return err
		})
	return found, err
}

// ClaimTally sums up the replies that were checked in [from, to).
func (tx *Tx) ClaimTally(from, to time.Time) (ClaimTally, error) {
	const matching = ` FROM checked WHERE account = $1 AND at >= $2 AND at < $3 `
	args := []any{tx.Name, from.UnixMilli(), to.UnixMilli()}
	tally := ClaimTally{Latest: []Caught{}}
	err := tx.conn.row(`SELECT count(*), CAST(coalesce(sum(figures), 0) AS BIGINT), CAST(coalesce(sum(wrong), 0) AS BIGINT)`+matching,
		args...)(&tally.Replies, &tally.Checked, &tally.Wrong)
	if err != nil {
		return tally, err
	}
	err = tx.conn.each(`SELECT at, mistakes`+matching+`AND wrong > 0 ORDER BY at DESC LIMIT $4`, append(args, latestActivity),
		func(rows *sql.Rows) error {
			var (
				at       int64
				mistakes []claims.Mistake
			)
			err := rows.Scan(&at, jsonColumn{&mistakes})
			for _, mistake := range mistakes[:min(len(mistakes), latestActivity-len(tally.Latest))] {
				tally.Latest = append(tally.Latest, Caught{time.UnixMilli(at).UTC(), mistake})
			}
			return err
		})
	return tally, err
}
