package dashboard_test

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"attest/internal/api"
	"attest/internal/diagnose/demo"
	"attest/internal/diagnose/sandbox"
	"attest/internal/door/dashboard"
)

func answer[R any](t *testing.T, caller api.Caller, name, operation string) R {
	t.Helper()
	result, rejection, err := api.Ask[R](t.Context(), caller, api.Request{Operation: operation, Account: name})
	if must(t, err); rejection != nil {
		t.Fatal(rejection.Reason)
	}
	return *result
}

func snapshotOf(t *testing.T, caller api.Caller, name string) dashboard.Snapshot {
	t.Helper()
	return dashboard.Snapshot{
		Made: time.Date(2031, 5, 6, 7, 8, 0, 0, time.UTC), WholeRun: true,
		Overview: answer[api.Overview](t, caller, name, "overview"),
		Report:   answer[api.Report](t, caller, name, "report"),
		Verified: answer[api.Verified](t, caller, name, "verify"),
	}
}

func pageOf(t *testing.T, snapshot dashboard.Snapshot) string {
	t.Helper()
	page, err := snapshot.HTML()
	must(t, err)
	return page
}

func expectText(t *testing.T, page string, present, absent []string) {
	t.Helper()
	for _, text := range present {
		if !strings.Contains(page, text) {
			t.Errorf("the page lacks %q", text)
		}
	}
	for _, text := range absent {
		if at := strings.Index(page, text); at >= 0 {
			t.Errorf("the page holds %q, after %q", text, page[max(0, at-100):at])
		}
	}
}

// openSaved opens a snapshot from the disk.
func (b browser) openSaved(snapshot dashboard.Snapshot) {
	path := filepath.Join(b.TempDir(), "report.html")
	must(b.T, os.WriteFile(path, []byte(pageOf(b.T, snapshot)), 0o600))
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	b.do(chromedp.EmulateViewport(1280, 900), chromedp.Navigate(address.String()))
	b.shows("snapshot", "Snapshot made 6 May 2031, 07:08 UTC")
}

func (b browser) text(id string) string {
	expression := fmt.Sprintf("document.getElementById(%q).innerText", id)
	text, err := chromedp.Run(b.tab, chromedp.Evaluate[string](expression))
	must(b.T, err)
	return text
}

func savedMonth(b browser) {
	must(b.T, demo.Month(b.Context(), func(caller api.Caller) error {
		stop := b.open(caller, demo.MonthAccount, dashboard.Options{})
		b.shows("figures", "Return")
		b.shows("positions", "Equity")
		served := map[string]string{}
		for id := range strings.FieldsSeq("verdict performance positions orders trades coins risk claims") {
			served[id] = b.text(id)
		}
		b.do(chromedp.Navigate("about:blank"))
		stop()

		var requests atomic.Int64
		listening, stopListening := context.WithCancel(b.tab)
		defer stopListening()
		must(b.T, chromedp.Listen(listening, func(event any) {
			if _, sent := event.(*network.EventRequestWillBeSent); sent {
				requests.Add(1)
			}
		}))
		b.openSaved(snapshotOf(b.T, caller, demo.MonthAccount))
		for id, want := range served {
			if got := b.text(id); got != want {
				b.Errorf("%s is\n%s\nin the file, but served it is\n%s", id, got, want)
			}
		}
		b.shows("refusals", "Buy 6,000 USDT of SOL", "above the owner's limit", "unsupported_symbol")
		b.shows("seal", "Books verified")
		b.holds(`[...document.querySelectorAll("canvas")]` +
			`.filter((c) => c.getContext("2d").getImageData(0, 0, c.width, c.height).data.some(Boolean)).length === 2`)
		b.holds(`[...document.links].every((a) => a.hash && document.querySelector(a.hash))`)
		b.press("#charts", kb.Home)
		b.shows("readout", "This account 10,000.00")
		b.press("#more", kb.Enter)
		b.shows("trades", "This rally has further to go")
		b.fitsAPhone()
		if n := requests.Load(); n != 1 {
			b.Errorf("%d requests, and the only one should be for the file itself", n)
		}
		return nil
	}))
}

func savedPolicy(b browser) {
	var requests atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer server.Close()
	play(b.T, func(s *sandbox.Script) { b.openSaved(snapshotOf(b.T, s, "")) })
	b.holds(fmt.Sprintf(`(() => {
		window.blocked = new Set();
		addEventListener("securitypolicyviolation", (event) => blocked.add(event.effectiveDirective));
		fetch(%[1]q).catch(() => {});
		new Image().src = %[1]q;
		document.body.append(Object.assign(document.createElement("script"), { text: "document.title = 'run'" }));
		return true;
	})()`, server.URL))
	b.holds(`["connect-src", "img-src", "script-src-elem"].every((directive) => blocked.has(directive))`)
	b.holds(`document.title === "default · attest snapshot"`)
	if requests.Load() > 0 {
		b.Error("a request left the page")
	}
}

func savedHostileText(b browser) {
	const text = "</script><!--<script>\u2028\u2029</noscript></body>$1<img src=x onerror=\"document.title='run'\">"
	play(b.T, func(s *sandbox.Script) {
		s.Buy("BTC", `"notional": 500`).Filled("")
		// The service would refuse some of this text, but a server's answer is taken as it comes.
		snapshot := snapshotOf(b.T, s, "")
		snapshot.Overview.Account, snapshot.Overview.Fills[0].Note, snapshot.Report.Verdict.Caution = text, text, text
		b.openSaved(snapshot)
		quoted, err := json.Marshal(text)
		must(b.T, err)
		for _, id := range []string{"identity", "trades", "verdict"} {
			b.holds(fmt.Sprintf("document.getElementById(%q).textContent.includes(%s)", id, quoted))
		}
		b.holds(`document.scripts.length === 3 && document.images.length === 0`)
	})
}

func savedEmptyAccount(b browser) {
	play(b.T, func(s *sandbox.Script) {
		snapshot := snapshotOf(b.T, s, "")
		b.openSaved(snapshot)
		b.holds(`document.getElementById("welcome").innerText.trim() === "No trades yet"`)
		b.fitsAPhone()

		snapshot.WholeRun, snapshot.Overview.AsOf = false, snapshot.Report.To.Add(time.Hour)
		b.openSaved(snapshot)
		b.shows("snapshot", "The report covers", "are as of")
		b.shows("verdict", "Nothing was traded")
	})
}

func TestASavedPageKeepsTheLicenceAndCannotPoll(t *testing.T) {
	t.Parallel()
	licence, err := os.ReadFile("assets/vendor/uPlot.LICENSE")
	must(t, err)
	play(t, func(s *sandbox.Script) {
		expectText(t, pageOf(t, snapshotOf(t, s, "")), []string{string(licence)},
			[]string{"fetch(", "setInterval", `="assets/`, "\nimport ", "\nexport ", "unsafe-"})
	})
}

func TestASavedPageTellsOfTroubleButNotItsCause(t *testing.T) {
	t.Parallel()
	play(t, func(s *sandbox.Script) {
		s.Buy("SOL", `"notional": 500, "client_order_id": "private-id"`).Filled("")
		s.Buy("SOL", `"notional": 100, "limit_price": 50, "time_in_force": "gtc"`).Has("status=open")
		s.Wait(time.Hour)
		s.Settings("fee_bps: [")
		snapshot := snapshotOf(t, s, "")
		db, err := sql.Open("sqlite", s.Home.Ledger())
		must(t, err)
		defer db.Close()
		_, err = db.Exec(`UPDATE journal SET hash = replace(hash, substr(hash, 1, 8), '00000000') WHERE seq = 2`)
		must(t, err)
		snapshot.Verified = answer[api.Verified](t, s, "", "verify")
		expectText(t, pageOf(t, snapshot),
			[]string{
				"SOL has no live price.", "Open orders are settled only up to", "shown only to the maker",
				"Verification failed at entry 2.",
			},
			[]string{"config.yaml", string(s.Home), "private-id", snapshot.Verified.Problem.Reason})
	})
}
