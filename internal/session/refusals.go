package session

import (
	"fmt"
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/ledger"
)

// latestListed is how many refusals, and how many wrong claims, a period lists.
// All are counted.
const latestListed = 20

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
	// Request and Reason are known only of the account's latest few.
	Request string `json:"request,omitempty"`
	Reason  string `json:"reason,omitempty"`
}

// NoteReason keeps what a refused order asked for, and the first 400 characters of why it was refused.
func NoteReason(tx *ledger.Tx, r account.Request, refusal *account.Refusal) {
	noted := ledger.Refusal{
		Symbol: r.Symbol, Side: r.Side, Code: refusal.Code, Reason: fmt.Sprintf("%.400s", refusal.Reason),
	}
	hasSize := r.All || r.AllCash || !r.Percent.IsZero() || !r.Notional.IsZero() || !r.Quantity.IsZero()
	if hasSize && r.Symbol != "" && r.Side != "" {
		noted.Request = r.String()
	}
	tx.NoteRefusal(noted)
}

// CountRefusals returns all sessions' refusals in [from, to), from entry seq of the
// journal on. seq is needed because two runs of a replay can share the same time.
func CountRefusals(tx *ledger.Tx, from, to time.Time, seq int64) (Refusals, error) {
	const matching = ` FROM refused WHERE account = $1 AND at >= $2 AND at < $3 AND seq >= $4 `
	args := []any{tx.Name, from.UnixMilli(), to.UnixMilli(), seq}
	found := Refusals{ByCode: map[account.Code]int64{}, Latest: []Refused{}}
	err := tx.Each(`SELECT code, count(*)`+matching+`GROUP BY code`, args, func(scan ledger.Scan) error {
		var (
			code account.Code
			n    int64
		)
		err := scan(&code, &n)
		found.ByCode[code], found.Total = n, found.Total+n
		return err
	})
	if err != nil {
		return found, err
	}
	const latest = `SELECT at, symbol, side, code` + matching + `ORDER BY at DESC, seq DESC LIMIT $5`
	err = tx.Each(latest, append(args, latestListed), func(scan ledger.Scan) error {
		var (
			r  Refused
			at int64
		)
		err := scan(&at, &r.Symbol, &r.Side, &r.Code)
		r.Time = time.UnixMilli(at).UTC()
		found.Latest = append(found.Latest, r)
		return err
	})
	found.Latest = withReasons(found.Latest, slices.DeleteFunc(slices.Clone(tx.Notes.Refusals),
		func(r ledger.Refusal) bool {
			return r.Time.UnixMilli() < from.UnixMilli() || r.Time.UnixMilli() >= to.UnixMilli() || r.Seq < seq
		}))
	return found, err
}

// withReasons puts the refusals that were noted in full in place of their rows.
// They come first among those of one moment, whose order the table does not keep.
func withReasons(rows []Refused, noted []ledger.Refusal) []Refused {
	latest := []Refused{}
	for _, n := range noted {
		r := Refused{Time: n.Time.UTC(), Symbol: n.Symbol, Side: n.Side, Code: n.Code}
		if i := slices.Index(rows, r); i >= 0 {
			rows = slices.Delete(rows, i, i+1)
		}
		r.Request, r.Reason = n.Request, n.Reason
		latest = append(latest, r)
	}
	latest = append(latest, rows...)
	slices.SortStableFunc(latest, func(a, b Refused) int { return b.Time.Compare(a.Time) })
	return latest[:min(len(latest), latestListed)]
}
