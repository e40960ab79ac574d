package dashboard_test

import (
	"context"
	"database/sql"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"attest/internal/api"
	"attest/internal/diagnose/demo"
	"attest/internal/diagnose/sandbox"
	"attest/internal/door/dashboard"
	"attest/internal/report"
	"attest/internal/test/testkit"
)

// A browser is one tab of a real Chromium.
type browser struct {
	*testing.T
	tab context.Context
}

// chromium is started once, by the first test that needs it.
var chromium struct {
	sync.Once
	firstTab context.Context
	stop     context.CancelFunc
	err      error
}

func TestMain(m *testing.M) {
	testkit.Main(m)
	if chromium.stop != nil {
		chromium.stop()
	}
}

func startChromium(path string) {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path))
	for _, flag := range []string{
		"disable-gpu", "disable-quic", "disable-background-networking", "disable-component-update", "disable-sync",
	} {
		options = append(options, chromedp.Flag(flag, true))
	}
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	firstTab, _ := chromedp.NewContext(allocator) // Stopping the browser closes it.
	chromium.firstTab, chromium.stop, chromium.err = firstTab, stop, chromedp.Do(firstTab)
}

// openWindow returns a tab that shares no cookies with any other.
func openWindow(t *testing.T) context.Context {
	path := testkit.Program(t, "chromium")
	chromium.Do(func() { startChromium(path) })
	must(t, chromium.err)
	tab, closeTab := chromedp.NewContext(chromium.firstTab, chromedp.WithNewBrowserContext())
	t.Cleanup(closeTab)
	return tab
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.tab, steps...); err != nil {
		b.Fatal(err)
	}
}

// open serves a dashboard under a prefix, as a server with a sign-in would.
func (b browser) open(caller api.Caller, name string, options dashboard.Options) (stop func()) {
	page := dashboard.Handler(always(caller, name), options)
	server := httptest.NewServer(dashboard.LoopbackOnly(http.StripPrefix("/mounted", page)))
	b.do(chromedp.EmulateViewport(1280, 900), chromedp.Navigate(server.URL+"/mounted/"))
	return server.Close
}

// holds waits for a condition in the page, which may be loading or about to load.
func (b browser) holds(condition string) {
	b.Helper()
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if held, _ := chromedp.Run(b.tab, chromedp.Evaluate[bool]("Boolean("+condition+")")); held {
			return
		}
	}
	text, err := chromedp.Run(b.tab, chromedp.Evaluate[string]("document.body.innerText"))
	b.Fatalf("never true: %s (%v)\n%s", condition, err, text)
}

// shows waits for texts to be visible in the element with an id.
func (b browser) shows(id string, texts ...string) {
	b.Helper()
	for _, text := range texts {
		b.holds(fmt.Sprintf("document.getElementById(%[1]q).checkVisibility() && "+
			"document.getElementById(%[1]q).innerText.includes(%q)", id, text))
	}
}

func (b browser) press(selector, key string) {
	b.Helper()
	b.holds(fmt.Sprintf("document.querySelector(%q).focus() ?? document.activeElement.matches(%[1]q)", selector))
	b.do(chromedp.KeyEvent(key))
}

func (b browser) fitsAPhone() {
	b.Helper()
	b.do(chromedp.EmulateViewport(360, 740))
	b.holds("innerWidth === 360 && document.documentElement.scrollWidth <= innerWidth")
}

func TestInChromium(t *testing.T) {
	t.Parallel()
	tab := openWindow(t)
	for name, scenario := range map[string]func(browser){
		"month": month, "hostile note": hostileNote, "empty account": emptyAccount,
		"trouble": trouble, "edited journal": editedJournal,
		"saved month": savedMonth, "saved policy": savedPolicy, "saved hostile text": savedHostileText,
		"saved empty account": savedEmptyAccount, "evidence": evidence,
	} {
		t.Run(name, func(t *testing.T) { scenario(browser{t, tab}) })
	}
}

func month(b browser) {
	err := demo.Month(b.Context(), func(caller api.Caller) error {
		request := api.Request{Operation: "report", Account: demo.MonthAccount}
		r, _, err := api.Ask[api.Report](b.Context(), caller, request)
		if err != nil {
			return err
		}
		defer b.open(caller, demo.MonthAccount, dashboard.Options{Synthetic: true})()
		b.shows("identity", "momentum", "Synthetic")
		b.shows("verdict", "simply holding", r.Verdict.Caution)
		b.shows("figures", r.EquallyExposedHoldPct.Abs().Percent(), r.SharpeRatio.Abs().Fixed(2),
			r.SortinoRatio.Abs().Fixed(2), r.ProfitFactor.Fixed(2), r.AverageWin.Cents(), r.AverageLoss.Abs().Cents())
		b.shows("figures", r.ReturnPct.Abs().Percent(), r.MaxDrawdownPct.Percent())
		b.shows("positions", r.EndEquity.Cents())
		b.shows("orders", "Add on a pullback")
		b.shows("trades", "the trend is over")
		b.shows("risk", "from tripping")
		b.shows("refusals", "kill_switch")
		b.shows("claims", r.Claims.Latest[0].Actual.Abs().Cents())
		b.shows("seal", "Books verified")
		b.holds(`[...document.querySelectorAll("canvas")]` +
			`.filter((c) => c.getContext("2d").getImageData(0, 0, c.width, c.height).data.some(Boolean)).length === 2`)
		b.holds(`performance.getEntriesByType("resource")` +
			`.every(({name}) => name.startsWith(location.origin + "/mounted/"))`)

		b.press("#charts", kb.Home)
		b.shows("readout", "This account 10,000.00", "2 Mar 2026")
		b.press("#more", kb.Enter)
		b.shows("trades", "(stop)", "This rally has further to go")
		b.fitsAPhone()
		b.press("#periods a[href$='7d']", kb.Enter)
		b.shows("verdict", "In 7 days")
		b.press("#switcher summary", kb.Enter)
		b.press("#accounts a:not([aria-current])", kb.Enter)
		b.shows("trades", "The weekly purchase.")
		return nil
	})
	if err != nil {
		b.Fatal(err)
	}
}

func evidence(b browser) {
	play(b.T, func(s *sandbox.Script) {
		s.Buy("BTC", `"notional": 500`).Filled("")
		s.Price("BTC", "70000", "70000")
		snapshot := snapshotOf(b.T, s, "")
		s.Expect(snapshot.Report.ReturnPct.IsPositive(), "the account should have gained")
		verdict := &snapshot.Report.Verdict
		verdict.Outcome = report.Ahead
		// The seal shows the green of a success.
		const isGreen = `(getComputedStyle(document.querySelector(%q)).color === getComputedStyle(seal).color) === %t`
		expectGreen := func(green bool) {
			b.holds(fmt.Sprintf(isGreen, "#verdict h1", green))
			b.holds(fmt.Sprintf(isGreen, "#figures .good", green))
		}
		b.openSaved(snapshot)
		b.holds(`document.querySelector("#verdict h1").innerText === "Too little to tell skill from luck"`)
		b.shows("figures", "1 change of position", "fewer than 7 daily returns")
		expectGreen(false)

		verdict.Evidence, verdict.LuckP = report.NoEdge, new(0.0504)
		b.openSaved(snapshot)
		b.shows("figures", "5.04%")
		expectGreen(false)

		verdict.Evidence = report.Edge
		b.openSaved(snapshot)
		expectGreen(true)
	})
}

func hostileNote(b browser) {
	const note = `<img src=x onerror="document.title='run'"></q><script>document.title='run'</script>`
	play(b.T, func(s *sandbox.Script) {
		text := fmt.Sprintf(`"note": %q`, note+strings.Repeat("W", 300))
		s.Buy("BTC", `"notional": 500, `+text).Filled("")
		s.Buy("SOL", `"notional": 500, "limit_price": 50, "time_in_force": "gtc", `+text).Has("status=open")
		defer b.open(newViewer(s, "default"), "default", dashboard.Options{})()
		b.shows("trades", note)
		b.shows("orders", note)
		b.shows("verdict", "holding BTC would have done is unknown")
		b.holds(`document.title === "default · attest" && !document.querySelector("main img, main script")`)
		// A viewer may not list the accounts, and the page does without them.
		b.holds(`!document.getElementById("accounts").checkVisibility() && !document.querySelector("#notices p")`)
		b.fitsAPhone()
	})
}

func emptyAccount(b browser) {
	play(b.T, func(s *sandbox.Script) {
		s.Do("create_account", `"name": "fresh"`)
		defer b.open(s, "", dashboard.Options{})()
		b.shows("welcome", "No trades yet", "attest buy BTC --usd 500 --account fresh")
		b.fitsAPhone()
		s.Do("list_accounts", "").Has("accounts.#=1")
	})
}

func trouble(b browser) {
	play(b.T, func(s *sandbox.Script) {
		s.Settings("max_daily_loss: 10")
		s.Buy("SOL", `"notional": 500`).Filled("")
		s.Price("SOL", "50", "50")
		s.Portfolio().Has("kill_switch.tripped=true")
		s.Settings("demo_feed: down")
		defer b.open(s, "", dashboard.Options{})()
		b.shows("identity", "Demo feed: down", "Kill switch tripped")
		b.shows("risk", "Tripped", "the day's loss reached")
		b.shows("notices", "SOL")
		b.shows("positions", "unknown")
		b.shows("verdict", "The result is unknown")
	})
}

func editedJournal(b browser) {
	play(b.T, func(s *sandbox.Script) {
		s.Buy("SOL", `"notional": 500`).Filled("")
		db, err := sql.Open("sqlite", s.Home.Ledger())
		must(b.T, err)
		defer db.Close()
		_, err = db.Exec(`UPDATE journal SET entry = replace(entry, '10000', '20000') WHERE seq = 1`)
		must(b.T, err)
		defer b.open(s, "", dashboard.Options{})()
		b.shows("seal", "Verification failed")
		b.shows("proof", "entry 1")
		b.shows("verdict", "There is no report")
	})
}
