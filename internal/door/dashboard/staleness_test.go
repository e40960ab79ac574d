package dashboard_test

import (
	"database/sql"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"attest/internal/diagnose/sandbox"
	"attest/internal/door/dashboard"
)

func TestThePageKeepsNothingOldUnmarked(t *testing.T) {
	t.Parallel()
	tab := openWindow(t)
	for name, scenario := range map[string]func(browser, *sandbox.Script, *front){
		"a suspended server": suspendedServer, "edited cash": editedCash, "a slow verdict": slowVerdict,
		"an outage": exchangesDown, "a sign-in that ends": signInEnds, "the focus": focusKept,
	} {
		t.Run(name, func(t *testing.T) {
			b := browser{t, tab}
			b.withCandles(func(s *sandbox.Script) {
				s.Buy("SOL", `"notional": 1000`).Filled("")
				anHourAt(s, "110")
				f := newFront(s, dashboard.Options{})
				defer b.visit(f, "")()
				b.shows("figures", "+1.00%")
				b.shows("seal", "Books verified")
				scenario(b, s, f)
			})
		})
	}
}

func suspendedServer(b browser, _ *sandbox.Script, f *front) {
	b.shows("proof", "The whole journal was checked 2 Mar, 14:00")
	resume := f.hold("/")
	b.comeBack()
	b.shows("notices", "attest is not answering", "The faded figures are from")
	b.shows("seal", "Out of date")
	b.mentions("not answering", 1)
	b.holds(`details.matches(".old") && result.matches(".old") && document.querySelector("#trials-card.old")`)

	resume()
	b.comeBack()
	b.shows("seal", "Books verified")
	b.holds(`!document.querySelector(".old, #notices p")`)
}

func editedCash(b browser, s *sandbox.Script, f *front) {
	db, err := sql.Open("sqlite", s.Home.Ledger())
	must(b.T, err)
	defer db.Close()
	_, err = db.Exec(`UPDATE accounts SET state = replace(state, '"cash":"9000', '"cash":"99000')`)
	must(b.T, err)
	b.comeBack()
	b.shows("seal", "Verification failed")
	b.shows("failure", "Trust no figure")
	b.holds(`details.matches(".old") && document.querySelectorAll("#notices p").length === 1`)

	defer b.visit(f, "")()
	b.shows("seal", "Verification failed")
	b.shows("failure", "cash")
}

func slowVerdict(b browser, s *sandbox.Script, f *front) {
	release := f.hold("/api/report")
	anHourAt(s, "95")
	s.Sell("SOL", `"quantity": "all"`).Filled("")
	b.comeBack()
	b.reads("#trades li", "Sell")
	b.shows("verdict-age", "This verdict is old")

	release()
	b.shows("figures", "−0.50%")
	b.mentions("This verdict is old", 0)
}

func exchangesDown(b browser, s *sandbox.Script, _ *front) {
	s.Buy("BTC", `"notional": 500, "stop_loss": 40000`).Filled("")
	anHourAt(s, "110")
	for _, exchange := range s.Exchanges {
		exchange.Fail(true)
	}
	b.comeBack()
	b.shows("notices", "No live price for BTC and SOL")
	b.shows("verdict", "The result is unknown")
	b.holds(`document.querySelectorAll("#notices p").length === 1`)
	b.mentions("okx", 1)

	for _, exchange := range s.Exchanges {
		exchange.Fail(false)
	}
	anHourAt(s, "120")
	b.comeBack()
	b.shows("figures", "+2.00%")
	b.mentions("live price", 0)
}

func signInEnds(b browser, _ *sandbox.Script, f *front) {
	f.signedOut.Store(true)
	b.comeBack()
	b.reads("main", "You are signed out. Sign in")
	b.holds(`!/SOL|1\.00|default|verified/.test(document.body.textContent + document.title)`)
}

func focusKept(b browser, s *sandbox.Script, _ *front) {
	s.Do("create_account", `"name": "other"`)
	b.comeBack()
	b.shows("leaders", "default +1.00%")
	b.press("#switcher summary", kb.Enter)
	b.press("#accounts a[href$=other]", kb.Shift)
	s.Do("create_account", `"name": "another"`)
	anHourAt(s, "120")
	b.comeBack()
	b.shows("accounts", "another")
	b.shows("figures", "+2.00%")
	b.holds(`document.activeElement.innerText === "other"`)
}
