package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/market/markettest"
	"attest/internal/money"
	"attest/internal/test/testkit"
)

// Each exchange has a price of its own, so a row shows where it came from.
const okxPrice, krakenPrice, binancePrice = 100, 200, 300

// threeExchanges is a home whose sources have different candles of ETH.
type threeExchanges struct {
	*testkit.Home
	okx, kraken, binance *markettest.Exchange
	// okxFaults returns the fault for OKX's nth request, or nil.
	okxFaults atomic.Pointer[func(n int64) http.HandlerFunc]
}

func minuteOf2024(n int) time.Time { return time.Date(2024, 1, 1, 0, n, 0, 0, time.UTC) }

// newThreeExchanges gives OKX the minutes from okxStart to 1,200 and Binance all of them. Kraken has recent ones.
func newThreeExchanges(t *testing.T, okxStart int) *threeExchanges {
	t.Helper()
	list := func(price int64, first time.Time, count int) *markettest.Exchange {
		exchange, p := markettest.Start(t), money.Int(price)
		candles := make([]account.Candle, count)
		for n := range candles {
			opens := first.Add(time.Duration(n) * time.Minute)
			candles[n] = account.Candle{Time: opens, Open: p, High: p, Low: p, Close: p, Volume: money.Int(1)}
		}
		exchange.AddCandles("ETH", candles...)
		return exchange
	}
	x := &threeExchanges{
		Home:    testkit.NewHome(t),
		okx:     list(okxPrice, minuteOf2024(okxStart), 1201-okxStart),
		kraken:  list(krakenPrice, time.Now().Truncate(time.Minute).Add(-800*time.Minute), 800),
		binance: list(binancePrice, minuteOf2024(0), 1201),
	}
	x.failOKX(func(int64) http.HandlerFunc { return nil })
	var okxRequests atomic.Int64
	x.Exchange.SetFault(func(w http.ResponseWriter, r *http.Request) {
		exchange := x.binance
		if strings.HasPrefix(r.URL.Path, "/0/") {
			exchange = x.kraken
		} else if strings.HasPrefix(r.URL.Path, "/api/v5/") {
			if fault := (*x.okxFaults.Load())(okxRequests.Add(1)); fault != nil {
				fault(w, r)
				return
			}
			exchange = x.okx
		}
		exchange.ServeHTTP(w, r)
	})
	return x
}

func (x *threeExchanges) failOKX(faults func(n int64) http.HandlerFunc) { x.okxFaults.Store(&faults) }

func (x *threeExchanges) failOKXOnce(request int64, fault http.HandlerFunc) {
	x.failOKX(func(n int64) http.HandlerFunc { return map[int64]http.HandlerFunc{request: fault}[n] })
}

func downloadETH(home *testkit.Home, more ...string) testkit.Exit {
	return home.Run(append([]string{
		"candles", "ETH", "--interval", "1m", "--from", "2024-01-01", "--to", "2024-01-01 20:00",
	}, more...)...)
}

// wholeDownload is the CSV of all 1,200 minutes at one price.
func wholeDownload(price int, moreColumns, moreCells string) string {
	var text strings.Builder
	text.WriteString("time,open,high,low,close,volume" + moreColumns + "\n")
	for n := range 1200 {
		fmt.Fprintf(&text, "%s,%d,%[2]d,%[2]d,%[2]d,1%s\n", minuteOf2024(n).Format(time.RFC3339), price, moreCells)
	}
	return text.String()
}

func expectDownload(t *testing.T, exit testkit.Exit, code int, stdout string, inStderr ...string) {
	t.Helper()
	if exit.Code != code || exit.Stdout != stdout {
		t.Errorf("exit %d with %d lines, %d of them Binance's; want exit %d with %d lines\n%.300s\n%s",
			exit.Code, strings.Count(exit.Stdout, "\n"), strings.Count(exit.Stdout, "Z,300,"),
			code, strings.Count(stdout, "\n"), exit.Stdout, exit.Stderr)
	}
	for _, words := range inStderr {
		if !strings.Contains(exit.Stderr, words) {
			t.Errorf("standard error lacks %q:\n%s", words, exit.Stderr)
		}
	}
}

func TestDownloadStaysAfterASlowReply(t *testing.T) {
	t.Parallel()
	x := newThreeExchanges(t, 0)
	x.failOKXOnce(2, func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(1200 * time.Millisecond) // A quote would have gone to the next source by now.
		x.okx.ServeHTTP(w, r)
	})
	expectDownload(t, downloadETH(x.Home, "--csv"), 0, wholeDownload(okxPrice, "", ""), "from okx")
}

func TestDownloadWaitsOutARateLimit(t *testing.T) {
	t.Parallel()
	x := newThreeExchanges(t, 0)
	x.Configure("sources: okx")
	x.failOKXOnce(2, markettest.Reply(http.StatusTooManyRequests, "", "Retry-After", "1"))
	expectDownload(t, downloadETH(x.Home, "--csv"), 0, wholeDownload(okxPrice, "", ""), "HTTP 429", "Waiting 1s")
}

func TestDownloadFindsEarlierHistory(t *testing.T) {
	t.Parallel()
	x := newThreeExchanges(t, 700)
	expectDownload(t, downloadETH(x.Home, "--csv"), 0, wholeDownload(binancePrice, "", ""), "from binance")
}

func TestDownloadAsksKrakenOnce(t *testing.T) {
	t.Parallel()
	x := newThreeExchanges(t, 0)
	x.okx.Delist("ETH")
	expectDownload(t, downloadETH(x.Home, "--csv"), 0, wholeDownload(binancePrice, "", ""))
	if n := x.kraken.Requests(); n != 1 {
		t.Errorf("Kraken was asked %d times", n)
	}
}

func TestDownloadOfNothingFails(t *testing.T) {
	t.Parallel()
	exit := newThreeExchanges(t, 0).Run("candles", "ETH", "--from", "2020-01-01", "--to", "2020-01-02", "--csv")
	expectDownload(t, exit, 1, "", "okx: has none in that period", "kraken: keeps none from before")
}

func TestDownloadGoesOnWhereItStopped(t *testing.T) {
	t.Parallel()
	x, path := newThreeExchanges(t, 0), filepath.Join(t.TempDir(), "eth.csv")
	x.failOKXOnce(3, markettest.Reply(http.StatusForbidden, "<html>"))
	expectDownload(t, downloadETH(x.Home, "--out", path), 1, "",
		"okx: HTTP 403", "2024-01-01T10:00:00Z", "same command")

	x.Configure("sources: binance, okx")
	exit := downloadETH(x.Home, "--out", path)
	expectDownload(t, exit, 0,
		"Added 600 1m candles of ETH from okx to "+path+", up to that of 2024-01-01T19:59:00Z.\n")
	text, err := os.ReadFile(path)
	if must(t, err); string(text) != wholeDownload(okxPrice, ",symbol,interval,source", ",ETHUSDT,1m,okx") {
		t.Errorf("the file has %d lines:\n%.300s", strings.Count(string(text), "\n"), text)
	}
	if exit := x.Run("accounts", "create", "past", "--replay", "ETH="+path); exit.Code != 0 {
		t.Errorf("a replay cannot read the file: %s", exit.Stderr)
	}
}

func TestDownloadThroughAServer(t *testing.T) {
	t.Parallel()
	x := newThreeExchanges(t, 700)
	token := newToken(t, x.Home, "viewer")
	client := clientHome(t, startServing(t, x.Home).url, token)
	x.failOKXOnce(1, markettest.Reply(http.StatusServiceUnavailable, "<html>"))
	expectDownload(t, downloadETH(client, "--csv"), 0, wholeDownload(binancePrice, "", ""), "HTTP 503", "Waiting 1s")

	path := filepath.Join(t.TempDir(), "eth.csv")
	expectExit(t, downloadETH(client, "--out", path, "--limit", "10"), 0, "Added 10 1m candles of ETH from binance")
	expectExit(t, downloadETH(client, "--out", path, "--json"), 0, `"added": 1190`)
	expectExit(t, downloadETH(client, "--out", path), 0, "nothing to add")
	expectExit(t, client.Run("candles", "ETH", "--out", path), 2, "holds 1m candles of ETHUSDT, not 1h")
	if n := client.Exchange.Requests(); n > 0 {
		t.Errorf("the client made %d requests of its own", n)
	}
}

func TestDownloadSaysHowToGetTheRest(t *testing.T) {
	t.Parallel()
	x := newThreeExchanges(t, 0)
	x.failOKXOnce(2, markettest.Reply(http.StatusTeapot, "", "Retry-After", "7200"))
	firstPage := strings.Join(strings.SplitAfter(wholeDownload(okxPrice, "", ""), "\n")[:301], "")
	expectDownload(t, downloadETH(x.Home, "--csv"), 1, firstPage,
		"rate limited (HTTP 418)", "2h0m0s", "--from 2024-01-01T05:00:00Z --source okx", "with >>")
	// The ban binds the next download too, which has not begun and so may go elsewhere.
	expectExit(t, downloadETH(x.Home), 0, "source: binance\nwarning: okx was passed over: not asked")
}

func TestAnInterruptedDownloadSaysHowToGoOn(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send a process an interrupt")
	}
	t.Parallel()
	x, path, waiting := newThreeExchanges(t, 0), filepath.Join(t.TempDir(), "eth.csv"), make(chan struct{})
	x.failOKXOnce(2, func(_ http.ResponseWriter, r *http.Request) {
		close(waiting)
		<-r.Context().Done()
	})
	var stderr strings.Builder
	command := x.Command("candles", "ETH", "--interval", "1m", "--from", "2024-01-01", "--out", path)
	command.Stderr = &stderr
	must(t, command.Start())
	select {
	case <-waiting:
	case <-time.After(time.Minute):
		t.Error("the second page was never asked for")
	}
	must(t, command.Process.Signal(os.Interrupt))
	_ = command.Wait() // Its exit code is checked below.
	expectDownload(t, testkit.Exit{Code: command.ProcessState.ExitCode(), Stderr: stderr.String()}, 3, "",
		"interrupted before the candle of 2024-01-01T05:00:00Z", "same command")
	if _, err := os.Stat(path + ".lock"); err == nil {
		t.Error("the lock was left behind")
	}
	expectExit(t, downloadETH(x.Home, "--out", path), 0, "Added 900 1m candles")
}
