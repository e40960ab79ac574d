package download_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"attest/internal/api"
	"attest/internal/diagnose/sandbox"
	"attest/internal/door/cli/download"
	"attest/internal/nyse"
)

func TestAStocksFileGoesOnAcrossSessionsAndHasItsActions(t *testing.T) {
	path := filepath.Join(t.TempDir(), "aapl.csv")
	friday, _ := nyse.On(2026, time.February, 20)
	monday, _ := nyse.On(2026, time.February, 23)
	must(t, sandbox.Play(t.Context(), func(s *sandbox.Script) {
		s.Settings("market: stocks")
		s.PriceStock("AAPL", "300", "300")
		s.StockMinute("AAPL", friday.Opens, "100")
		s.StockMinute("AAPL", friday.Opens.Add(40*time.Minute), "101")
		s.StockMinute("AAPL", friday.Closes, "1")
		s.StockMinute("AAPL", monday.Opens.Add(2*time.Hour), "300")
		s.Stocks.AddSplit("AAPL", monday.Opens, 1, 3)
		s.Stocks.AddDividend("AAPL", monday.Opens, "0.5")
		for _, to := range []time.Time{friday.Opens.Add(time.Minute), monday.Opens.Add(time.Minute), monday.Closes} {
			d := &download.Download{
				Symbol: "aapl", Interval: "1h", From: friday.Opens.Truncate(24 * time.Hour), To: to,
				Ask: func(ctx context.Context, args api.Args) (*api.Candles, *api.Rejection, error) {
					return api.Ask[api.Candles](ctx, s, api.Request{}.With("get_candles", args))
				},
				Progress: func(int64, int64) {},
			}
			must(t, d.Open(t.Context()))
			file, err := download.OpenFile(path)
			must(t, err)
			must(t, d.RunInto(t.Context(), file))
			must(t, file.Close())
			if d.Last.Equal(friday.Opens) {
				equal(t, fmt.Sprint(d.Result.Warnings), "[]")
			}
		}
	}))
	text, err := os.ReadFile(path)
	must(t, err)
	equal(t, string(text), `time,open,high,low,close,volume,ex-dividend,split_ratio,symbol,interval,source
2026-02-20T14:30:00Z,100,100,100,100,100,0,1,AAPL,1h,alpaca
2026-02-20T15:00:00Z,101,101,101,101,100,0,1,AAPL,1h,alpaca
2026-02-23T16:00:00Z,300,300,300,300,100,0.5,0.333333333333,AAPL,1h,alpaca
`)
}
