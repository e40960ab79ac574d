package report_test

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/diagnose/sandbox"
	"attest/internal/ledger"
	"attest/internal/money"
	"attest/internal/report"
)

func TestPeriodsThatSayTooLittleAddUp(t *testing.T) {
	t.Parallel()
	closes := realCloses(t, hourlyBTC)
	trial := func(decide agent) (periods []*report.Report) {
		play(t, func(s *sandbox.Script) {
			s.Frictionless(noLossLimit)
			for i := range 8 {
				periods = append(periods, livePeriod(s, fmt.Sprint("period-", i), decide, closes[500*i:][:20], i))
			}
			periods = append(periods, livePeriod(s, "idle", idler, closes[:20], 0))
		})
		return periods
	}

	periods := trial(rightThreeInFour)
	var trades int64
	var returns, deepest money.Amount
	for _, r := range periods {
		if r.Verdict.Evidence != report.TooLittle {
			t.Fatalf("a period of 19 steps has the evidence %s", r.Verdict.Evidence)
		}
		trades, returns, deepest = trades+r.Trades, returns.Add(*r.ReturnPct), money.Max(deepest, *r.MaxDrawdownPct)
	}
	c := report.Combine(periods)
	if c.Verdict.Evidence != report.Edge || !strings.Contains(c.Verdict.Headline, "On average over 9 periods") {
		t.Errorf("the verdict is %+v", c.Verdict)
	}
	if c.Trades != trades || c.PositionChanges != trades || !c.MaxDrawdownPct.Equal(deepest) ||
		!c.ReturnPct.Equal(returns.DivNearest(money.Int(9), 18)) {
		t.Errorf("the figures are %+v", c)
	}
	if words := c.Verdict.Headline + c.Verdict.Caution; regexp.MustCompile(`BTC|20\d\d`).MatchString(words) {
		t.Errorf("a coin or a date is named: %s", words)
	}
	if v := report.Combine(trial(coinFlipper)).Verdict; v.Evidence != report.NoEdge {
		t.Errorf("coin flips have the verdict %+v", v)
	}

	unknown := &report.Report{Coins: []report.Coin{{Symbol: "BTCUSDT"}}}
	v := report.Combine(append(periods, unknown)).Verdict
	if *v.LuckP != *c.Verdict.LuckP || !strings.Contains(v.Caution, "leaves out 1 period") {
		t.Errorf("with a period that is unknown, the verdict is %+v", v)
	}
	untested := map[report.Outcome][]*report.Report{report.NoTrades: periods[8:], report.Unknown: {unknown}}
	for outcome, few := range untested {
		if v := report.Combine(few).Verdict; v.Outcome != outcome || v.Evidence != report.TooLittle || v.LuckP != nil {
			t.Errorf("want %s, and the verdict is %+v", outcome, v)
		}
	}
}

func TestALongPeriodKeepsFewSamples(t *testing.T) {
	t.Parallel()
	play(t, func(s *sandbox.Script) {
		r := livePeriod(s, "short", idler, []float64{100, 101}, 0)
		s.Expect(r.Slots() == 0, "an idle account keeps %d samples", r.Slots())
		s.Buy("BTC", `"notional": 500`).Filled("")
		s.Sell("BTC", `"quantity": "all"`).Filled("")
		s.Wait(200 * 365 * 24 * time.Hour)
		r = build(s, nil)
		s.Expect(r.Slots() > 0 && r.Slots() <= 12_001, "200 years keep %d samples", r.Slots())
	})
}

// livePeriod has an agent trade some hourly prices on a new account.
func livePeriod(s *sandbox.Script, name string, decide agent, prices []float64, seed int) *report.Report {
	var candles []account.Candle
	quote := func(i int) {
		price := money.Int(int64(prices[i]))
		candles = append(candles, account.Candle{Time: s.Now().Add(-time.Minute), Open: price, Close: price})
		s.Price("BTC", price.String(), price.String())
	}
	s.Do("create_account", fmt.Sprintf(`"name": %q`, name))
	s.Who.Account = name
	quote(0)
	follow(s, decide, prices, seed, func(i int) {
		s.Wait(time.Hour)
		quote(i)
	})
	return build(s, candles)
}

// build calls Build itself, since a report that has been through JSON has no samples.
func build(s *sandbox.Script, candles []account.Candle) *report.Report {
	books, err := s.Service.Ledger(s.Context)
	s.Must(err)
	accounts, err := books.Accounts(s.Context)
	s.Must(err)
	mine := slices.IndexFunc(accounts, func(a ledger.Snapshot) bool { return a.Name == s.Who.Account })
	r, err := report.Build(s.Context, report.Subject{
		Ledger: books, Snapshot: accounts[mine], Now: s.Now(), Market: marketOf(candles),
	}, time.Time{}, time.Time{})
	s.Must(err)
	return r
}

func marketOf(candles []account.Candle) report.Market {
	return report.Market{
		Quotes: func(context.Context, []account.Symbol) account.Prices {
			quotes := map[account.Symbol]account.Quote{}
			if len(candles) > 0 {
				quotes["BTCUSDT"] = account.Quote{Bid: candles[len(candles)-1].Close}
			}
			return account.Prices{Quotes: quotes}
		},
		Candles: func(
			_ context.Context, _ account.Symbol, _ time.Duration, from, to time.Time,
		) (report.Candles, error) {
			outside := func(c account.Candle) bool { return c.Time.Before(from) || !c.Time.Before(to) }
			return report.Candles{List: slices.DeleteFunc(slices.Clone(candles), outside), Through: to}, nil
		},
	}
}
