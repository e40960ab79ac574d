package market_test

import (
	"net/http"
	"testing"
	"time"

	"attest/internal/market/markettest"
	"attest/internal/market/okx"
)

func TestHistoryPassesOverCandlesOffTheGrid(t *testing.T) {
	const figures = `,"1","1","1","1","1"]`
	body := `[[946684800000` + figures + `,[946684874789` + figures + `,[946684980000` + figures +
		`,[946685040000` + figures + `]`
	history := feedAt(9, answering(t, "binance", http.StatusOK, body)).History("binance")
	page, err := history.Candles(t.Context(), btcPair(), time.Minute, minute(0), minute(4))
	equal(t, err, nil)
	equal(t, len(page.Candles), 2)
	equal(t, page.Through, minute(4))
}

func TestHistoryKnowsWhichFailuresMayPass(t *testing.T) {
	for name, c := range map[string]struct {
		fault http.HandlerFunc
		wait  time.Duration
	}{
		"429":            {markettest.Reply(http.StatusTooManyRequests, ""), time.Second},
		"Retry-After":    {markettest.Reply(http.StatusTooManyRequests, "", "Retry-After", "40"), 40 * time.Second},
		"limit with 200": {markettest.Reply(http.StatusOK, `{"code":"50011","msg":"slow down"}`), time.Second},
		"timeout":        {markettest.Reply(http.StatusBadRequest, `{"code":"50004","msg":"timeout"}`), time.Second},
		"502":            {markettest.Reply(http.StatusBadGateway, "<html>"), time.Second},
		"403":            {markettest.Reply(http.StatusForbidden, "<html>"), 0},
		"451":            {markettest.Reply(http.StatusUnavailableForLegalReasons, ""), 0},
		"redirect":       {markettest.Reply(http.StatusFound, ""), 0},
		"unlisted":       {nil, 0},
	} {
		t.Run(name, func(t *testing.T) {
			exchange := markettest.Start(t)
			exchange.SetFault(c.fault)
			history := feedAt(9, okx.New(exchange.URL)).History("okx")
			_, err := history.Candles(t.Context(), btcPair(), time.Minute, minute(0), minute(4))
			equal(t, err != nil, true)
			equal(t, history.RetryAfter(err), c.wait)
		})
	}
}
