package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"attest/internal/test/testkit"
)

// startChat returns a webhook's URL and the lines that it has taken. answer gives each try's status.
func startChat(t *testing.T, answer func(r *http.Request) int) (url string, lines chan string) {
	lines = make(chan string, 1000)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var body struct{ Text string }
		sent, _ := io.ReadAll(r.Body)
		if err := json.Unmarshal(sent, &body); err != nil {
			t.Error(err)
		}
		status := answer(r)
		if status == http.StatusOK {
			for line := range strings.Lines(body.Text) {
				lines <- line
			}
		}
		w.Header().Set("Retry-After", "0.001")
		w.WriteHeader(status)
	}))
	t.Cleanup(server.Close)
	return server.URL + "/s3cr3t", lines
}

func expectNextLine(t *testing.T, lines chan string, words string) {
	t.Helper()
	select {
	case line := <-lines:
		if !strings.Contains(line, words) {
			t.Fatalf("got %q, want %q", line, words)
		}
	case <-time.After(time.Minute):
		t.Fatalf("%q never came", words)
	}
}

func expectSilence(t *testing.T, exit testkit.Exit) {
	t.Helper()
	if exit != (testkit.Exit{}) {
		t.Fatalf("got %+v, want silence", exit)
	}
}

func TestWatchOnceSuitsCron(t *testing.T) {
	t.Parallel()
	var status atomic.Int64
	status.Store(http.StatusTooManyRequests)
	url, posted := startChat(t, func(*http.Request) int { return int(status.Load()) })
	home := testkit.NewUnpacedHome(t, "notify_url: "+url, "no_such_setting: 1")
	expectSilence(t, home.Run("watch", "--once"))
	expectExit(t, home.Run("watch", "--once", "--account", "typo"), 1, "no account named typo")
	expectExit(t, home.Run("accounts", "--json"), 0, `"accounts": []`)

	expectExit(t, home.Run("buy", "SOL", "--usd", "100", "--stop-loss", "90", "--note", "@here\nx"), 0, "Bought")
	home.Exchange.Set("SOL", "80", "80")
	exit := home.Run("watch", "--once", "--json", "--daily")
	var kinds []string
	for line := range strings.Lines(expectExit(t, exit, 0, "it answered 429")) {
		var alert struct{ Kind, Side, Note string }
		must(t, json.Unmarshal([]byte(line), &alert))
		kinds = append(kinds, alert.Kind+alert.Side+alert.Note)
	}
	if got := strings.Join(kinds, ","); !strings.HasPrefix(got, "fillbuy@here") || !strings.HasSuffix(got, ",daily") {
		t.Errorf("the alerts are %q", got)
	}
	for _, exit := range []testkit.Exit{exit, home.Run("doctor"), home.Run("status", "--json")} {
		if strings.Contains(exit.Stdout+exit.Stderr, "s3cr3t") {
			t.Errorf("the URL is in %+v", exit)
		}
	}

	status.Store(http.StatusOK)
	expectSilence(t, home.Run("watch", "--once"))
	for _, words := range []string{`Note: "(at)here x"`, "stop-loss order 2", "Summary of"} {
		expectNextLine(t, posted, words)
	}

	home.Configure("server_url: " + home.Exchange.URL)
	expectExit(t, home.Run("watch"), 2, "run it on the server's machine")
}

func TestARunningWatchReportsAStopWithNoAgent(t *testing.T) {
	t.Parallel()
	home := testkit.NewUnpacedHome(t)
	expectSilence(t, home.Run("watch", "--once"))
	watch, lines := home.Command("watch"), make(chan string, 10)
	output, err := watch.StdoutPipe()
	must(t, err)
	must(t, watch.Start())
	t.Cleanup(func() { _ = watch.Wait() }) // The test's end has killed it.
	go func() {
		for scanner := bufio.NewScanner(output); scanner.Scan(); {
			lines <- scanner.Text()
		}
	}()
	expectExit(t, home.Run("buy", "SOL", "--usd", "100", "--stop-loss", "90"), 0, "Bought")
	expectNextLine(t, lines, "Bought 1 SOL")
	home.Exchange.Set("SOL", "80", "80")
	expectNextLine(t, lines, "stop-loss order 2")
}

func TestServersOnOneLedgerPostEachAlertOnce(t *testing.T) {
	t.Parallel()
	for name, database := range map[string]func(*testing.T) string{
		"SQLite":     func(*testing.T) string { return "" },
		"PostgreSQL": func(t *testing.T) string { return testkit.StartPostgres(t).URL },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var tries atomic.Int64
			url, posted := startChat(t, func(*http.Request) int {
				time.Sleep(200 * time.Millisecond)
				return []int{http.StatusOK, http.StatusBadGateway}[tries.Add(1)%2]
			})
			home := testkit.NewUnpacedHome(t, "notify_url: "+url, "dedupe_window_seconds: 0",
				"database_url: "+database(t))
			for range 3 {
				startServing(t, home)
			}
			const orders = 30
			for i := range orders {
				expectExit(t, home.Run("buy", "SOL", "--usd", "10"), 0, "Bought")
				if i%10 == 0 {
					expectExit(t, home.Run("watch", "--once"), 0, "")
				}
			}
			claim := home.Command("claims")
			claim.Stdin = strings.NewReader("Cash: $1")
			_ = claim.Run() // A wrong claim exits 1.
			expectExit(t, home.Run("watch", "--once", "--daily"), 0, "wrong claims 1")
			for i := range orders {
				expectNextLine(t, posted, fmt.Sprintf("(order %d,", i+1))
			}
			expectNextLine(t, posted, "Wrong claim")
			expectNextLine(t, posted, "Summary of")
		})
	}
}
