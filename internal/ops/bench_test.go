package ops_test

import (
	"bytes"
	"crypto/rand"
	"database/sql"
	"fmt"
	"path/filepath"
	"testing"

	"attest/internal/home"
	"attest/internal/ops"
	"attest/internal/testkit"
)

func BenchmarkOrderAgainstBareCommit(b *testing.B) {
	for name, newID := range map[string]func() string{"plain": noID, "with_id": rand.Text} {
		b.Run(name, func(b *testing.B) {
			// The ledger opens first, since it sets how the whole process syncs files.
			order := trader(b, newID)
			testkit.Compare(b, testkit.Side{Name: "order", Run: order}, testkit.Side{Name: "commit", Run: bareCommit(b)})
		})
	}
}

func BenchmarkOrderAfter100000Fills(b *testing.B) {
	old := trader(b, rand.Text)
	for range 100_000 {
		old()
	}
	testkit.Compare(b, testkit.Side{Name: "old", Run: old}, testkit.Side{Name: "new", Run: trader(b, rand.Text)})
}

func noID() string { return "" }

// trader opens a ledger and returns what fills one more order on it. Buys and
// sells take turns, and no two are equal, so the duplicate guard stays on.
func trader(b *testing.B, newID func() string) func() {
	folder := home.Folder(testkit.NewHome(b, "quote_cache_seconds: 2", "starting_balance: 1e9", "max_daily_loss: 1e9").Path)
	service := ops.NewService(folder, ops.RealWorld(folder))
	b.Cleanup(func() { must(b, service.Close()) })
	n := 0
	order := func() {
		side := [...]string{`"buy", "notional": 500`, `"sell", "notional": 400`}[n%2]
		arguments := fmt.Appendf(nil, `{"symbol": "BTC", "side": %s.%07d, "client_order_id": %q}`, side, n, newID())
		answer, err := service.Call(b.Context(), ops.Request{Operation: "paper_order", Session: "bench", Arguments: arguments})
		if n++; !bytes.Contains(answer, []byte(`"status":"filled"`)) {
			b.Fatalf("%s (%v)", answer, err)
		}
	}
	order()
	return order
}

// bareCommit returns what commits one row, with the ledger's driver and pragmas.
func bareCommit(b *testing.B) func() {
	db, err := sql.Open("sqlite", filepath.Join(b.TempDir(), "bare.db"))
	must(b, err)
	b.Cleanup(func() { must(b, db.Close()) })
	db.SetMaxOpenConns(1)
	_, err = db.Exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = 1; PRAGMA checkpoint_fullfsync = 1;
		CREATE TABLE bare (value TEXT)`)
	must(b, err)
	insert, err := db.Prepare(`INSERT INTO bare VALUES ('one row')`)
	must(b, err)
	return func() {
		_, err := insert.Exec()
		must(b, err)
	}
}
