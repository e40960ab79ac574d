package dashboard_test

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"attest/internal/account"
	"attest/internal/diagnose/sandbox"
	"attest/internal/door/dashboard"
	"attest/internal/market/synthetic"
	"attest/internal/money"
	"attest/internal/service"
)

func TestEveryAnswerIsOfThePresent(t *testing.T) {
	t.Parallel()
	tab := openWindow(t)
	for name, scenario := range map[string]func(browser, *sandbox.Script){
		"after timeouts": verdictAfterTimeouts, "after a sale in a long replay": verdictAfterASale,
		"after an edit of the cash": sealAfterAnEdit,
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *sandbox.Script) { scenario(browser{t, tab}, s) })
		})
	}
}

// showsAtOnce loads the page again, and expects some text in the first answer that fills an element.
func (b browser) showsAtOnce(id, mark, text string) {
	b.Helper()
	b.holds("window.isOld = true")
	b.do(chromedp.Reload())
	element := fmt.Sprintf("document.getElementById(%q).innerText", id)
	b.holds(fmt.Sprintf("!window.isOld && /%s/.test(%s)", mark, element))
	if got, err := chromedp.Run(b.tab, chromedp.Evaluate[string](element)); !strings.Contains(got, text) {
		b.Fatalf("%s lacks %q (%v): %s", id, text, err, got)
	}
}

// tradeBTCAt lets some minutes pass with BTC at a price.
func tradeBTCAt(s *sandbox.Script, price int64, minutes int) {
	p := money.Int(price)
	for range minutes {
		for _, exchange := range s.Exchanges {
			exchange.AddCandles("BTC", account.Candle{Time: s.Now(), Open: p, High: p, Low: p, Close: p, Volume: p})
		}
		s.Wait(time.Minute)
	}
	s.Price("BTC", p.String(), p.String())
}

func verdictAfterTimeouts(b browser, s *sandbox.Script) {
	answerIn := func(delay time.Duration) {
		for _, exchange := range s.Exchanges {
			exchange.SetHabits(synthetic.Habits{Delay: delay})
		}
	}
	s.Frictionless()
	tradeBTCAt(s, 50_000, 5)
	s.Buy("BTC", `"notional": 1000`).Filled("")
	tradeBTCAt(s, 55_000, 30)
	defer b.open(s, "", dashboard.Options{})()
	b.shows("verdict", "gained 1.00%")

	answerIn(time.Hour)
	tradeBTCAt(s, 60_000, 1)
	b.showsAtOnce("verdict", "unknown|gained", "The result is unknown")

	answerIn(0)
	tradeBTCAt(s, 60_000, 1)
	s.Sell("BTC", `"quantity": 5`).Rejected("insufficient_position")
	b.showsAtOnce("verdict", "unknown|gained", "gained 2.00%")
	b.shows("refusals", "insufficient_position")
}

func verdictAfterASale(b browser, s *sandbox.Script) {
	// BTC falls for half a year of hours, and then doubles.
	const hours = 365 * 24
	rows := []string{"time,open,high,low,close,volume"}
	for hour := range hours {
		price := max(50_000-hour, 50_000+12*(hour-hours/2)-hours/2)
		opens := s.Now().Add(time.Duration(hour-hours) * time.Hour)
		rows = append(rows, fmt.Sprintf("%d,%[2]d,%[2]d,%[2]d,%[2]d,1", opens.Unix(), price))
	}
	path := filepath.Join(b.TempDir(), "year.csv")
	must(b.T, os.WriteFile(path, []byte(strings.Join(rows, "\n")), 0o600))
	spec := service.NewReplay{Name: "year", Files: []service.ReplayFile{{Coin: "BTC", Path: path}}}
	_, _, err := s.Service.CreateReplay(s.Context, spec)
	must(b.T, err)
	s.Who.Account = spec.Name
	advance := func(days int) { s.Do("advance", fmt.Sprint(`"seconds": `, days*24*3600)) }

	s.Buy("BTC", `"notional": 1000`).Filled("")
	advance(180)
	defer b.open(s, spec.Name, dashboard.Options{})()
	b.shows("verdict", "In 180 days the account lost")

	advance(180)
	s.Sell("BTC", `"quantity": "all"`).Filled("")
	b.showsAtOnce("verdict", "days", "In 360 days the account gained")
}

func sealAfterAnEdit(b browser, s *sandbox.Script) {
	s.Frictionless()
	s.Buy("BTC", `"notional": 1000`).Filled("cash=9000")
	db, err := sql.Open("sqlite", s.Home.Ledger())
	must(b.T, err)
	defer db.Close()
	defer b.open(s, "", dashboard.Options{})()
	b.shows("seal", "Books verified")
	for _, edit := range [][2]string{{"99000", "Verification failed"}, {"9000", "Books verified"}} {
		_, err = db.Exec(`UPDATE accounts SET state = json_set(state, '$.cash', ?)`, edit[0])
		must(b.T, err)
		b.showsAtOnce("seal", "erifi", edit[1])
	}
}
