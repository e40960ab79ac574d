package audit_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/home"
	"attest/internal/ledger"
	"attest/internal/money"
	"attest/internal/settings"
	"attest/internal/test/testkit"
)

var benchFills = flag.Int("fills", 100_000, "number of fills in the benchmarks' ledger")

// BenchmarkLongJournal times whole runs of the binary.
func BenchmarkLongJournal(b *testing.B) {
	h := testkit.NewUnpacedHome(b)
	trade(b, home.Folder(h.Path), *benchFills)
	testkit.Binary(b)
	export := filepath.Join(b.TempDir(), "export")
	for _, args := range []string{"verify", "export --format csv", "export --format journal"} {
		b.Run(args, func(b *testing.B) {
			for b.Loop() {
				out, err := os.Create(export)
				must(b, err)
				command := h.Command(strings.Fields(args)...)
				command.Stdout = out
				measure(b, command)
				must(b, out.Close())
			}
		})
	}
	b.Run("import", func(b *testing.B) {
		for b.Loop() {
			measure(b, h.Command("import", export, "--home", b.TempDir()))
		}
	})
}

// BenchmarkAgainstTheFirstRelease gives each binary a ledger of its own, with the same journal and no prices.
func BenchmarkAgainstTheFirstRelease(b *testing.B) {
	const noPrices = "demo_feed: down"
	now, first := testkit.NewUnpacedHome(b, noPrices), testkit.NewUnpacedHome(b, noPrices)
	trade(b, home.Folder(now.Path), *benchFills)
	restore := exec.Command(testkit.FirstRelease(b), "import", "-", "--home", first.Path)
	restore.Stdin = strings.NewReader(now.Run("export", "--format", "journal").Stdout)
	must(b, restore.Run())
	for _, args := range []string{"verify", "export --format csv", "export --format journal", "report --json"} {
		side := func(name, binary string, h *testkit.Home) testkit.Side {
			run := func() { must(b, exec.Command(binary, append(strings.Fields(args), "--home", h.Path)...).Run()) }
			return testkit.Side{Name: name, Run: run}
		}
		b.Run(args, func(b *testing.B) {
			testkit.Compare(b, side("first", testkit.FirstRelease(b), first), side("now", testkit.Binary(b), now))
		})
	}
}

// measure runs a command and reports its processor time and, on Linux, its peak memory.
func measure(b *testing.B, command *exec.Cmd) {
	must(b, command.Start())
	exited := make(chan error)
	go func() { exited <- command.Wait() }()
	for peakKiB := 0.0; ; {
		select {
		case err := <-exited:
			must(b, err)
			b.ReportMetric((command.ProcessState.UserTime() + command.ProcessState.SystemTime()).Seconds(), "cpu-s")
			b.ReportMetric(peakKiB/1024, "peak-MiB")
			return
		case <-time.After(20 * time.Millisecond):
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", command.Process.Pid))
			if _, rest, found := strings.Cut(string(status), "VmHWM:"); found {
				_, _ = fmt.Sscan(rest, &peakKiB)
			}
		}
	}
}

// trade fills a new default account with buys and partial sells of five coins.
func trade(t testing.TB, folder home.Folder, fills int) {
	const perTransaction = 10_000
	books, err := ledger.OpenSQLite(t.Context(), folder.Ledger(), time.Now)
	must(t, err)
	defer books.Close()
	must(t, books.Create(t.Context(), "default", account.Spot, money.Int(1e9)))
	in := account.Inputs{
		Terms:  settings.Parse(nil, "").Terms,
		Prices: account.Prices{Quotes: map[account.Symbol]account.Quote{}},
	}
	in.Terms.MaxDailyLoss = money.Int(1e9)
	symbols := []account.Symbol{"BTCUSDT", "ETHUSDT", "SOLUSDT", "XRPUSDT", "ADAUSDT"}
	for done := 0; done < fills; {
		must(t, books.Update(t.Context(), "default", func(tx *ledger.Tx) error {
			for end := min(done+perTransaction, fills); done < end; done++ {
				bid := money.New(10_000+int64(done%97), -2)
				origin := account.Origin{Source: "okx", Host: "www.okx.com"}
				ask := bid.Add(money.New(1, -2))
				for _, symbol := range symbols {
					in.Prices.Quotes[symbol] = account.Quote{Bid: bid, Ask: ask, Time: tx.Now, Origin: origin}
				}
				request := account.Request{
					Symbol: symbols[done/2%len(symbols)], Side: account.Buy, Notional: money.Int(100),
					Note: "momentum is turning",
				}
				if in.Now = tx.Now; done%2 == 1 {
					request.Side, request.Notional = account.Sell, money.Int(90)
				}
				decision := account.Decide(tx.State, request, in)
				if decision.Refusal != nil {
					return fmt.Errorf("fill %d: %s", done, decision.Refusal.Reason)
				}
				if _, err := tx.Append(decision.Events...); err != nil {
					return err
				}
			}
			return nil
		}))
	}
}
