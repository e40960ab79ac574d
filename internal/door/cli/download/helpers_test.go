package download_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/door/cli/download"
	"attest/internal/home"
	"attest/internal/market"
	"attest/internal/market/exchanges"
	"attest/internal/market/synthetic"
	"attest/internal/money"
	"attest/internal/service"
	"attest/internal/settings"
)

// minute counts from three days before a synctest clock starts.
func minute(n int) time.Time { return time.Date(1999, 12, 29, 0, n, 0, 0, time.UTC) }

const (
	present = 3 * 24 * 60
	// Each exchange has a price of its own, so a candle shows where it came from.
	okxPrice, krakenPrice, binancePrice = 100, 200, 300
)

// An exchange has a real one's pace and pages, and fails as it is told to.
type exchange struct {
	*synthetic.Source
	price int64
	// window is set if a request covers that many intervals, with or without candles, as at OKX.
	window int
	// fault returns the failure of the nth request, if any.
	fault    func(ctx context.Context, n int) error
	requests int
}

func (e *exchange) Candles(ctx context.Context, query market.CandleQuery) (market.Batch, error) {
	if e.requests++; e.fault != nil {
		if err := e.fault(ctx, e.requests); err != nil {
			return market.Batch{}, err
		}
	}
	if e.window > 0 {
		query.To = market.Earliest(query.To, query.From.Add(time.Duration(e.window)*query.Interval))
	}
	batch, err := e.Source.Candles(ctx, query)
	batch.End = market.Earliest(batch.End, query.To)
	return batch, err
}

// list gives the exchange ETH's minutes in [from, to).
func (e *exchange) list(from, to int) {
	p := money.Int(e.price)
	for n := from; n < to; n++ {
		e.AddCandles("ETH", account.Candle{Time: minute(n), Open: p, High: p, Low: p, Close: p, Volume: money.Int(1)})
	}
}

// fail makes the requests from first to last fail.
func (e *exchange) fail(first, last int, failure error) {
	e.fault = func(_ context.Context, n int) error {
		if n < first || n > last {
			return nil
		}
		return failure
	}
}

// A world is the real service on three exchanges and a fake clock.
type world struct {
	*testing.T
	okx, kraken, binance *exchange
	service              *service.Service
	said                 []string
}

func inWorld(t *testing.T, scenario func(*world)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		all := map[string]*exchange{}
		for name, price := range map[string]int64{"okx": okxPrice, "kraken": krakenPrice, "binance": binancePrice} {
			model := exchanges.Named(name)
			all[name] = &exchange{Source: synthetic.New(name, time.Now), price: price}
			all[name].SetHabits(synthetic.Habits{
				Pace: model.New(model.DefaultURL).Info().Pace, Delay: 150 * time.Millisecond, Reach: model.History,
			})
		}
		all["okx"].window = 300
		w := &world{T: t, okx: all["okx"], kraken: all["kraken"], binance: all["binance"]}
		w.service = service.New(home.Folder(t.TempDir()), service.World{
			Now: time.Now, Cache: market.OpenCache(""),
			Source: func(name string, _ settings.Market) market.Source { return all[name] },
		})
		defer w.service.Close()
		scenario(w)
	})
}

// download is one of ETH's minutes in [from, to).
func (w *world) download(from, to int) *download.Download {
	return &download.Download{
		Symbol: "eth", Interval: "1m", From: minute(from), To: minute(to),
		Ask: func(ctx context.Context, args api.Args) (*api.Candles, *api.Rejection, error) {
			return api.Ask[api.Candles](ctx, w.service, api.Request{}.With("get_candles", args))
		},
		Say:      func(line string) { w.said = append(w.said, line) },
		Progress: func(int64, int64) {},
	}
}

// run returns the candles as runs of minutes at one price, such as "0-300@100".
func (w *world) run(d *download.Download) (runs string, err error) {
	w.Helper()
	must(w.T, d.Open(w.Context()))
	var all []api.Candle
	err = d.Run(w.Context(), func(candles []api.Candle) error {
		all = append(all, candles...)
		return nil
	})
	step, _ := market.ParseInterval(d.Interval)
	for start, i := 0, 1; i <= len(all); i++ {
		end := all[i-1].Time.Add(step)
		if i == len(all) || !all[i].Time.Equal(end) || !all[i].Open.Equal(all[i-1].Open) {
			runs += fmt.Sprintf(" %.0f-%.0f@%s",
				all[start].Time.Sub(minute(0)).Minutes(), end.Sub(minute(0)).Minutes(), all[start].Open)
			start = i
		}
	}
	return strings.TrimSpace(runs), err
}

// expect runs a download that must succeed, with exactly the given warnings.
func (w *world) expect(d *download.Download, want string, warnings ...string) {
	w.Helper()
	got, err := w.run(d)
	must(w.T, err)
	equal(w.T, got, want)
	equal(w.T, strings.Join(d.Result.Warnings, "\n"), strings.Join(warnings, "\n"))
}

// expectStop runs a download that must stop after the given candles, for the given reason.
func (w *world) expectStop(d *download.Download, want, reason string) {
	w.Helper()
	got, err := w.run(d)
	equal(w.T, got, want)
	equal(w.T, fmt.Sprint(err), reason)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("\ngot  %v\nwant %v", got, want)
	}
}

func contains(t *testing.T, got any, want string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(got), want) {
		t.Errorf("got %v, want it to contain %q", got, want)
	}
}
