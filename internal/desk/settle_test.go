package desk_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/diagnose/sandbox"
	"attest/internal/market/markettest"
	"attest/internal/money"
	"attest/internal/service"
)

// flat makes so many candles from a time on, all at one price.
func flat(from time.Time, minutes int, price int64) (candles []account.Candle) {
	p := money.Int(price)
	for i := range time.Duration(minutes) {
		candles = append(candles, account.Candle{
			Time: from.Add(i * time.Minute), Open: p, High: p, Low: p, Close: p, Volume: money.Int(1),
		})
	}
	return candles
}

// trade lets minutes pass in which a coin trades at one price.
func trade(s *sandbox.Script, coin string, minutes int, price int64) {
	s.Exchanges["okx"].AddCandles(coin, flat(s.Now(), minutes, price)...)
	s.Wait(time.Duration(minutes) * time.Minute)
}

const restingBuy = `"quantity": 1, "limit_price": 90, "time_in_force": "gtc"`

func TestWithNoRestingOrderNoCandleIsAskedFor(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		s.Buy("SOL", `"quantity": 2`).Filled("")
		s.Buy("SOL", restingBuy).Has("order_id=2")
		s.Do("cancel_order", `"order_id": 2`).Has("status=cancelled")
		s.Wait(11 * time.Hour)
		s.Portfolio().Has("trades=1")
		s.Do("get_orders", "").Has("orders.#=2")
		s.Do("get_quote", `"symbol": "SOL"`).Has("bid=100")
		s.Sell("SOL", `"quantity": 1`).Filled("")
		s.Expect(s.Exchanges["okx"].CandleRequests() == 0, "candles were asked for")
	})
}

func TestALongOutageHoldsUpBuysAndAllButTheOwnersCancel(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		s.Buy("SOL", restingBuy).Has("order_id=1")
		s.Buy("SOL", `"quantity": 2, "limit_price": 90, "time_in_force": "gtc"`).Has("order_id=2")
		trade(s, "SOL", 11, 80)
		s.Exchanges["okx"].FailCandlesAfter(0)
		s.Portfolio().Has("trades=0 settling.through=2026-03-02T12:00:00Z").Says("warnings.0", "settled only up to")
		s.Buy("BTC", `"notional": 10`).Rejected("settling").Says("reason", "okx: down")
		s.Do("cancel_order", `"order_id": 1`).Rejected("settling")
		s.Do("force_cancel", `"order_id": 2`).Has("status=cancelled")

		s.Exchanges["okx"].FailCandlesAfter(-1)
		s.Do("cancel_order", `"order_id": 1`).Rejected("order_not_open").
			Has("original.time=2026-03-02T12:00:00Z original.priced_from=candle")
		s.Portfolio().Has("cash=9910 settling=absent")
	})
}

func TestAGapIsReportedOnceWhenItIsPassed(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		s.Buy("BTC", restingBuy).Has("status=open")
		s.Buy("SOL", restingBuy).Has("status=open")
		s.Exchanges["okx"].AddCandles("SOL", flat(s.Now(), 30, 100)...)
		trade(s, "BTC", 5, 50_000)
		s.Wait(20 * time.Minute)
		trade(s, "BTC", 5, 50_000)

		// The first page of BTC spans its gap. That of SOL ends before the present.
		s.Exchanges["okx"].SetPageSize(10)
		s.Exchanges["okx"].FailCandlesAfter(2)
		s.Portfolio().Has("settling.through=2026-03-02T12:10:00Z").
			Says("warnings.1", "no candle for 20 of the minutes just settled for BTC")
		s.Exchanges["okx"].FailCandlesAfter(-1)
		s.Portfolio().Has("warnings.#=0")
	})
}

func TestACandleThatIsPublishedLateStillFills(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		s.Buy("SOL", restingBuy).Has("status=open")
		late := flat(s.Now(), 1, 80)
		s.Wait(90 * time.Second)
		s.Portfolio().Has("trades=0 warnings.#=0")
		s.Exchanges["okx"].AddCandles("SOL", late...)
		s.Portfolio().Has("trades=1")
	})
}

func TestADelistedHoldingIsLookedUpOnceAndHoldsUpOnlyBuys(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		s.Buy("BTC", `"notional": 100`).Filled("")
		s.Buy("SOL", `"quantity": 1, "stop_loss": 70`).Filled("")
		s.Buy("SOL", restingBuy).Has("order_id=4")
		s.Delist("BTC")
		trade(s, "SOL", 500, 80)
		trade(s, "SOL", 1, 60)
		s.Portfolio().Has("settling=absent sells=1 recent_fills.0.price=60 open_orders.#=1 open_orders.0.order_id=4")
		requests := s.Exchanges["okx"].CandleRequests()
		s.Expect(requests == 3, "there were %d requests, not SOL's hours and minutes and BTC's open", requests)
	})
}

// rationed serves an exchange until the ration of requests is used up.
func rationed(t *testing.T, exchange *markettest.Exchange, ration *atomic.Int64) string {
	target, err := url.Parse(exchange.URL)
	if err != nil {
		t.Fatal(err)
	}
	proxy := httputil.NewSingleHostReverseProxy(target)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if ration.Add(-1) < 0 {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestFiveCoinsCatchUpOnThirtyDays(t *testing.T) {
	const month = 30 * 24 * time.Hour
	for source, requestsPerCall := range map[string]int64{"okx": 25, "binance": 12} {
		play(t, func(s *sandbox.Script) {
			var ration atomic.Int64
			exchange, world := markettest.Start(t), service.RealWorld(s.Home)
			exchange.SetClock(s.Now)
			exchange.SetPageSize(100)
			s.Frictionless("sources: "+source, source+"_url: "+rationed(t, exchange, &ration))
			world.Now = s.Now
			s.Service = service.New(s.Home, world)

			coins, start := strings.Fields("BTC ETH SOL XRP DOGE"), s.Now()
			for i, coin := range coins {
				ration.Store(requestsPerCall)
				exchange.Set(coin, "100", "100")
				s.Buy(coin, restingBuy).Has("status=open")
				// Few candles keep the test quick. Each coin dips a day before the one before it.
				var candles []account.Candle
				for at := time.Duration(0); at < month; at += time.Hour {
					price := int64(100)
					if at == month-time.Duration(i+1)*24*time.Hour {
						price = 80
					}
					candles = append(candles, flat(start.Add(at), 1, price)...)
				}
				exchange.AddCandles(coin, candles...)
			}
			s.Wait(month)

			calls := 0
			for reached := start.Format(time.RFC3339); reached != "absent"; calls++ {
				ration.Store(requestsPerCall)
				through := s.Portfolio().Field("settling.through")
				if through != "absent" && through < reached || calls > 50 {
					t.Fatalf("%s: call %d got no further than %s", source, calls, through)
				}
				reached = through
			}
			s.Expect(calls > 1, "%s needed only one call", source)
			ration.Store(requestsPerCall)
			s.Portfolio().Has("cash=9550 open_orders.#=0 " +
				"recent_fills.0.symbol=BTCUSDT recent_fills.0.time=2026-03-31T12:00:00Z " +
				"recent_fills.4.symbol=DOGEUSDT recent_fills.4.time=2026-03-27T12:00:00Z")
		})
	}
}
