package ledger_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/diagnose/sandbox"
	"attest/internal/money"
	"attest/internal/service"
	"attest/internal/trial"
)

// A job is work that takes many transactions, and that is simply done again after a fault.
type job struct {
	name string
	// prepare makes the ledger that the job starts from, and the market that it meets.
	prepare func(*sandbox.Script)
	do      func(*worker) error
	// entries says how many of some kinds the finished job leaves.
	entries map[string]int
}

var jobs = []job{
	{"upgrade", copyFirstLedger, useFirstLedger, map[string]int{"filled": 8}},
	{"funding", leavePerpetuals, settle, map[string]int{"funded": 10, "filled": 3}},
	{"splits and dividends", leaveStocks, settle, map[string]int{"split": 2, "dividend": 4, "filled": 3}},
	{"trial", writeCandles, tryAnAgent(false), map[string]int{"opened": 2, "filled": 9}},
	{"blind trial", writeCandles, tryAnAgent(true), map[string]int{"opened": 2, "filled": 9}},
}

func copyFirstLedger(s *sandbox.Script) {
	content, err := os.ReadFile("../test/contract/testdata/ledger-1.db")
	s.Must(errors.Join(err, os.WriteFile(s.Home.Ledger(), content, 0o600)))
}

// useFirstLedger has both accounts' balances folded again, takes format 2 with an entry, and then the later ones.
func useFirstLedger(w *worker) error {
	trailing := api.Args{"symbol": "SOL", "side": "buy", "quantity": 2, "trail_pct": 5, "client_order_id": "new"}
	plain := api.Args{"symbol": "BTC", "side": "buy", "notional": 9, "client_order_id": "b"}
	waiting := api.Args{"symbol": "SOL", "side": "buy", "quantity": 1, "limit_price": 90, "time_in_force": "gtc"}
	for _, call := range []struct {
		account, operation string
		args               api.Args
		want               string
	}{
		{"default", "get_portfolio", nil, `"starting_balance":"5000"`},
		{"default", "paper_order", waiting, `"code":"possible_duplicate"`},
		{"default", "paper_order", trailing, filled},
		{"default", "paper_order", plain, filled},
		{"history", "advance_time", api.Args{"minutes": 2}, `"finished":true`},
		{"default", "list_tokens", nil, `"role":"agent"`},
	} {
		if err := w.call(call.account, call.operation, call.args, call.want); err != nil {
			return err
		}
	}
	books, err := w.Service.Ledger(w.Context)
	if err == nil {
		err = books.JoinFleet(w.Context, "server")
	}
	return err
}

// leavePerpetuals leaves a short for six fundings, and a long whose stop is reached after four.
func leavePerpetuals(s *sandbox.Script) {
	s.Settings("market: perps", "perp_sources: hyperliquid")
	s.Venues["hyperliquid"].SetPageSize(60)
	s.PricePerp("SOL", "100", "100", "")
	s.PricePerp("ETH", "100", "100", "")
	s.Buy("SOL", `"quantity": 5, "leverage": 2, "stop_loss": 95`).Filled("")
	s.Sell("ETH", `"quantity": 5, "leverage": 2`).Filled("")
	for minute := range 6*60 + 5 {
		flat := account.Candle{
			Time: s.Now(), Open: money.Int(100), High: money.Int(100), Low: money.Int(100), Close: money.Int(100),
			Volume: money.Int(1),
		}
		s.AddPerpCandles("ETH", flat)
		if minute == 4*60+30 {
			flat.Low = money.Int(90)
		}
		s.AddPerpCandles("SOL", flat)
		if minute > 0 && minute%60 == 0 {
			rate := account.FundingRate{Time: s.Now(), Rate: money.New(int64(minute), -6)}
			s.AddFunding("SOL", rate)
			s.AddFunding("ETH", rate)
		}
		s.Wait(time.Minute)
	}
}

// leaveStocks leaves two stocks for six sessions. One splits each way, and then reaches its rescaled stop.
func leaveStocks(s *sandbox.Script) {
	s.Settings("market: stocks")
	s.Stocks.SetPageSize(2)
	s.WaitForOpen()
	s.Wait(time.Hour)
	s.PriceStock("ACME", "100", "100")
	s.PriceStock("BOLT", "100", "100")
	s.Buy("ACME", `"quantity": 8, "stop_loss": 90`).Filled("")
	s.Buy("BOLT", `"quantity": 3`).Filled("")
	var opens []time.Time
	for _, price := range []string{"100", "50", "50", "200", "200", "170"} {
		opens = append(opens, s.WaitForOpen())
		for _, minute := range []time.Time{s.Now(), s.WaitForClose().Add(-time.Minute)} {
			s.StockMinute("ACME", minute, price)
			s.StockMinute("BOLT", minute, "100")
		}
	}
	s.Wait(time.Hour)
	s.Stocks.AddSplit("ACME", opens[1], 2, 1)
	s.Stocks.AddSplit("ACME", opens[3], 1, 4)
	s.Stocks.AddDividend("ACME", opens[1], "0.25")
	s.Stocks.AddDividend("ACME", opens[4], "1")
	s.Stocks.AddDividend("BOLT", opens[0], "0.5")
	s.Stocks.AddDividend("BOLT", opens[5], "0.75")
}

func settle(w *worker) error { return w.call("default", "get_portfolio", nil, `"open_orders":[]`) }

// writeCandles writes hours whose price falls through each step's stop before the next step.
func writeCandles(s *sandbox.Script) {
	text := "time,open,high,low,close,volume\n"
	for hour := range 12 {
		text += fmt.Sprintf("2025-01-01 %02d:00,%d,%[2]d,%d,%[3]d,5\n", hour, 200-hour*5, 195-hour*5)
	}
	s.Must(os.WriteFile(filepath.Join(string(s.Home), "sol.csv"), []byte(text), 0o600))
}

// tryAnAgent begins a trial of six steps, or goes on with it, as the command does.
func tryAnAgent(blind bool) func(*worker) error {
	return func(w *worker) error {
		t, err := trial.Find(w.Context, w.Service, "t")
		if err == nil && t == nil {
			t, _, err = trial.Begin(w.Context, w.Service, "t", trial.Choices{
				Files:   []service.ReplayFile{{Coin: "SOL", Path: filepath.Join(string(w.Home), "sol.csv")}},
				Periods: 2, Length: 3 * time.Hour, Step: time.Hour, Blind: blind,
			}, nil)
		}
		if err == nil {
			err = runTrial(w, t)
		}
		if err != nil {
			return err
		}
		result, err := t.Result(w.Context)
		if err != nil {
			return err
		}
		// Only a step that was made again is worth a warning.
		if !result.Finished || result.Trades != 9 || len(result.Warnings) > min(1, result.Steps.Repeated) {
			return fmt.Errorf("the trial came to %d trades in %+v: %q", result.Trades, result.Steps, result.Warnings)
		}
		return nil
	}
}

func runTrial(w *worker, t *trial.Trial) error {
	// A step whose order fails would be used up, so the owner stops the trial there.
	ctx, stop := context.WithCancelCause(w.Context)
	defer stop(nil)
	buy := func(_ context.Context, step trial.Step) (string, error) {
		w.steps++
		order := api.Args{"symbol": step.Coins[0], "side": "buy", "notional": 99, "client_order_id": step.Now.String()}
		if step.Account == "t-2" {
			order["stop_loss"] = "1%"
		}
		err := w.call(step.Account, "paper_order", order, filled)
		if err != nil {
			stop(err)
		}
		return "I bought some.", err
	}
	options := trial.Options{Jobs: 1, Timeout: time.Hour, Progress: func(int64, int64) {}, Notice: func(string) {}}
	return errors.Join(t.Run(ctx, trial.Agent{Act: buy}, options), context.Cause(ctx))
}
