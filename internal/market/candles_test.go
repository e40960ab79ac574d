package market_test

import (
	"fmt"
	"net/http"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/market/binance"
	"attest/internal/market/kraken"
	"attest/internal/market/markettest"
	"attest/internal/market/okx"
	"attest/internal/market/synthetic"
	"attest/internal/money"
)

// minute counts from the time at which a synctest clock starts.
func minute(n int) time.Time { return time.Date(2000, 1, 1, 0, n, 0, 0, time.UTC) }

func at(n int) func() time.Time { return func() time.Time { return minute(n).Add(20 * time.Second) } }

// minutes returns a different candle for each minute in [from, to).
func minutes(from, to int) (candles []account.Candle) {
	for n := from; n < to; n++ {
		price := int64(100 + n)
		candles = append(candles, account.Candle{
			Time: minute(n),
			Open: money.Int(price), High: money.Int(price + 2), Low: money.Int(price - 1), Close: money.Int(price + 1),
			Volume: money.Int(1),
		})
	}
	return candles
}

func exchangeAt(t *testing.T, now int, candles []account.Candle) *markettest.Exchange {
	t.Helper()
	exchange := markettest.Start(t)
	exchange.SetClock(at(now))
	exchange.AddCandles("BTC", candles...)
	return exchange
}

func feedAt(now int, sources ...market.Source) *market.Feed {
	config := process("", sources...)
	config.Now = at(now)
	return market.NewFeed(config)
}

// readAll pages until there is nothing more, and returns how far it came.
func readAll(
	t *testing.T, feed *market.Feed, interval time.Duration, from, to time.Time,
) (all []account.Candle, through time.Time) {
	t.Helper()
	for {
		page, err := feed.Candles(t.Context(), btcPair(), interval, from, to)
		if err != nil {
			t.Fatal(err)
		}
		for _, c := range page.Candles {
			equal(t, !c.Time.Before(from) && c.Time.Before(page.Through), true)
		}
		if page.Through.Equal(from) {
			return all, from
		}
		all, from = append(all, page.Candles...), page.Through
	}
}

func sameCandles(t *testing.T, got, want []account.Candle) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got %d candles, which differ from the %d wanted", len(got), len(want))
	}
}

func TestPagingYieldsEveryCandleOnce(t *testing.T) {
	const now = 4000
	history := slices.Concat(
		minutes(0, 299), minutes(301, 600), minutes(1900, 1901), minutes(2200, 3500), minutes(3510, now+1),
	)
	finished := history[:len(history)-1]
	for _, pageSize := range []int{1000, 100, 37} {
		exchange, memory := exchangeAt(t, now, history), synthetic.New("memory", at(now))
		exchange.SetPageSize(pageSize)
		memory.SetPageSize(pageSize)
		memory.AddCandles("BTC", history...)
		sources := []market.Source{okx.New(exchange.URL), binance.New(exchange.URL), kraken.New(exchange.URL), memory}
		for _, s := range sources {
			t.Run(fmt.Sprint(s.Info().Source, pageSize), func(t *testing.T) {
				want := finished[1:]
				if s.Info().Source == "kraken" {
					want = finished[len(history)-min(pageSize, 720):]
				}
				got, through := readAll(t, feedAt(now, s), time.Minute, minute(0).Add(time.Second), minute(now+99))
				sameCandles(t, got, want)
				equal(t, through, minute(now))
			})
		}
	}
}

func TestEveryIntervalIsCutAtUTC(t *testing.T) {
	const now = 3000
	exchange, memory := exchangeAt(t, now, minutes(0, now+1)), synthetic.New("memory", at(now))
	memory.AddCandles("BTC", minutes(0, now+1)...)
	for _, name := range market.Intervals()[1:] {
		interval, _ := market.ParseInterval(name)
		want := market.Aggregate(minutes(0, now+1), interval)
		sources := []market.Source{okx.New(exchange.URL), binance.New(exchange.URL), kraken.New(exchange.URL), memory}
		for _, s := range sources {
			got, _ := readAll(t, feedAt(now, s), interval, minute(0).In(time.FixedZone("", 5*3600+1800)), minute(now))
			sameCandles(t, got, want[:len(want)-1])
		}
	}
}

func TestAPageIsOneRequestAndEndsWhereAsked(t *testing.T) {
	for _, client := range clients() {
		exchange := exchangeAt(t, 500, minutes(0, 501))
		to := minute(20).Add(time.Second)
		page, err := feedAt(500, client(exchange.URL)).Candles(t.Context(), btcPair(), time.Minute, minute(10), to)
		equal(t, err, nil)
		sameCandles(t, page.Candles, minutes(10, 21))
		equal(t, page.Through, to)
		equal(t, exchange.Requests(), 1)
	}
}

func TestAFastClockTakesNothingUnfinished(t *testing.T) {
	for _, client := range clients() {
		for _, ahead := range []int{1, 10, 600} {
			feed := feedAt(50+ahead, client(exchangeAt(t, 50, minutes(0, 51)).URL))
			got, through := readAll(t, feed, time.Minute, minute(0), minute(999))
			sameCandles(t, got, minutes(0, 50))
			equal(t, through, minute(50))
		}
	}
}

func TestLateCandlesAreAwaited(t *testing.T) {
	for _, client := range clients() {
		feed := feedAt(50, client(exchangeAt(t, 50, minutes(0, 40)).URL))
		got, through := readAll(t, feed, time.Minute, minute(0), minute(50))
		sameCandles(t, got, minutes(0, 40))
		equal(t, through, minute(48))
	}
}

func TestKrakensHorizon(t *testing.T) {
	const now = 2000
	near, far := exchangeAt(t, now, minutes(0, now+1)), exchangeAt(t, now, minutes(0, now+1))
	ask := func() (account.Page, error) {
		feed := feedAt(now, binance.New(far.URL), kraken.New(near.URL))
		pair := market.Pair{Symbol: "BTCUSDT", Venue: "kraken"}
		return feed.Candles(t.Context(), pair, time.Minute, minute(0), minute(now))
	}
	page, _ := ask()
	equal(t, near.Requests(), 1)
	sameCandles(t, page.Candles, minutes(0, 999))

	far.SetFault(markettest.Reply(http.StatusBadGateway, ""))
	page, err := ask()
	equal(t, fmt.Sprint(err),
		"binance: HTTP 502 Bad Gateway; kraken: keeps no candles from before 2000-01-01T21:21:00Z")
	equal(t, page.Through, minute(0))

	far.SetFault(nil)
	far.Delist("BTC")
	page, err = ask()
	equal(t, err, nil)
	equal(t, page.Through, minute(now-719))
	equal(t, len(page.Candles), 0)
}

func TestAnOutageIsNeverAGap(t *testing.T) {
	a, b := synthetic.New("a", at(99)), synthetic.New("b", at(99))
	a.AddCandles("BTC", minutes(0, 99)...)
	a.SetPageSize(10)
	a.FailCandlesAfter(1)
	b.Set("BTC", "1", "1")
	feed := feedAt(99, a, b)
	page, _ := feed.Candles(t.Context(), btcPair(), time.Minute, minute(0), minute(99))
	page, err := feed.Candles(t.Context(), btcPair(), time.Minute, page.Through, minute(99))
	equal(t, fmt.Sprint(err), "a: down; b: has no candles for that time")
	equal(t, page.Through, minute(10))
	equal(t, a.CandleRequests(), 2)

	a.FailCandlesAfter(-1)
	got, _ := readAll(t, feed, time.Minute, minute(10), minute(99))
	sameCandles(t, got, minutes(10, 99))
}

func TestBrokenPagesAreRefused(t *testing.T) {
	for reason, spoil := range map[string]func(c *account.Candle){
		"not a price":              func(c *account.Candle) { c.Low = money.Zero },
		"outside its low and high": func(c *account.Candle) { c.High = c.Low },
		"not a quantity":           func(c *account.Candle) { c.Volume = money.Int(-1) },
	} {
		candles := minutes(0, 10)
		spoil(&candles[4])
		for _, client := range clients() {
			feed := feedAt(9, client(exchangeAt(t, 9, candles).URL))
			_, err := feed.Candles(t.Context(), btcPair(), time.Minute, minute(0), minute(9))
			contains(t, fmt.Sprint(err), reason)
		}
	}
	for body, reason := range map[string]string{
		`[[946684860000,"1","1","1","1","1"],[946684860000,"1","1","1","1","1"]]`: "out of step",
		`[[946684860001,"1","1","1","1","1"]]`:                                    "out of step",
		`[[946684860000,"1"]]`:                                                    "is not a number",
		`[[60000,"1","1","1","1","1"]]`:                                           "another time",
		`null`:                                                                    "not the exchange's JSON",
	} {
		feed := feedAt(9, answering(t, "binance", http.StatusOK, body))
		_, err := feed.Candles(t.Context(), btcPair(), time.Minute, minute(0), minute(9))
		contains(t, fmt.Sprint(err), reason)
	}
}

func TestCandlesOfAnotherCoinOrOfNone(t *testing.T) {
	exchange := markettest.Start(t)
	feed := feedAt(9, okx.New(exchange.URL), kraken.New(exchange.URL), binance.New(exchange.URL))
	want := market.Pair{Symbol: "ZEDUSDT", Venue: "elsewhere", LastPrice: money.Int(1)}
	_, err := feed.Candles(t.Context(), want, time.Minute, minute(0), minute(9))
	equal(t, market.KindOf(err), market.NoSuchPair)

	exchange.AddCandles("ZED", minutes(0, 10)...)
	_, err = feed.Candles(t.Context(), want, time.Minute, minute(0), minute(9))
	contains(t, fmt.Sprint(err), "binance: its price of 100.00 is not between half and twice")
}

func TestCandleRequestsTurnToAnotherSourceOnlyWhenOutOfTurns(t *testing.T) {
	for interval, want := range map[time.Duration]int{50 * time.Millisecond: 0, time.Second: 7} {
		synctest.Test(t, func(t *testing.T) {
			a, b := source("a"), source("b")
			a.pace = market.Pace{Interval: interval, Burst: 1}
			feed := market.NewFeed(process("", a, b))
			var coins sync.WaitGroup
			for range 8 {
				coins.Go(func() { _, _ = feed.Candles(t.Context(), btcPair(), time.Minute, minute(-9), minute(0)) })
			}
			coins.Wait()
			equal(t, b.CandleRequests(), want)
		})
	}
}

func TestAQuoteWaitsForOneCandleRequestAtMost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := source("a")
		a.pace = market.Pace{Interval: time.Second, Burst: 1}
		feed := market.NewFeed(process("", a))
		var coins sync.WaitGroup
		for range 8 {
			coins.Go(func() { _, _ = feed.Candles(t.Context(), btcPair(), time.Minute, minute(-9), minute(0)) })
		}
		time.Sleep(2500 * time.Millisecond)
		equal(t, took(func() { equal(t, len(feed.Quotes(t.Context(), []market.Pair{btcPair()}).Quotes), 1) }),
			500*time.Millisecond)
		coins.Wait()
	})
}
