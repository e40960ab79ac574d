package market_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/market/hyperliquid"
	"attest/internal/market/markettest"
	"attest/internal/market/okx"
	"attest/internal/money"
)

// venues are the real clients of OKX's swaps and Hyperliquid, each at a stand-in of its own, on a clock that is set.
type venues struct {
	t                *testing.T
	okx, hyperliquid *markettest.Exchange
	// front is what the client of OKX talks to. It passes requests on, but for those that are made to fail.
	front  *markettest.Exchange
	config market.Config
	*market.Feed
	millis atomic.Int64
}

// today reads a time on 10 March 2026, such as "08:00" or "08:00:30".
func today(clock string) time.Time {
	t, err := time.Parse(time.DateTime, "2026-03-10 "+(clock + ":00")[:8])
	if err != nil {
		panic(err)
	}
	return t
}

func newVenues(t *testing.T, clock string) *venues {
	t.Helper()
	v := &venues{t: t, okx: markettest.Start(t), hyperliquid: markettest.Start(t), front: markettest.Start(t)}
	v.setClock(today(clock))
	v.okx.SetClock(v.now)
	v.hyperliquid.SetClock(v.now)
	v.failOKX("", nil)
	v.list("BTC", markettest.Perp{Bid: "49990", Ask: "50000", Mark: "49995"})
	v.config = process(t.TempDir())
	v.config.Now = v.now
	v.config.PerpSources = []market.PerpSource{okx.NewSwaps(v.front.URL), hyperliquid.New(v.hyperliquid.URL)}
	v.Feed = market.NewFeed(v.config)
	return v
}

func (v *venues) now() time.Time { return time.UnixMilli(v.millis.Load()).UTC() }

func (v *venues) setClock(now time.Time) { v.millis.Store(now.UnixMilli()) }

func (v *venues) startCaching() { v.Feed = market.NewFeed(caching(v.config)) }

func (v *venues) list(coin string, perp markettest.Perp) {
	v.okx.SetPerp(coin, perp)
	v.hyperliquid.SetPerp(coin, perp)
}

func (v *venues) changeBTC(edit func(*markettest.Perp)) {
	v.okx.ChangePerp("BTC", edit)
	v.hyperliquid.ChangePerp("BTC", edit)
}

// failOKX has a fault answer the requests whose path ends in some way.
func (v *venues) failOKX(ending string, fault http.HandlerFunc) {
	v.front.SetFault(func(w http.ResponseWriter, r *http.Request) {
		if fault != nil && strings.HasSuffix(r.URL.Path, ending) {
			fault(w, r)
		} else {
			v.okx.ServeHTTP(w, r)
		}
	})
}

func (v *venues) requests() int { return v.front.Requests() + v.hyperliquid.Requests() }

func perp(coin, venue string) market.Pair {
	return market.Pair{Symbol: account.Perps.Symbol(coin), Venue: venue}
}

func toFill(pair market.Pair) market.Pair {
	pair.ToFill = true
	return pair
}

// quote is "okx 49990 50000 49995", or the reason why there is none.
func (v *venues) quote(pair market.Pair) string {
	prices := v.Quotes(v.t.Context(), []market.Pair{pair})
	if q, quoted := prices.Quotes[pair.Symbol]; quoted {
		return fmt.Sprint(q.Source, " ", q.Bid, q.Ask, q.Mark)
	}
	return prices.Missing[pair.Symbol]
}

func (v *venues) quoteOf(pair market.Pair) account.Quote {
	return v.Quotes(v.t.Context(), []market.Pair{pair}).Quotes[pair.Symbol]
}

func (v *venues) settle(venue string, interval time.Duration, from, to time.Time) (account.Page, error) {
	pair := perp("BTC", venue)
	pair.ToSettle = true
	return v.Candles(v.t.Context(), pair, interval, from, to)
}

// settled describes the page up to now as "3 to 08:01, 08:00 0.001 at 102", or is the error.
func (v *venues) settled(venue string, interval time.Duration, from time.Time) string {
	page, err := v.settle(venue, interval, from, v.now())
	if err != nil {
		return err.Error()
	}
	text := fmt.Sprint(len(page.Candles), " to ", page.Through.Format("15:04"))
	for _, f := range page.Funding {
		text += fmt.Sprintf(", %s %s at %s", f.Time.Format("15:04"), f.Rate, f.Mark)
	}
	return text
}

// rising makes flat minutes from one time up to another, each dearer by 1 than the last.
func rising(from, to time.Time, price int64) (minutes []account.Candle) {
	for opens := from; opens.Before(to); opens, price = opens.Add(time.Minute), price+1 {
		p := money.Int(price)
		minutes = append(minutes, account.Candle{Time: opens, Open: p, High: p, Low: p, Close: p, Volume: money.Int(2)})
	}
	return minutes
}

func rate(at time.Time, rate string) account.FundingRate {
	return account.FundingRate{Time: at, Rate: money.MustParse(rate)}
}

func every(interval time.Duration, from, through time.Time) (rates []account.FundingRate) {
	for t := from; !t.After(through); t = t.Add(interval) {
		rates = append(rates, rate(t, "0.001"))
	}
	return rates
}
