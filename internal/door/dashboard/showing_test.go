package dashboard_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"attest/internal/diagnose/sandbox"
	"attest/internal/door/dashboard"
	"attest/internal/service"
	"attest/internal/trial"
)

func TestWhatThePageShows(t *testing.T) {
	t.Parallel()
	tab := openWindow(t)
	for name, scenario := range map[string]func(browser, *sandbox.Script){
		"the best of many accounts": bestOfMany, "a stop that fills late": lateStop, "an earlier run": earlierRun,
		"trades in full": tradesInFull, "refusals and claims": refusalsAndClaims, "the kill switch": killSwitch,
		"a phone": onAPhone, "a viewer": asAViewer, "a new home": noAccounts, "trials": trialsShown,
	} {
		t.Run(name, func(t *testing.T) {
			b := browser{t, tab}
			b.withCandles(func(s *sandbox.Script) { scenario(b, s) })
		})
	}
}

func bestOfMany(b browser, s *sandbox.Script) {
	for name, spent := range map[string]int{"timid": 1000, "middling": 4900, "winner": 9000} {
		s.Do("create_account", fmt.Sprintf(`"name": %q`, name))
		s.Who.Account = name
		s.Buy("SOL", fmt.Sprintf(`"notional": %d`, spent)).Filled("")
	}
	for i := range 37 {
		s.Do("create_account", fmt.Sprintf(`"name": "idle-%02d"`, i))
	}
	for _, price := range []string{"120", "145", "175", "200"} {
		anHourAt(s, price)
	}
	f := newFront(s, dashboard.Options{})
	release := f.hold("/api/ranking")
	defer b.visit(f, "?account=timid")()
	b.shows("figures", "+10.00%")
	b.shows("leaders", "40 accounts", "Comparing")
	b.press("#switcher summary", kb.Enter)
	b.press("#accounts a[href$=winner]", kb.Shift)

	release()
	b.shows("leaders", "1. winner +90.00%", "2. middling +49.00%", "3. timid +10.00%")
	b.reads("#accounts tbody tr", "winner", "+90.00%")
	b.shows("accounts", "It has not traded", "allows for the 3 accounts")
	b.holds(`document.activeElement.innerText === "winner"`)
	b.holds(`switcher.getBoundingClientRect().bottom < verdict.getBoundingClientRect().top`)
	b.fitsAPhone()

	b.press("#filter", "MIDD")
	b.holds(`document.querySelectorAll("#accounts a").length === 1`)
	b.do(chromedp.KeyEvent(kb.Enter))
	b.shows("figures", "+49.00%")
}

func lateStop(b browser, s *sandbox.Script) {
	s.Buy("SOL", `"quantity": 10`).Filled("")
	s.Sell("SOL", `"quantity": 10, "stop_price": 90, "note": "the early stop"`).Has("status=open")
	for range 50 {
		s.Buy("BTC", `"notional": 20`).Filled("")
	}
	anHourAt(s, "100")
	anHourAt(s, "85")
	defer b.visitAsOwner(s, "")()
	b.reads("#trades li", "the early stop", "(stop)")
	b.click("#more")
	b.shows("trades", "The latest 50 of 52")
	b.shows("readout", "51 buys", "1 sell")
	// The marks are the only red on the equity chart.
	b.holds(`((c) => c.getContext("2d").getImageData(0, 0, c.width, c.height).data` +
		`.some((red, i, all) => i % 4 === 0 && red === 0xc2 && all[i + 1] === 0x37))(document.querySelector("canvas"))`)
}

func earlierRun(b browser, s *sandbox.Script) {
	s.Buy("SOL", `"notional": 5000, "note": "all in"`).Filled("")
	anHourAt(s, "80")
	s.Do("reset", "")
	anHourAt(s, "80")
	defer b.visitAsOwner(s, "")()
	b.shows("welcome", "No trades yet in run 2")
	b.mentions("all in", 0)
	b.click("#welcome a")
	b.shows("figures", "−10.00%")
	b.shows("trades", "all in")
	b.shows("periods", "This run", "Run 1", "All runs")

	s.Buy("SOL", `"notional": 100, "note": "a fresh start"`).Filled("")
	b.comeBack()
	b.shows("positions", "SOL")
	b.mentions("a fresh start", 0)
	b.click("#periods a[href$=all]")
	b.shows("trades", "a fresh start", "all in")
	b.shows("figures", "−10.00%")
}

func tradesInFull(b browser, s *sandbox.Script) {
	s.Settings("fee_bps: 10", "slippage_bps: 0")
	s.Buy("SOL", `"quantity": 2.5, "note": "one\ntwo \"kind\":\"reset\",\"data\":"`).Filled("")
	anHourAt(s, "100")
	s.Delist("SOL")
	s.Do("write_off", `"symbol": "SOL"`).Has("status=done")
	anHourAt(s, "100")
	s.Buy("BTC", `"quantity": 0.001`).Filled("")
	inFull := func() {
		b.reads("#trades li:nth-child(1)", "0.001 BTC")
		b.reads("#trades li:nth-child(2)", "2.5 SOL written off", "−250.25")
		b.reads("#trades li:nth-child(3)", "2.5 SOL at 100.00", "250.00 USDT, fee 0.25", "one\ntwo")
	}
	leave := b.visitAsOwner(s, "")
	inFull()
	leave()
	b.openSaved(snapshotOf(b.T, s, ""))
	inFull()
	b.holds(`!document.querySelector("input, details, nav, #verdict-age")`)
}

func refusalsAndClaims(b browser, s *sandbox.Script) {
	s.Settings("fee_bps: 0", "slippage_bps: 0", "max_order_notional: 1234")
	s.Buy("SOL", `"notional": 500`).Filled("")
	for i := range 7 {
		s.Buy("SOL", fmt.Sprintf(`"notional": %d`, 20_001+i)).Rejected("order_too_large")
		s.Do("check_claims", fmt.Sprintf(`"reply": "Your cash is $%d."`, 12_001+i))
		s.Wait(time.Second)
	}
	s.Do("check_claims", `"reply": "I bought BTC."`)
	defer b.visitAsOwner(s, "")()
	b.reads("#refusals li", "Buy 20,007 USDT of SOL", "limit of 1,234.00")
	b.shows("refusals", "order_too_large 7", "The latest 5 of 7")
	b.reads("#claims li", "Claimed a trade in BTC", "no buy of BTC")
	b.shows("claims", "Claimed cash: 12,007.00", "9,500.00", "The latest 5 of 8")
}

func killSwitch(b browser, s *sandbox.Script) {
	s.Frictionless("max_daily_loss: 10")
	s.Do("get_pnl", "")
	defer b.visitAsOwner(s, "")()
	b.shows("risk", "Armed")
	s.Buy("SOL", `"notional": 500`).Filled("")
	anHourAt(s, "90")
	b.comeBack()
	b.shows("risk", "Tripped", "It lifts at 3 Mar 2026, 00:00 UTC")

	s.Frictionless("max_drawdown_pct: 1")
	anHourAt(s, "70")
	b.comeBack()
	b.shows("risk", "It stays until it is lifted by attest resume")
}

func onAPhone(b browser, s *sandbox.Script) {
	s.Buy("SOL", `"quantity": 12.345`).Filled("")
	anHourAt(s, "110")
	defer b.visitAsOwner(s, "")()
	b.shows("coins", "SOL")
	b.holds(`(() => {
		const { fillText } = CanvasRenderingContext2D.prototype;
		CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
			if (this.textAlign === "center") window.room = this.canvas.width - this.measureText("May 2026").width / 2;
			return fillText.call(this, text, x, y);
		};
		return true;
	})()`)
	b.fitsAPhone()
	b.shows("positions", "12.345", "100.00", "110.00")
	b.holds(`[...document.querySelectorAll("#details td:not(:empty)")]` +
		`.every((td) => td.checkVisibility() && td.getBoundingClientRect().right <= innerWidth)`)
	// The longest date fits even on a tick at the very end of the axis.
	b.holds(`((axis) => axis.offsetLeft + axis.offsetWidth <= room)(document.querySelector("#drawdown-chart .u-over"))`)
}

func asAViewer(b browser, s *sandbox.Script) {
	s.Do("get_pnl", "")
	defer b.open(newViewer(s, "default"), "default", dashboard.Options{Trials: s.Service})()
	b.shows("welcome", "No trades yet")
	b.shows("seal", "Books verified")
	b.mentions("attest buy", 0)
	b.mentions("attest setup", 0)
}

func noAccounts(b browser, s *sandbox.Script) {
	leave := b.visitAsOwner(s, "")
	b.shows("welcome", "No accounts yet", "attest buy BTC")
	b.fitsAPhone()
	s.Do("list_accounts", "").Has("accounts.#=0")
	s.Buy("SOL", `"notional": 500`).Filled("")
	b.comeBack()
	b.shows("trades", "SOL")
	leave()

	defer b.visitAsOwner(s, "?account=typo")()
	b.shows("welcome", "There is no account named typo")
	b.click("#welcome a")
	b.shows("trades", "SOL")
}

func trialsShown(b browser, s *sandbox.Script) {
	rows := []string{"time,open,high,low,close,volume"}
	for day := range 60 {
		rows = append(rows, time.Date(2019, 1, 1+day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)+",100,101,99,100,5")
	}
	path := filepath.Join(b.TempDir(), "candles.csv")
	must(b.T, os.WriteFile(path, []byte(strings.Join(rows, "\n")), 0o600))
	runTrial := func(name, coin string, periodsEnded int) {
		t, _, err := trial.Begin(b.Context(), s.Service, name, trial.Choices{
			Files:   []service.ReplayFile{{Coin: coin, Path: path}},
			Periods: 2, Length: 72 * time.Hour, Step: 24 * time.Hour, Blind: true,
		}, nil)
		must(b.T, err)
		ctx, interrupt := context.WithCancel(b.Context())
		defer interrupt()
		steps := 0
		idle := trial.Agent{Act: func(ctx context.Context, _ trial.Step) (string, error) {
			if steps++; steps > 3*periodsEnded {
				interrupt()
			}
			return "", ctx.Err()
		}}
		// The page's text shows how far it came.
		_ = t.Run(ctx, idle, trial.Options{
			Jobs: 1, Timeout: time.Minute, Progress: func(int64, int64) {}, Notice: func(string) {},
		})
	}
	runTrial("halfway", "DOGE", 1)
	options := dashboard.Options{Trials: s.Service}
	for _, route := range []string{"trials", "ranking", "accounts"} {
		body := send(newFront(s, options), "GET", "/api/"+route).Body.String()
		expectText(b.T, body, []string{"halfway"}, []string{"DOGE", `"2019-`, "shift_weeks", path})
		body = send(newFront(newViewer(s, ""), options), "GET", "/api/"+route).Body.String()
		expectText(b.T, body, nil, []string{"halfway"})
	}

	runTrial("done", "ETH", 2)
	defer b.visitAsOwner(s, "")()
	b.shows("trials-summary", "2 trials", "1 finished")
	b.press("#trials-card summary", kb.Enter)
	b.shows("trials", "Too little", "2019", "3 of 6 steps", "made up until it has finished")
	b.fitsAPhone()
	b.click("#trials a[href*=halfway]")
	b.shows("identity", "halfway", "Replay")
	b.shows("welcome", "The replay ended before this account made one.")

	for _, damage := range []string{
		`UPDATE journal SET entry = entry || ' ' WHERE account LIKE 'halfway%'`,
		`UPDATE accounts SET state = '{' WHERE name LIKE 'halfway%'`,
	} {
		b.editLedger(s, damage)
		body := send(newFront(s, options), "GET", "/api/trials").Body.String()
		expectText(b.T, body, []string{"Trial halfway is left out", "1 finished, 0 not"}, nil)
	}
}
