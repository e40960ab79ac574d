package e2e

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib" // Bare commits go through database/sql on both databases.
	"golang.org/x/sync/errgroup"

	"attest/internal/api"
	"attest/internal/door/remote"
	"attest/internal/ledger"
	"attest/internal/test/testkit"
)

const (
	loadAccounts = 1000
	loadClients  = 64
	loadCoins    = 10
	// Orders and bare commits take turns, so that whatever else loads the machine slows both.
	loadRounds  = 3
	roundOrders = 2000
	// roundWait fails a round on a machine too slow or busy to measure.
	roundWait = 2 * time.Minute
)

func BenchmarkServerLoad(b *testing.B) {
	b.Run("sqlite", func(b *testing.B) {
		// A ledger opens first, since it sets how the whole process syncs files.
		books, err := ledger.OpenSQLite(b.Context(), filepath.Join(b.TempDir(), "attest.db"), time.Now)
		must(b, err)
		must(b, books.Close())
		const durable = `PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
			PRAGMA fullfsync = 1; PRAGMA checkpoint_fullfsync = 1;`
		bare := bareCommits(b, "sqlite", filepath.Join(b.TempDir(), "bare.db"), 1, durable)
		load(b, "", bare)
	})
	b.Run("postgres", func(b *testing.B) {
		url := testkit.StartPostgres(b).URL
		load(b, "database_url: "+url, bareCommits(b, "pgx", url, 8, ""))
	})
}

func load(b *testing.B, database string, bareCommit func(int) error) {
	home := testkit.NewUnpacedHome(b, database, "quote_cache_seconds: 2")
	for coin := range loadCoins {
		home.Exchange.Set(fmt.Sprint("COIN", coin), "100", "100")
	}
	server := startServing(b, home)
	agents := enrol(b, remote.Client{URL: server.url, Token: newToken(b, home, "owner")}, loadAccounts)
	var sent atomic.Int64
	order := func(int) error {
		n := int(sent.Add(1))
		coin := fmt.Sprint("COIN", n%loadCoins)
		args := api.Args{"symbol": coin, "side": "buy", "notional": 1, "client_order_id": fmt.Sprint(n)}
		_, err := succeed[answer](b, agents[n%loadAccounts], api.Request{}.With("paper_order", args))
		return err
	}
	inParallel(b, loadAccounts, order)

	var orders, commits timing
	requests, used, began := home.Exchange.Requests(), processorTime(b, server.Process.Pid), time.Now()
	for b.Loop() {
		for range loadRounds {
			orders.add(inParallel(b, roundOrders, order))
			commits.add(inParallel(b, roundOrders, bareCommit))
		}
	}
	slices.Sort(orders.each)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(orders.rate(), "orders/s")
	b.ReportMetric(commits.rate(), "commits/s")
	b.ReportMetric(orders.rate()/commits.rate(), "orders/commit")
	b.ReportMetric(orders.each[len(orders.each)/2].Seconds()*1000, "p50-ms")
	b.ReportMetric(orders.each[len(orders.each)*99/100].Seconds()*1000, "p99-ms")
	b.ReportMetric(float64(home.Exchange.Requests()-requests)/time.Since(began).Seconds(), "exchange-requests/s")
	spent := processorTime(b, server.Process.Pid) - used
	b.ReportMetric(float64(spent.Microseconds())/float64(len(orders.each)), "cpu-µs/order")
	b.ReportMetric(float64(peakKiB(b, server.Process.Pid))/1024, "peak-MiB")
}

// enrol opens the accounts, and returns a client with an agent token for each.
func enrol(b *testing.B, owner remote.Client, accounts int) []remote.Client {
	agents := make([]remote.Client, accounts)
	inParallel(b, accounts, func(i int) error {
		name := fmt.Sprint("agent-", i)
		createAccount := api.Request{}.With("create_account", api.Args{"name": name})
		if _, err := succeed[api.Done](b, owner, createAccount); err != nil {
			return err
		}
		createToken := api.Request{Account: name}.With("create_token", api.Args{"role": "agent"})
		token, err := succeed[api.NewToken](b, owner, createToken)
		if err == nil {
			agents[i] = remote.Client{URL: owner.URL, Token: token.Secret}
		}
		return err
	})
	return agents
}

func succeed[R any](b *testing.B, caller api.Caller, request api.Request) (*R, error) {
	result, rejection, err := api.Ask[R](b.Context(), caller, request)
	if rejection != nil {
		return nil, fmt.Errorf("%s: %s", request.Operation, rejection.Reason)
	}
	return result, err
}

// A timing is how long each of some calls took, and all of them together.
type timing struct {
	each []time.Duration
	all  time.Duration
}

func (t *timing) add(more timing) { t.each, t.all = append(t.each, more.each...), t.all+more.all }

func (t *timing) rate() float64 { return float64(len(t.each)) / t.all.Seconds() }

// inParallel shares a number of calls among loadClients goroutines, and times them.
func inParallel(b *testing.B, calls int, call func(n int) error) timing {
	var clients errgroup.Group
	each, began := make([]time.Duration, calls), time.Now()
	for client := range loadClients {
		clients.Go(func() error {
			for n := client; n < calls; n += loadClients {
				start := time.Now()
				if start.Sub(began) > roundWait {
					return fmt.Errorf("%d calls took over %s", calls, roundWait)
				}
				if err := call(n); err != nil {
					return err
				}
				each[n] = time.Since(start)
			}
			return nil
		})
	}
	must(b, clients.Wait())
	return timing{each, time.Since(began)}
}

// processorTime is what a process has used so far, in user and kernel mode.
func processorTime(b *testing.B, pid int) time.Duration {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		testkit.Lacking(b, "Linux's /proc")
	}
	var user, system time.Duration
	_, err = fmt.Sscan(strings.Join(strings.Fields(string(stat))[13:15], " "), &user, &system)
	must(b, err)
	return (user + system) * 10 * time.Millisecond
}

// bareCommits returns what commits one row, on as many connections as the ledger writes on.
func bareCommits(b *testing.B, driver, source string, writers int, tuning string) func(int) error {
	db, err := sql.Open(driver, source)
	must(b, err)
	b.Cleanup(func() { must(b, db.Close()) })
	db.SetMaxOpenConns(writers)
	db.SetMaxIdleConns(writers)
	_, err = db.Exec(tuning + "CREATE TABLE bare (value TEXT)")
	must(b, err)
	insert, err := db.Prepare("INSERT INTO bare VALUES ('one row')")
	must(b, err)
	return func(int) error {
		_, err := insert.Exec()
		return err
	}
}
