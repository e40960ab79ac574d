package ledger

import (
	"context"
	"errors"
	"strconv"
	"time"
)

// An unfinished import has rows in journal and orders, but none in accounts. A mark stands in
// for its first entry: the hash column names the import, and the entry column has the time of
// its last write. The mark hides the rows from readers. It also stops the first release, which
// knows nothing of it, from opening an account over them or exporting them.
const (
	markPrefix = "unfinished import "
	// markOfDiscarded replaces an import's own mark while its rows are being deleted.
	markOfDiscarded = markPrefix + "being deleted"

	selectMark = `SELECT hash FROM journal WHERE account = $1 AND seq = 1 AND hash LIKE '` + markPrefix + `%'`
	// A journal with a mark is an import's only while it has no account. Otherwise it is damaged.
	hasNoAccount    = `NOT EXISTS (SELECT 1 FROM accounts WHERE name = $1)`
	isNotUnfinished = `NOT (EXISTS (` + selectMark + `) AND ` + hasNoAccount + `)`
)

const (
	// importSilence is how long an import may write nothing before it counts as dead.
	importSilence = time.Minute
	// discardBatch is how many entries one transaction deletes.
	discardBatch = 2000
)

// An unfinishedImport is one that is running, or was killed.
type unfinishedImport struct{ name, mark string }

// discard deletes an import's rows, and stops it if it is running. It does nothing if the
// import has finished, or another has taken its place.
func (l *Ledger) discard(ctx context.Context, im unfinishedImport) error {
	const seize = `UPDATE journal SET hash = $3, entry = '0'
		WHERE account = $1 AND seq = 1 AND hash IN ($2, $3) AND ` + hasNoAccount + ` RETURNING seq`
	return l.writeUntilDone(ctx, func(c conn) (done bool, err error) {
		if found, err := queryRow(c, seize, im.name, im.mark, markOfDiscarded).Scan(new(int64)); !found {
			return true, err
		}
		var last int64
		if err := queryRow(c, `SELECT max(seq) FROM journal WHERE account = $1`, im.name).read(&last); err != nil {
			return false, err
		}
		// The newest rows go first, and so the mark goes last. No order's id is above its entry's seq.
		kept := max(0, last-discardBatch)
		if err := c.exec(`DELETE FROM orders WHERE account = $1 AND id > $2`, im.name, kept); err != nil {
			return false, err
		}
		return kept == 0, c.exec(`DELETE FROM journal WHERE account = $1 AND seq > $2`, im.name, kept)
	})
}

// ClearAbandoned deletes what killed processes left of imports and of recordings.
func (l *Ledger) ClearAbandoned(ctx context.Context) error {
	var imports []unfinishedImport
	var recordings []string
	err := l.read(ctx, func(c conn) error {
		now, err := l.engine.now(c)
		if err != nil {
			return err
		}
		if imports, err = importsSilentSince(c, now.Add(-importSilence)); err != nil {
			return err
		}
		cutoff := now.Add(-abandonedAfter).UnixMilli()
		old, err := queryColumn[string](c, `SELECT id FROM recordings WHERE started < $1`, cutoff)
		for i := 0; i < len(old) && err == nil; i++ {
			var claimed bool
			if claimed, err = l.isClaimed(c, old[i]); !claimed {
				recordings = append(recordings, old[i])
			}
		}
		return err
	})
	if err != nil {
		return err
	}
	for _, im := range imports {
		err = errors.Join(err, l.discard(ctx, im))
	}
	return errors.Join(err, l.DropUnclaimed(ctx, recordings...))
}

func importsSilentSince(c conn, cutoff time.Time) (imports []unfinishedImport, err error) {
	// The recursion hops from one account to the next in the index, where DISTINCT would read all of it.
	const query = `WITH RECURSIVE names (name) AS (
			SELECT min(account) FROM journal
			UNION ALL
			SELECT (SELECT min(account) FROM journal WHERE account > name) FROM names WHERE name IS NOT NULL
		)
		SELECT account, hash, entry FROM journal
		WHERE account IN (SELECT name FROM names) AND seq = 1 AND hash LIKE '` + markPrefix + `%'`
	err = c.each(query, nil, func(scan Scan) error {
		var im unfinishedImport
		var written string
		err := scan(&im.name, &im.mark, &written)
		if at, _ := strconv.ParseInt(written, 10, 64); at < cutoff.UnixMilli() {
			imports = append(imports, im)
		}
		return err
	})
	return imports, err
}
