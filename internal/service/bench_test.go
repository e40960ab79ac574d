package service_test

import (
	"bytes"
	"crypto/rand"
	"database/sql"
	"flag"
	"fmt"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"attest/internal/api"
	"attest/internal/home"
	"attest/internal/service"
	"attest/internal/test/testkit"
)

var historyFills = flag.Int("history", 100_000, "number of fills in the old ledger of BenchmarkLongHistory")

func BenchmarkOrderAgainstBareCommit(b *testing.B) {
	for name, newID := range map[string]func() string{"plain": noID, "with_id": rand.Text, "with_stop": noID} {
		b.Run(name, func(b *testing.B) {
			// The ledger opens first, since it sets how the whole process syncs files.
			t := newTrader(b, newID)
			if name == "with_stop" {
				const stop = `{"symbol": "BTC", "side": "sell", "quantity": 0.5, "stop_price": 1000}`
				t.call("paper_order", stop, `"status":"open"`)
			}
			testkit.Compare(b,
				testkit.Side{Name: "order", Run: t.order}, testkit.Side{Name: "commit", Run: bareCommit(b)})
		})
	}
}

func BenchmarkPerpetualAgainstSpotOrder(b *testing.B) {
	perps, spot := newTrader(b, noID, "market: perps"), newTrader(b, noID)
	testkit.Compare(b, testkit.Side{Name: "perpetual", Run: perps.order}, testkit.Side{Name: "spot", Run: spot.order})
}

func BenchmarkLongHistory(b *testing.B) {
	const atOnce = 20
	old, fresh := newTrader(b, rand.Text), newTrader(b, rand.Text)
	var all sync.WaitGroup
	for range atOnce {
		all.Go(func() {
			for range *historyFills / atOnce {
				old.order()
			}
		})
	}
	all.Wait()
	b.Run("order", func(b *testing.B) {
		testkit.Compare(b, testkit.Side{Name: "old", Run: old.order}, testkit.Side{Name: "new", Run: fresh.order})
	})
	b.Run("status", func(b *testing.B) {
		testkit.Compare(b, testkit.Side{Name: "old", Run: old.status}, testkit.Side{Name: "new", Run: fresh.status})
	})
}

func noID() string { return "" }

// A trader has a ledger of its own, with a position to sell from.
type trader struct {
	b       *testing.B
	service *service.Service
	newID   func() string
	orders  atomic.Int64
}

func newTrader(b *testing.B, newID func() string, settings ...string) *trader {
	box := testkit.NewUnpacedHome(b, append(settings,
		"quote_cache_seconds: 2", "starting_balance: 1e9", "max_daily_loss: 1e9", "max_order_notional: 1e6")...)
	folder := home.Folder(box.Path)
	t := &trader{b: b, service: service.New(folder, service.RealWorld(folder)), newID: newID}
	b.Cleanup(func() { must(b, t.service.Close()) })
	t.call("paper_order", `{"symbol": "BTC", "side": "buy", "quantity": 1}`, `"status":"filled"`)
	return t
}

// order fills one more. Buys and sells take turns, and no two are equal, so the
// duplicate guard stays on.
func (t *trader) order() {
	n := t.orders.Add(1)
	side := [...]string{`"buy", "notional": 500`, `"sell", "notional": 400`}[n%2]
	arguments := fmt.Sprintf(`{"symbol": "BTC", "side": %s.%07d, "client_order_id": %q}`, side, n, t.newID())
	t.call("paper_order", arguments, `"status":"filled"`)
}

func (t *trader) status() { t.call("get_portfolio", "", `"mark":"49990"`) }

func (t *trader) call(operation, arguments, want string) {
	request := api.Request{Operation: operation, Session: "bench", Arguments: []byte(arguments)}
	answer, err := t.service.Call(t.b.Context(), request)
	if !bytes.Contains(answer, []byte(want)) {
		t.b.Errorf("%s (%v)", answer, err)
	}
}

// bareCommit returns what commits one row, with the ledger's driver and pragmas.
func bareCommit(b *testing.B) func() {
	db, err := sql.Open("sqlite", filepath.Join(b.TempDir(), "bare.db"))
	must(b, err)
	b.Cleanup(func() { must(b, db.Close()) })
	db.SetMaxOpenConns(1)
	_, err = db.Exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
		PRAGMA fullfsync = 1; PRAGMA checkpoint_fullfsync = 1;
		CREATE TABLE bare (value TEXT)`)
	must(b, err)
	insert, err := db.Prepare(`INSERT INTO bare VALUES ('one row')`)
	must(b, err)
	return func() {
		_, err := insert.Exec()
		must(b, err)
	}
}
