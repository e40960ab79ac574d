package service_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/diagnose/sandbox"
	"attest/internal/market"
	"attest/internal/market/markettest"
	"attest/internal/money"
	"attest/internal/nyse"
	"attest/internal/service"
	"attest/internal/settings"
)

var walkingStocks = []string{"AAPL", "BRK.B", "SPY"}

// A stockHistory is a stock's bars as traded, with the actions of their opens.
type stockHistory struct {
	bars    []account.Candle
	actions map[time.Time]markettest.Action
}

// walkStock has a bar every so often for 100 days. About one session in four begins with a split or a dividend.
func walkStock(random *rand.Rand, from time.Time, every time.Duration) stockHistory {
	h, cents := stockHistory{actions: map[time.Time]markettest.Action{}}, int64(200_000)
	for session := nyse.From(from); session.Opens.Sub(from) < 100*24*time.Hour; session = nyse.From(session.Closes) {
		switch date, kind := session.Opens.Format(time.DateOnly), random.IntN(7); {
		case session.Opens.Weekday() == time.Thursday: // A file with one on every day of a week is refused.
		case kind == 0:
			h.actions[session.Opens], cents = markettest.Action{ExDate: date, Rate: "3"}, cents-300
		case kind == 1:
			split := markettest.Action{ExDate: date, NewRate: 2, OldRate: 1}
			if cents < 150_000 {
				split.NewRate, split.OldRate = 1, 2
			}
			h.actions[session.Opens], cents = split, cents*int64(split.OldRate)/int64(split.NewRate)
		}
		for at := session.Opens; at.Before(session.Closes); at = at.Add(every) {
			was := cents
			cents += was * (random.Int64N(61) - 30) / 10_000
			h.bars = append(h.bars, account.Candle{
				Time: at, Open: money.New(was, -2), Close: money.New(cents, -2), Volume: money.Int(100),
				High: money.New(max(was, cents), -2), Low: money.New(min(was, cents), -2),
			})
		}
	}
	return h
}

func (h stockHistory) priceAt(t time.Time) (price money.Amount) {
	for _, bar := range h.bars {
		if !bar.Time.After(t) {
			price = bar.Open
		}
	}
	return price
}

// atAlpaca lists the stock as it stands at a time. IEX's closes are not those of all exchanges.
func (h stockHistory) atAlpaca(now time.Time) markettest.Stock {
	price := h.priceAt(now).String()
	stock := markettest.Stock{Bid: price, Ask: price, Last: price, Minutes: h.bars}
	for _, bar := range h.bars {
		bar.Close = bar.Open
		stock.IEXMinutes = append(stock.IEXMinutes, bar)
		if action, acts := h.actions[bar.Time]; acts {
			stock.Actions = append(stock.Actions, action)
		}
	}
	return stock
}

func (h stockHistory) write(t *testing.T) string {
	text := []byte("time,open,high,low,close,volume,ex-dividend,split_ratio\n")
	for _, bar := range h.bars {
		dividend, split := "0", 1.0
		if action, acts := h.actions[bar.Time]; acts && action.Rate != "" {
			dividend = action.Rate
		} else if acts {
			split = float64(action.NewRate) / float64(action.OldRate)
		}
		text = fmt.Appendf(text, "%s,%s,%s,%s,%s,100,%s,%v\n",
			bar.Time.Format(time.RFC3339), bar.Open, bar.High, bar.Low, bar.Close, dividend, split)
	}
	path := filepath.Join(t.TempDir(), "stock.csv")
	must(t, os.WriteFile(path, text, 0o600))
	return path
}

// unpaced is the real client without its waits, which would be in real time.
type unpaced struct{ market.StockSource }

func (u unpaced) Info() market.Info {
	info := u.StockSource.Info()
	info.Pace = market.Pace{}
	return info
}

// Bars gives a daily bar the closing auction, which no minute has.
func (u unpaced) Bars(ctx context.Context, query market.BarQuery) (market.Bars, string, error) {
	all, token, err := u.StockSource.Bars(ctx, query)
	for _, bars := range all {
		for i := 0; query.Daily && i < len(bars); i++ {
			bars[i].Close = bars[i].High
		}
	}
	return all, token, err
}

func (w *twinReports) useAlpaca(exchange *markettest.Exchange) {
	w.Frictionless("market: stocks", "alpaca_url: "+exchange.URL, markettest.AlpacaKey)
	w.newProcess = func() *service.Service {
		world := service.RealWorld(w.Home)
		client := world.StockSource
		world.Now, world.Cache = w.Now, market.OpenCache("")
		world.StockSource = func(s settings.Market) market.StockSource { return unpaced{client(s)} }
		return service.New(w.Home, world)
	}
	w.Must(w.Service.Close())
	w.Service = w.newProcess()
}

// eachStocksSeed trades and waits at random, in steps that grow, and compares the reports after each.
func eachStocksSeed(
	t *testing.T, every time.Duration,
	open func(*twinReports, map[string]stockHistory) (pass func(time.Duration)),
) {
	var metBoth bool
	for seed := range *reportSeeds {
		play(t, func(s *sandbox.Script) {
			w, random := newTwinReports(t, s), rand.New(rand.NewPCG(seed, 20))
			stocks := map[string]stockHistory{}
			for _, ticker := range walkingStocks {
				stocks[ticker] = walkStock(random, s.Now().AddDate(0, 0, -5), every)
			}
			pass := open(w, stocks)
			for step := range 30 {
				for range random.IntN(3) {
					ticker := walkingStocks[random.IntN(min(1+step/4, len(walkingStocks)))]
					w.trade(random, ticker, stocks[ticker].priceAt(s.Now()).Float())
				}
				switch kind := random.IntN(10); {
				case step == 22: // to longer candles and wider slots
					pass(55 * 24 * time.Hour)
				case kind == 0:
					w.Do("reset", "")
				case kind < 5:
					pass(time.Duration(1+random.IntN(1200)) * time.Second)
				case kind < 8: // to the first minutes of the next session, or those after its bell
					next := nyse.From(nyse.Latest(s.Now()).Closes)
					at := []time.Time{next.Opens, next.Closes}[kind/7]
					pass(at.Sub(s.Now()) + time.Duration(random.IntN(3))*5*time.Minute)
				default:
					pass(time.Duration(1+random.IntN(30*60)) * time.Minute)
				}
				w.askPeriods(w.sample)
			}
			all := w.compare(api.Args{"from": "2000-01-01T00:00:00Z"})
			t.Logf("%d of %d reports went on from the last; intervals %v", w.continued, w.asked, w.intervals)
			metBoth = metBoth || all.Splits > 0 && all.Dividends.IsPositive()
			s.Expect(all.MaxDrawdownPct != nil && all.MaxDrawdownPct.Below(money.Int(5)) &&
				all.Benchmark.MaxDrawdownPct.Below(money.Int(40)), "a split shows, or prices lack: %v", all.Unknown)
			s.Expect(w.continued > w.asked/5, "only %d of %d reports went on from the last", w.continued, w.asked)
		})
	}
	if !metBoth {
		t.Error("no account met a split and a dividend")
	}
}

func TestAContinuedReportOfLiveStocksEqualsOneFromNothing(t *testing.T) {
	t.Parallel()
	eachStocksSeed(t, 10*time.Minute, func(w *twinReports, stocks map[string]stockHistory) func(time.Duration) {
		exchange := markettest.Start(t)
		exchange.SetClock(w.Now)
		w.useAlpaca(exchange)
		pass := func(d time.Duration) {
			w.Wait(d)
			for ticker, history := range stocks {
				exchange.SetStock(ticker, history.atAlpaca(w.Now()))
			}
		}
		pass(3 * time.Hour)
		return pass
	})
}

func TestAContinuedReportOfReplayedStocksEqualsOneFromNothing(t *testing.T) {
	t.Parallel()
	eachStocksSeed(t, 30*time.Minute, func(w *twinReports, stocks map[string]stockHistory) func(time.Duration) {
		w.Frictionless()
		spec := service.NewReplay{Name: "stocks", Market: "stocks", From: w.Now()}
		for _, ticker := range walkingStocks {
			spec.Files = append(spec.Files, service.ReplayFile{Coin: ticker, Path: stocks[ticker].write(t)})
		}
		_, rejection, err := w.Service.CreateReplay(w.Context, spec)
		if err != nil || rejection != nil {
			t.Fatalf("no replay: %v %v", err, rejection)
		}
		w.Who.Account = spec.Name
		return func(d time.Duration) {
			w.Wait(d)
			advanceClock(w.Script, d)
		}
	})
}
