package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"attest/internal/api"
	"attest/internal/door/export"
	"attest/internal/door/remote"
	"attest/internal/test/testkit"
)

// A fleet is several servers on one database, and the orders that they have acknowledged.
type fleet struct {
	t       *testing.T
	token   string
	servers []serving
	done    atomic.Bool

	mu sync.Mutex
	// receipts holds each account's, by client_order_id.
	receipts map[string]map[string]string
	fills    atomic.Int64
}

func TestThreeServersLoseNothingToAKillAndADatabaseCrash(t *testing.T) {
	t.Parallel()
	database := testkit.StartPostgres(t)
	settings := []string{"database_url: " + database.URL, "quote_cache_seconds: 2"}
	home := testkit.NewUnpacedHome(t, settings...)
	f := &fleet{t: t, token: newToken(t, home, "owner"), receipts: map[string]map[string]string{"a": {}, "b": {}}}
	for range 3 {
		f.servers = append(f.servers, startServing(t, testkit.NewUnpacedHome(t, settings...)))
	}
	var traders sync.WaitGroup
	stop := func() { f.done.Store(true); traders.Wait() }
	defer stop()
	for name := range f.receipts {
		expectExit(t, home.Run("accounts", "create", name), 0, "Opened")
		// Each id is sent by two traders, to different servers.
		for trader := range 6 {
			traders.Go(func() { f.trade(name, trader/2, trader) })
		}
	}
	f.awaitFills()
	must(t, f.servers[0].Process.Kill())
	f.awaitFills()
	database.Crash()
	database.Start()
	f.awaitFills()
	stop()

	for name, receipts := range f.receipts {
		booked := map[string]string{}
		client := remote.Client{URL: f.servers[1].url, Token: f.token}
		who := api.Request{Account: name}
		verified, _, err := export.Journal(t.Context(), client, who, func(entry api.JournalEntry) error {
			if _, rest, isOrder := strings.Cut(entry.Text, `"client_order_id":"`); isOrder {
				id, _, _ := strings.Cut(rest, `"`)
				booked[id] += entry.Hash[:16]
			}
			return nil
		})
		must(t, err)
		if !verified.OK || verified.Fills != int64(len(receipts)) || fmt.Sprint(booked) != fmt.Sprint(receipts) {
			t.Errorf("account %s: %d orders were acknowledged, but the journal differs: %+v",
				name, len(receipts), verified)
		}
		expectExit(t, home.Run("verify", "--account", name), 0, *verified.Head)
	}
}

// trade sends each order of a series to one server after another until it is acknowledged.
func (f *fleet) trade(name string, series, turn int) {
	for n := 0; !f.done.Load(); n++ {
		id := fmt.Sprint(series, "-", n)
		args := api.Args{"symbol": "SOL", "side": "buy", "quantity": "0.001", "client_order_id": id}
		order := api.Request{Account: name}.With("paper_order", args)
		for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
			turn++
			client := remote.Client{URL: f.servers[turn%len(f.servers)].url, Token: f.token}
			filled, rejection, err := api.Ask[answer](f.t.Context(), client, order)
			if filled != nil {
				f.acknowledge(name, id, filled.Receipt)
				break
			}
			if rejection != nil && rejection.Code != "outcome_unknown" || time.Now().After(deadline) {
				f.t.Errorf("order %s: %+v (%v)", id, rejection, err)
				return
			}
		}
	}
}

func (f *fleet) acknowledge(name, id, receipt string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if earlier, known := f.receipts[name][id]; known && earlier != receipt {
		f.t.Errorf("order %s has the receipts %s and %s", id, earlier, receipt)
	}
	f.receipts[name][id] = receipt
	f.fills.Add(1)
}

func (f *fleet) awaitFills() {
	for goal := f.fills.Load() + 200; f.fills.Load() < goal && !f.t.Failed(); {
		time.Sleep(time.Millisecond)
	}
}

func TestAnAccountMovesToPostgresAndWorksThere(t *testing.T) {
	t.Parallel()
	home := testkit.NewUnpacedHome(t)
	expectExit(t, home.Run("buy", "SOL", "2", "--note", "naïve \x01 'note'"), 0, "SOL")
	journal := expectExit(t, home.Run("export", "--format", "journal"), 0, "")
	oldToken := newToken(t, home, "agent")

	home.Configure("database_url: " + testkit.StartPostgres(t).URL)
	must(t, os.Remove(filepath.Join(home.Path, "attest.db")))
	expectWords(t, "import", feed(home, journal, "import", "-", "--json"), `"fills": 1`)
	server := startServing(t, home)
	expectExit(t, clientHome(t, server.url, oldToken).Run("status"), 1, "unauthorized")
	owner := clientHome(t, server.url, newToken(t, home, "owner"))
	if moved := expectExit(t, owner.Run("export", "--format", "journal"), 0, ""); moved != journal {
		t.Errorf("the journal was\n%s\nand is now\n%s", journal, moved)
	}

	candles := filepath.Join(t.TempDir(), "btc.csv")
	must(t, os.WriteFile(candles, []byte("time,open,high,low,close,volume\n"+
		"2024-01-01 00:00,100,100,100,100,1\n"+
		"2024-01-01 00:01,100,100,80,85,1\n"+
		"2024-01-01 00:02,85,120,85,120,1\n"), 0o600))
	expectExit(t, home.Run("accounts", "create", "past", "--replay", "BTC="+candles), 0, "past")
	for _, step := range []struct{ command, input, want string }{
		{"sell SOL 1", "", "SOL"},
		{"sell SOL 1", "", "possible_duplicate"},
		{"buy BTC 1", "", "order_too_large"},
		{"status", "", "trades: 2"},
		{"claims", "Your cash is $5.", "the ledger shows cash 9,899.55 USDT"},
		{"claims", "I just bought 1 BTC.", "order_too_large"},
		{"claims --json", "I just sold 1 SOL.", `"verdict": "ok"`},
		{"report --json", "", `"order_too_large"`},
		{"--account past buy BTC 1 --limit 90 --gtc --json", "", `"status": "open"`},
		{"--account past advance 2m", "", "90.00"},
		{"--account past orders --json", "", `"priced_from": "candle"`},
		{"--account past verify --json", "", `"ok": true`},
		{"report --all --json", "", `"name": "past"`},
		{"tokens list", "", "owner"},
	} {
		expectWords(t, step.command, feed(owner, step.input, strings.Fields(step.command)...), step.want)
	}
}
