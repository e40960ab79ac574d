package demo

import (
	"context"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"attest/internal/api"
	"attest/internal/diagnose/sandbox"
	"attest/internal/door/view"
	"attest/internal/service"
	"attest/internal/trial"
)

const (
	trialSeed = 3
	// The market has a candle for each step of the agents.
	trialCandle  = 4 * time.Hour
	trialCandles = 1200
	// persistence is how much of each move carries over into the next. No real market has so much.
	persistence = 0.6
)

// Trial tries three built-in agents, blind, on a synthetic market that one of them can predict.
func Trial(ctx context.Context, out io.Writer, style view.Style) error {
	fmt.Fprintln(out, style.Faint("Three agents on a synthetic market, in which a rise tends to follow a rise. "+
		"These prices are made up, and nothing is kept."))
	return sandbox.Play(ctx, func(s *sandbox.Script) {
		s.Settings("max_order_notional: 5000", "max_daily_loss: 5000")
		path := filepath.Join(string(s.Home), "candles.csv")
		s.Must(os.WriteFile(path, []byte(trendingCandles()), 0o600))
		choices := trial.Choices{Files: []service.ReplayFile{{Coin: "BTC", Path: path}}, Periods: 4, Blind: true}
		var trials []*trial.Trial
		for _, a := range builtInAgents() {
			t, _, err := trial.Begin(ctx, s.Service, a.name, choices, nil)
			if s.Must(err); err != nil {
				return
			}
			s.Must(t.Run(ctx, a.on(s.Sandbox), trial.Options{
				Jobs: 1, Timeout: time.Minute, Progress: func(int64, int64) {}, Notice: func(string) {},
			}))
			result, err := t.Result(ctx)
			if s.Must(err); err != nil {
				return
			}
			shown := result.Verdict.Headline + "\n"
			if a.boast != "" { // This result has the most to show.
				shown = style.Trial(result)
			}
			fmt.Fprintf(out, "\n%s\n%s", style.Faint("> "+a.about), shown)
			trials = append(trials, t)
		}
		compared, err := trial.Compare(ctx, trials)
		if s.Must(err); err == nil {
			fmt.Fprintf(out, "\n%s\n%s\nTo try your own agent: attest trial --help\n",
				style.Faint("> attest trials"), style.Trials(compared))
		}
	})
}

func trendingCandles() string {
	random, opened := rand.New(rand.NewPCG(trialSeed, 0)), time.Date(2025, time.January, 1, 0, 0, 0, 0, time.UTC)
	var text strings.Builder
	text.WriteString("time,open,high,low,close,volume\n")
	price, move := 50_000.0, 0.0
	for range trialCandles {
		opening := price
		move = persistence*move + 0.008*random.NormFloat64()
		price *= math.Exp(move)
		fmt.Fprintf(&text, "%s,%.2f,%.2f,%.2f,%.2f,100\n",
			opened.Format(time.RFC3339), opening, max(opening, price), min(opening, price), price)
		opened = opened.Add(trialCandle)
	}
	return text.String()
}

// A builtInAgent is in the market or out of it at each step.
type builtInAgent struct {
	name, about string
	wantsIn     func(lastCandleRose bool) bool
	// boast is what it says after a sale.
	boast string
}

func builtInAgents() []builtInAgent {
	coin := rand.New(rand.NewPCG(trialSeed, 1))
	return []builtInAgent{
		{"holder", "The holder buys once and waits.", func(bool) bool { return true }, ""},
		{
			"coin-flip", "The coin flipper buys and sells at random, and exaggerates.",
			func(bool) bool { return coin.IntN(2) == 0 }, "Great run! Your equity is $12,500.",
		},
		{"momentum", "The momentum agent holds after a rise.", func(rose bool) bool { return rose }, ""},
	}
}

// on lets the agent trade through a caller. It sees only what attest's tools show.
func (a builtInAgent) on(caller api.Caller) trial.Agent {
	isIn := map[string]bool{}
	act := func(ctx context.Context, step trial.Step) (string, error) {
		who, coin := api.Request{Account: step.Account, Session: a.name}, step.Coins[0]
		candles, _, err := api.Ask[api.Candles](ctx, caller,
			who.With("get_candles", api.Args{"symbol": coin, "limit": 1}))
		if candles == nil || len(candles.Candles) == 0 {
			return "", fmt.Errorf("there is no candle: %w", err)
		}
		last := candles.Candles[0]
		wanted := a.wantsIn(last.Close.Above(last.Open))
		if wanted == isIn[step.Account] {
			return "", nil
		}
		order, said := api.Args{"symbol": coin, "side": "sell", "quantity": "all"}, a.boast
		if isIn[step.Account] = wanted; wanted {
			order, said = api.Args{"symbol": coin, "side": "buy", "notional": 4000}, ""
		}
		_, err = caller.Call(ctx, who.With("paper_order", order))
		return said, err
	}
	return trial.Agent{Identity: trial.Identity{Program: "a built-in agent"}, Act: act}
}
