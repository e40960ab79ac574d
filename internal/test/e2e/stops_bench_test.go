package e2e

import (
	"database/sql"
	"flag"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/door/remote"
	"attest/internal/money"
	"attest/internal/test/testkit"
)

var stopAccounts = flag.Int("accounts", 10_000, "number of accounts in BenchmarkWaitingStops")

// BenchmarkWaitingStops measures servers whose accounts each have a stop: at rest, when
// the price reaches one stop in a hundred, and when it reaches all the others.
func BenchmarkWaitingStops(b *testing.B) {
	b.Run("sqlite", func(b *testing.B) {
		home := testkit.NewHome(b, "quote_cache_seconds: 2")
		waitOnStops(b, home, 1, "sqlite", filepath.Join(home.Path, "attest.db")+"?_pragma=busy_timeout(5000)")
	})
	b.Run("postgres_with_two_servers", func(b *testing.B) {
		url := testkit.StartPostgres(b).URL
		waitOnStops(b, testkit.NewHome(b, "quote_cache_seconds: 2", "database_url: "+url), 2, "pgx", url)
	})
}

func waitOnStops(b *testing.B, home *testkit.Home, servers int, driver, source string) {
	setPrices := func(price string) {
		for coin := range loadCoins {
			home.Exchange.Set(fmt.Sprint("COIN", coin), price, price)
		}
	}
	setPrices("100")
	addFlatMinutes(home, time.Now().Truncate(time.Minute), 30)
	var fleet []serving
	for range servers {
		fleet = append(fleet, startServing(b, home))
	}
	agents := enrol(b, remote.Client{URL: fleet[0].url, Token: newToken(b, home, "owner")}, *stopAccounts)
	near := (len(agents) + 99) / 100
	inParallel(b, len(agents), func(n int) error {
		args := api.Args{"symbol": fmt.Sprint("COIN", n%loadCoins), "side": "buy", "quantity": 1, "stop_loss": 80}
		if n < near {
			args["stop_loss"] = 95
		}
		_, err := succeed[answer](b, agents[n], api.Request{}.With("paper_order", args))
		return err
	})
	used := func() (sum time.Duration) {
		for _, server := range fleet {
			sum += processorTime(b, server.Process.Pid)
		}
		return sum
	}
	time.Sleep(20 * time.Second) // Each account gets a visit after its order.

	for b.Loop() {
		const rest = time.Minute
		requests, before := home.Exchange.Requests(), used()
		time.Sleep(rest)
		b.ReportMetric(100*(used()-before).Seconds()/rest.Seconds(), "%core-at-rest")
		b.ReportMetric(float64(home.Exchange.Requests()-requests)/rest.Seconds(), "exchange-requests/s")

		setPrices("94")
		b.ReportMetric(timeUntilOpen(b, driver, source, len(agents)-near).Seconds(), "s-to-fill-1%")
		setPrices("79")
		b.ReportMetric(timeUntilOpen(b, driver, source, 0).Seconds(), "s-to-fill-all")
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(peakKiB(b, fleet[0].Process.Pid))/1024, "peak-MiB")
}

func addFlatMinutes(home *testkit.Home, from time.Time, minutes time.Duration) {
	price := money.Int(100)
	for coin := range loadCoins {
		for i := range minutes {
			home.Exchange.AddCandles(fmt.Sprint("COIN", coin), account.Candle{
				Time: from.Add(i * time.Minute), Open: price, High: price, Low: price, Close: price, Volume: price,
			})
		}
	}
}

// timeUntilOpen waits until so many orders are open. It reads the table, since a call would settle them itself.
func timeUntilOpen(b *testing.B, driver, source string, want int) time.Duration {
	db, err := sql.Open(driver, source)
	must(b, err)
	defer db.Close()
	for began := time.Now(); ; time.Sleep(200 * time.Millisecond) {
		var open int
		must(b, db.QueryRow(`SELECT count(*) FROM orders WHERE status = 'open'`).Scan(&open))
		if open == want {
			return time.Since(began)
		} else if time.Since(began) > 5*time.Minute {
			b.Fatalf("%d orders are open, want %d", open, want)
		}
	}
}
