package doctor

import (
	"database/sql"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/alerts"
	"attest/internal/diagnose/sandbox"
	"attest/internal/door/view"
	"attest/internal/market/synthetic"
	"attest/internal/money"
)

// expect examines a sandbox after a scenario, and looks for one finding.
func expect(t *testing.T, level Level, words string, scenario func(*sandbox.Script)) {
	t.Helper()
	var report Report
	if err := sandbox.Play(t.Context(), func(s *sandbox.Script) {
		s.Portfolio()
		scenario(s)
		s.Must(s.Restart())
		report = Examine(t.Context(), s.Service, s.Who.Account)
	}); err != nil {
		t.Fatal(err)
	}
	found := slices.ContainsFunc(report.Findings, func(f Finding) bool {
		return f.Level == level && strings.Contains(f.Detail+f.Remedy, words)
	})
	if !found || report.Healthy == (level == Problem) {
		t.Errorf("want %s, with %q; healthy is %t in\n%s", level, words, report.Healthy, report.Text(view.Style{}))
	}
}

func TestASoundInstallation(t *testing.T) {
	expect(t, OK, "is sound", func(*sandbox.Script) {})
}

func TestAHomeOpenToOthers(t *testing.T) {
	expect(t, Warning, "chmod 700", func(s *sandbox.Script) { s.Must(os.Chmod(string(s.Home), 0o755)) })
}

func TestSettings(t *testing.T) {
	expect(t, Warning, "the nearest is fee_bps", func(s *sandbox.Script) { s.Settings("fee_bsp: 1") })
	expect(t, Warning, `"ghost", which does not exist`, func(s *sandbox.Script) {
		s.Settings("accounts: {ghost: {fee_bps: 1}}")
	})
	expect(t, Problem, "line 2", func(s *sandbox.Script) { s.Settings("  fee_bps: 1") })
}

func TestSettlingIsAFaultOnlyIfItCannotGoOn(t *testing.T) {
	leaveAStop := func(s *sandbox.Script) {
		s.Buy("SOL", `"quantity": 1, "stop_loss": 90`).Filled("")
		s.Wait(48 * time.Hour)
	}
	expect(t, OK, "is sound", leaveAStop)
	expect(t, Problem, "Order 2 (sell 1 SOL, stop 90) is stuck", func(s *sandbox.Script) {
		leaveAStop(s)
		s.Delist("SOL")
	})
	expect(t, Problem, "attest cancel --all --symbol SOL", func(s *sandbox.Script) {
		for coin := range strings.FieldsSeq("A B C D E F G H I J K") {
			s.Price(coin, "1", "1")
			s.Buy(coin, `"quantity": 1, "stop_loss": 0.5`)
		}
		leaveAStop(s)
		for _, exchange := range s.Exchanges {
			exchange.FailCandlesOf("SOL", true)
		}
	})
}

func TestAnUnknownAccount(t *testing.T) {
	expect(t, Problem, "ghost", func(s *sandbox.Script) { s.Who.Account = "ghost" })
}

func TestALedgerThatLostItsJournal(t *testing.T) {
	expect(t, Problem, "damaged", func(s *sandbox.Script) {
		db, err := sql.Open("sqlite", s.Home.Ledger())
		if s.Must(err); err == nil {
			_, err = db.Exec(`DELETE FROM journal`)
			s.Must(errors.Join(err, db.Close()))
		}
	})
}

func TestSourcesAreAProblemOnlyIfNoneAnswers(t *testing.T) {
	expect(t, Warning, "okx_url", func(s *sandbox.Script) { s.Exchanges["okx"].Fail(true) })
	expect(t, Problem, "okx_url", func(s *sandbox.Script) {
		s.Settings("sources: okx")
		s.Exchanges["okx"].Fail(true)
	})
	expect(t, Problem, "Set demo_feed to off", func(s *sandbox.Script) { s.Settings("demo_feed: down") })
}

func TestTheVenuesOfPerpetualsAreProbedOnceTheyAreUsed(t *testing.T) {
	expect(t, Problem, "out of perp_sources", func(s *sandbox.Script) { s.Settings("market: perps") })
	openPerps := func(s *sandbox.Script) {
		s.PricePerp("BTC", "7", "7", "")
		s.Do("create_account", `"name": "desk", "market": "perps"`).Has("status=done")
	}
	expect(t, OK, "bids 7.00 for BTC-PERP", openPerps)
	expect(t, Warning, "hyperliquid_url", func(s *sandbox.Script) {
		openPerps(s)
		s.Venues["hyperliquid"].SetMark("BTC", "0")
	})
}

func TestAClockThatIsOff(t *testing.T) {
	for level, offset := range map[Level]time.Duration{Warning: 5 * time.Second, Problem: time.Minute} {
		expect(t, level, "time synchronisation", func(s *sandbox.Script) {
			s.Exchanges["okx"] = synthetic.New("okx", func() time.Time { return s.Now().Add(offset) })
			s.Price("BTC", "1", "1")
		})
	}
}

func TestALedgerDatedInTheFuture(t *testing.T) {
	buyAhead := func(by time.Duration) func(*sandbox.Script) {
		return func(s *sandbox.Script) {
			s.Wait(by)
			s.Buy("SOL", `"quantity": 1`).Filled("")
			s.Wait(-by)
		}
	}
	expect(t, OK, "is sound", buyAhead(30*time.Second))
	expect(t, Problem, "its last entry is 2026-03-02T13:00:00Z", buyAhead(time.Hour))
	expect(t, Problem, "attest reset --account default", buyAhead(48*time.Hour))
	expect(t, Warning, "account default is dated in the future", func(s *sandbox.Script) {
		buyAhead(48 * time.Hour)(s)
		s.Do("reset", "").Has("status=done")
		s.Do("create_account", `"name": "fresh"`).Has("status=done")
		s.Who.Account = "fresh"
	})
}

func TestAReplayMayBeAheadOfTheClock(t *testing.T) {
	expect(t, OK, "is sound", func(s *sandbox.Script) {
		books, err := s.Service.Ledger(s.Context)
		s.Must(err)
		s.Who.Account = "history"
		var replay account.Replay
		replay.Recording, err = books.StartRecording(s.Context)
		s.Must(err)
		s.Must(books.CreateReplay(s.Context, s.Who.Account, money.Int(1), replay, s.Now().AddDate(1, 0, 0)))
	})
}

func TestAlpacaIsProbedWhenStocksAreInUse(t *testing.T) {
	expect(t, OK, "takes the key, and has SPY's last close at 600", func(s *sandbox.Script) {
		s.Settings("market: stocks")
		s.CloseStock("SPY", "600")
	})
	expect(t, Problem, "HTTPS_PROXY and alpaca_url", func(s *sandbox.Script) {
		s.Settings("market: stocks")
		s.CloseStock("SPY", "600")
		s.Stocks.FailActions(true)
	})
}

func TestAlertsThatAreNotGettingOut(t *testing.T) {
	// fillAndWatch leaves an alert to a receiver that gives this status.
	fillAndWatch := func(status int, wait time.Duration) func(*sandbox.Script) {
		return func(s *sandbox.Script) {
			answer := func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }
			receiver := httptest.NewServer(http.HandlerFunc(answer))
			defer receiver.Close()
			s.Settings("notify_url: " + receiver.URL)
			watcher := &alerts.Watcher{Service: s.Service, Warn: func(error) {}}
			s.Must(watcher.Start(s.Context))
			s.Buy("SOL", `"quantity": 1`).Filled("")
			s.Must(watcher.Once(s.Context))
			s.Wait(wait)
		}
	}
	expect(t, OK, "none is overdue", fillAndWatch(http.StatusOK, time.Hour))
	expect(t, OK, "none is overdue", fillAndWatch(http.StatusNotFound, time.Minute))
	expect(t, Warning, "to be posted since 2026-03-02T12:00:00Z", fillAndWatch(http.StatusNotFound, time.Hour))
	expect(t, Warning, "no watch or server has posted", func(s *sandbox.Script) {
		s.Settings("notify_url: http://127.0.0.1/never-asked")
	})
}

func TestAStuckStockIsNotSentToTheExchanges(t *testing.T) {
	expect(t, Problem, "Check Alpaca's key", func(s *sandbox.Script) {
		s.Do("create_account", `"name": "shares", "market": "stocks"`)
		s.Who.Account = "shares"
		s.Wait(3 * time.Hour)
		s.PriceStock("AAPL", "200", "200")
		s.Buy("AAPL", `"quantity": 1, "stop_loss": 190`).Filled("")
		s.Wait(48 * time.Hour)
		s.Stocks.FailActions(true)
	})
}
