package service_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/diagnose/sandbox"
	"attest/internal/market/markettest"
	"attest/internal/money"
	"attest/internal/nyse"
	"attest/internal/service"
)

// atAlpaca plays a scenario through the real client, at 10:00 in New York on Monday, March 2. AAPL has
// traded on each half hour for 100 days, the extended hours included: at 400, and since a split on February 2 at 200.
func atAlpaca(t *testing.T, scenario func(s *sandbox.Script, configure func(...string))) {
	t.Helper()
	err := sandbox.Play(t.Context(), func(s *sandbox.Script) {
		s.Wait(3 * time.Hour)
		exchange, aapl := markettest.Start(t), markettest.Stock{Bid: "200", Ask: "200"}
		split, _ := nyse.On(2026, time.February, 2)
		for at := s.Now().AddDate(0, 0, -100); at.Before(s.Now()); at = at.Add(30 * time.Minute) {
			p := money.Int(200)
			if at.Before(split.Opens) {
				p = money.Int(400)
			}
			aapl.Minutes = append(aapl.Minutes, account.Candle{Time: at, Open: p, High: p, Low: p, Close: p, Volume: p})
		}
		aapl.Actions = []markettest.Action{{ExDate: "2026-02-02", NewRate: 2, OldRate: 1}}
		exchange.SetStock("AAPL", aapl)
		exchange.SetClock(s.Now)
		exchange.EnforceLimits()
		world := service.RealWorld(s.Home)
		world.Now = s.Now
		s.Must(s.Service.Close())
		s.Service = service.New(s.Home, world)
		configure := func(lines ...string) {
			s.Frictionless(append(lines, "market: stocks", "alpaca_url: "+exchange.URL, "quote_cache_seconds: 2")...)
		}
		configure(markettest.AlpacaKey)
		scenario(s, configure)
	})
	if err != nil {
		t.Error(err)
	}
}

func TestAMissingOrRejectedKeyGetsItsRemedy(t *testing.T) {
	for _, key := range []string{"", "alpaca_key_id: PK1", "alpaca_key_id: PK1\nalpaca_secret_key: wrong"} {
		atAlpaca(t, func(s *sandbox.Script, configure func(...string)) {
			expectRemedy := func(a sandbox.Answer) {
				a.Says("reason", "alpaca_key_id and alpaca_secret_key").Says("reason", "a free paper account's key")
				s.Expect(!strings.Contains(a.Field("reason"), "shortly"), "%s", a.JSON)
			}
			configure(key)
			expectRemedy(s.Buy("AAPL", `"quantity": 1`).Rejected("no_quote"))
			expectRemedy(s.Do("get_quote", `"symbol": "AAPL"`))
			expectRemedy(s.Do("get_candles", `"symbol": "AAPL"`))
			configure(markettest.AlpacaKey)
			s.Buy("AAPL", `"quantity": 1`).Filled("")
			configure(key)
			s.Wait(24 * time.Hour)
			expectRemedy(s.Sell("AAPL", `"quantity": 1`))
		})
	}
}

func TestTheKeyIsInNoResultAndNoFileButTheSettings(t *testing.T) {
	atAlpaca(t, func(s *sandbox.Script, _ func(...string)) {
		check := func(what string, text []byte) {
			for _, part := range []string{markettest.AlpacaKeyID, markettest.AlpacaSecret} {
				s.Expect(!strings.Contains(string(text), part), "the key is in %s", what)
			}
		}
		check("a fill", s.Buy("AAPL", `"quantity": 1, "stop_loss": 190`).Filled("quote.source=alpaca").JSON)
		s.Wait(48 * time.Hour)
		for _, operation := range []string{"get_portfolio", "read_journal", "get_pnl", "verify"} {
			check(operation, s.Do(operation, "").JSON)
		}
		s.Must(filepath.WalkDir(string(s.Home), func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || path == s.Home.Config() {
				return err
			}
			text, err := os.ReadFile(path)
			check(path, text)
			return err
		}))
	})
}

func TestAStocksCandlesKeepToTheHours(t *testing.T) {
	atAlpaca(t, func(s *sandbox.Script, _ func(...string)) {
		candles := func(more string) sandbox.Answer { return s.Do("get_candles", `"symbol": "aapl", `+more) }
		s.Wait(5 * time.Minute)
		candles(`"limit": 9`).Has("candles.#=9 candles.1.0=2026-02-27T14:30:00Z candles.1.5=200 candles.2.5=400 " +
			"candles.8.0=2026-03-02T14:30:00Z corporate_actions=absent")
		candles(`"interval": "1d"`).Has("candles.#=30 candles.29.0=2026-02-27T14:30:00Z candles.29.5=2600 "+
			"candles.0.4=400 corporate_actions.0.time=2026-02-02T14:30:00Z corporate_actions.0.split.new=2").
			Says("warnings", "split 2 for 1")
		candles(`"interval": "1w", "limit": 2`).Has("candles.0.0=2026-02-17T14:30:00Z candles.1.5=13000")
		candles(`"interval": "1d", "from": "2026-01-29T00:00:00Z", "limit": 2`).
			Has("candles.#=2 next=2026-02-02T14:30:00Z corporate_actions=absent")
		candles(`"interval": "1d", "from": "2026-02-02T14:30:00Z"`).
			Has("candles.#=19 next=absent corporate_actions.#=1")
		candles(`"limit": 1000`).Rejected("invalid_argument").Says("reason", "Give a limit of 4")
		s.Do("get_candles", `"symbol": "NOPE"`).Says("reason", "no such ticker). Check the symbol")
	})
}
