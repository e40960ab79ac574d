package ledger

import (
	"path/filepath"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/money"
)

const testAccount = "main"

// A store is an empty database, and the clock that its ledgers read.
type store struct {
	t       *testing.T
	now     time.Time
	connect func() (*Ledger, error)
}

// newStore is the one place where these tests choose a database.
func newStore(t *testing.T) *store {
	s := &store{t: t, now: time.Date(2026, time.March, 2, 12, 0, 0, 0, time.UTC)}
	if *postgresURL != "" {
		s.connect = s.postgres()
		return s
	}
	path := filepath.Join(t.TempDir(), "attest.db")
	s.connect = func() (*Ledger, error) { return OpenSQLite(t.Context(), path, func() time.Time { return s.now }) }
	return s
}

// open returns one more ledger on the store, as another process would have.
func (s *store) open() *Ledger {
	s.t.Helper()
	l, err := s.connect()
	must(s.t, err)
	s.t.Cleanup(func() { must(s.t, l.Close()) })
	return l
}

// funded is open, with testAccount created and holding 1,000 USDT.
func (s *store) funded() *Ledger {
	s.t.Helper()
	l := s.open()
	must(s.t, l.Create(s.t.Context(), testAccount, account.Spot, money.Int(1000)))
	return l
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func oneSOL(clientID string) account.Request {
	return account.Request{Symbol: "SOLUSDT", Side: account.Buy, Quantity: money.Int(1), ClientOrderID: clientID}
}

// buy appends what comes of buying one SOL at 10 USDT with no fee.
func buy(tx *Tx, clientID string) error {
	ten := money.Int(10)
	decision := account.Decide(tx.State, oneSOL(clientID), account.Inputs{
		Now:    tx.Now,
		Terms:  account.Terms{MaxOrderNotional: ten, MaxDailyLoss: ten, MaxQuoteAgeSeconds: ten},
		Prices: account.Prices{Quotes: map[account.Symbol]account.Quote{"SOLUSDT": {Bid: ten, Ask: ten, Time: tx.Now}}},
	})
	_, err := tx.Append(decision.Events...)
	return err
}

func buying(clientID string) func(*Tx) error { return func(tx *Tx) error { return buy(tx, clientID) } }

func snapshotOf(t *testing.T, l *Ledger) (s Snapshot) {
	t.Helper()
	must(t, l.View(t.Context(), testAccount, func(tx *Tx) error {
		s = tx.Snapshot
		return nil
	}))
	return s
}

func storedAccount(t *testing.T, l *Ledger) (row accountRow) {
	t.Helper()
	must(t, l.read(t.Context(), func(c conn) error { return row.read(queryRow(c, selectAccount, testAccount)) }))
	return row
}

func countRows(t *testing.T, l *Ledger, table string) (n int) {
	t.Helper()
	must(t, l.read(t.Context(), func(c conn) error { return queryRow(c, `SELECT count(*) FROM `+table).read(&n) }))
	return n
}

// tamper runs SQL behind the ledger's back.
func tamper(t *testing.T, l *Ledger, statements string) {
	t.Helper()
	must(t, l.read(t.Context(), func(c conn) error { return c.script(statements) }))
}
