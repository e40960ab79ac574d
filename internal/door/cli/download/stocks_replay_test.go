package download_test

import (
	"context"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"attest/internal/api"
	"attest/internal/diagnose/sandbox"
	"attest/internal/door/cli/download"
	"attest/internal/nyse"
	"attest/internal/service"
)

// New York's clocks went back on Sunday, November 2, 2025.
func TestAStocksFileReplaysWhole(t *testing.T) {
	from := time.Date(2025, time.October, 28, 0, 0, 0, 0, time.UTC)
	to, exDate := from.AddDate(0, 0, 10), nyse.From(from.AddDate(0, 0, 3)).Opens
	must(t, sandbox.Play(t.Context(), func(s *sandbox.Script) {
		s.Frictionless("market: stocks")
		s.PriceStock("AAPL", "300", "300")
		for at := from; at.Before(to); at = at.Add(30 * time.Minute) {
			if at.Before(exDate) {
				s.StockMinute("AAPL", at, "100")
			} else {
				s.StockMinute("AAPL", at, "300")
			}
		}
		s.Stocks.AddSplit("AAPL", exDate, 1, 3)
		s.Stocks.AddDividend("AAPL", exDate, "0.5")
		for _, interval := range []string{"30m", "1h", "2h", "3h", "4h", "6h", "1d"} {
			d := &download.Download{
				Symbol: "AAPL", Interval: interval, From: from, To: to, Progress: func(int64, int64) {},
				Ask: func(ctx context.Context, args api.Args) (*api.Candles, *api.Rejection, error) {
					return api.Ask[api.Candles](ctx, s.Service, api.Request{}.With("get_candles", args))
				},
			}
			path := filepath.Join(t.TempDir(), "aapl.csv")
			must(t, d.Open(t.Context()))
			file, err := download.OpenFile(path)
			must(t, err)
			must(t, d.RunInto(t.Context(), file))
			must(t, file.Close())

			s.Who.Account = "of" + interval
			opened, rejection, err := s.Service.CreateReplay(t.Context(), service.NewReplay{
				Name: s.Who.Account, Files: []service.ReplayFile{{Coin: "AAPL", Path: path}},
			})
			if err != nil || rejection != nil {
				t.Fatal(interval, rejection, err)
			}
			s.Read(api.Encode(opened)).Has("warnings.#=0").
				Says("summary", fmt.Sprintf("on %d candles of %s from", d.Count, interval))
			s.Buy("AAPL", `"quantity": 9`)
			s.Do("advance", `"seconds": 1000000`).Has("now=2025-11-06T21:00:00Z")
			s.Portfolio().Has("positions.0.quantity=3 dividends=1.5 equity=10001.5")
		}
	}))
}
