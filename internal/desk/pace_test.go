package desk_test

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/diagnose/sandbox"
	"attest/internal/money"
)

const week = 7 * 24 * time.Hour

func coin(n int) string { return fmt.Sprintf("C%dX", n) }

// A crowd is an account with one of each of many coins, bought at 100 at 12:20, on lifelike exchanges.
type crowd struct {
	*sandbox.Script
	coins int
	began time.Time
}

func playCrowd(t *testing.T, sources string, coins int, exits string, scenario func(crowd)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		play(t, func(s *sandbox.Script) {
			s.Frictionless("sources: "+sources, "starting_balance: 1e5", "max_daily_loss: 1e5")
			s.Wait(20 * time.Minute)
			for n := range coins {
				s.Price(coin(n), "100", "100")
				s.Buy(coin(n), `"quantity": 1, `+exits).Filled("")
			}
			s.Must(s.BeLifelike())
			scenario(crowd{s, coins, s.Now()})
			s.Do("verify", "").Has("ok=true")
			s.Expect(s.Exchanges["okx"].Refused() == 0, "OKX's limit was broken")
		})
	})
}

// away lets time pass in which every coin trades at 100. One trade in ten minutes keeps the test quick.
func (c crowd) away(length time.Duration) {
	var candles []account.Candle
	for at := time.Duration(0); at < length; at += 10 * time.Minute {
		candles = append(candles, flat(c.Now().Add(at), 1, 100)...)
	}
	candles = append(candles, flat(c.Now().Add(length-time.Minute), 1, 100)...)
	for _, exchange := range c.Exchanges {
		for n := range c.coins {
			exchange.AddCandles(coin(n), candles...)
		}
	}
	c.Wait(length)
}

// spike makes a coin leave 100 for a price, some time after the start, and come back.
func (c crowd) spike(n int, after time.Duration, price int64) {
	candle := flat(c.began.Add(after), 1, 100)[0]
	candle.Low, candle.High = money.Int(min(price, 100)), money.Int(max(price, 100))
	for _, exchange := range c.Exchanges {
		exchange.AddCandles(coin(n), candle)
	}
}

// callsToSettle reads the account, each time as a new process, until it has caught up.
func (c crowd) callsToSettle() (calls int) {
	for behind := true; behind && calls < 100; calls++ {
		c.Must(c.Restart())
		behind = c.Do("get_orders", `"limit": 1`).Field("settling") != "absent"
	}
	return calls
}

func (c crowd) settlesWithin(most int) {
	calls := c.callsToSettle()
	c.Expect(calls <= most, "settling took %d calls, not %d", calls, most)
}

func TestAWeekOfTwentyStopsSettlesInThreeCalls(t *testing.T) {
	for _, hit := range []int{0, 1, 20} {
		playCrowd(t, "okx", 20, `"stop_loss": 90`, func(c crowd) {
			c.away(week)
			for n := range hit {
				c.spike(n, time.Duration(20-n)*7*time.Hour+13*time.Minute, 80)
			}
			c.settlesWithin(3)
			books := c.Portfolio().Has(fmt.Sprintf("sells=%d realized_pnl=%d", hit, -10*hit))
			if hit > 0 {
				books.Has("recent_fills.0.symbol=C0XUSDT recent_fills.0.time=2026-03-08T08:33:00Z")
			}
		})
	}
}

func TestTrailingStopsFollowHoursThatAreNeverReadByTheMinute(t *testing.T) {
	playCrowd(t, "okx", 20, `"trail_pct": 50`, func(c crowd) {
		c.away(week)
		for n := range c.coins {
			for hour := range 80 {
				c.spike(n, time.Duration(2*hour+2)*time.Hour, int64(101+hour))
			}
		}
		// A high from before the buy, in the hour of the buy.
		c.spike(19, -10*time.Minute, 190)
		c.settlesWithin(3)
		c.Portfolio().Has("sells=0 open_orders.0.stop_price=90 open_orders.19.stop_price=90")
	})
}

func TestASellWaitsOnlyForItsOwnCoin(t *testing.T) {
	for source, coins := range map[string]int{"okx": 150, "kraken": 40} {
		for _, absence := range []time.Duration{5 * time.Minute, week} {
			playCrowd(t, source, coins, `"stop_loss": 90`, func(c crowd) {
				c.away(absence)
				c.Sell(coin(coins-1), `"quantity": "all"`).Filled("").Says("warnings.0", "Other coins that are behind")
			})
		}
	}
}

func TestABuyWaitsUntilTheBooksAreNearlyCurrent(t *testing.T) {
	playCrowd(t, "kraken", 20, `"stop_loss": 90`, func(c crowd) {
		c.Settings("sources: kraken", "max_daily_loss: 20")
		c.away(3 * time.Hour)
		c.spike(19, time.Hour, 80)
		// At this price the day would be lost, had the stop not sold the coin hours ago.
		c.Price(coin(19), "79", "79")
		c.Buy("BTC", `"notional": 10`).Rejected("settling").Says("reason", "Call again")
		c.Portfolio().Has("kill_switch.tripped=false")
		c.settlesWithin(8)
		c.Buy("BTC", `"notional": 10`).Filled("")
	})
}

func TestACrashOfEveryCoinInOneMinuteSettlesAtKrakensPace(t *testing.T) {
	playCrowd(t, "kraken", 15, `"stop_loss": 90`, func(c crowd) {
		c.away(2 * time.Hour)
		for n := range c.coins - 5 {
			c.spike(n, time.Hour, 80)
		}
		c.settlesWithin(5)
		c.Portfolio().Has("sells=10")
	})
}

func TestAnotherSourceHelpsWhenOneIsOutOfTurns(t *testing.T) {
	playCrowd(t, "kraken, binance", 40, `"stop_loss": 90`, func(c crowd) {
		c.away(5 * time.Minute)
		c.settlesWithin(1)
	})
}

func TestAnAccountThatIsBehindLeavesOthersTheirQuotesAndMinutes(t *testing.T) {
	for _, source := range []string{"okx", "kraken"} {
		playCrowd(t, source, 100, `"stop_loss": 90`, func(c crowd) {
			c.away(week)
			behind := c.Who.With("get_orders", nil)
			c.Do("create_account", `"name": "other"`)
			c.Who.Account = "other"
			c.Buy("SOL", `"quantity": 5, "stop_loss": 90`).Filled("")

			ctx, stop := context.WithCancel(c.Context)
			var settling sync.WaitGroup
			for range 4 {
				settling.Go(func() { keepCalling(ctx, c, behind) })
			}
			for range 4 {
				time.Sleep(time.Second)
				c.Exchanges[source].AddCandles("SOL", flat(c.Now(), 1, 100)...)
				c.Wait(time.Minute)
				c.Sell("SOL", `"quantity": 1`).Filled("")
			}
			stop()
			settling.Wait()
		})
	}
}

func keepCalling(ctx context.Context, caller api.Caller, request api.Request) {
	for ctx.Err() == nil {
		_, _ = caller.Call(ctx, request) // The last is cut short.
	}
}

func TestOneCoinThatFailsOrHangsLocksNothing(t *testing.T) {
	for _, source := range []string{"kraken", "okx", "okx, kraken, binance"} {
		for _, absence := range []time.Duration{3 * time.Hour, 11 * time.Hour} {
			for _, hangs := range []bool{false, true} {
				playCrowd(t, source, 7, `"stop_loss": 90`, func(c crowd) {
					c.away(absence)
					c.spike(3, time.Hour, 80)
					for _, exchange := range c.Exchanges {
						exchange.FailCandlesOf(coin(0), true)
						if hangs {
							exchange.HangCandlesOf(coin(0))
						}
					}
					for calls := 0; calls < 3 && c.Do("get_orders", "").Field("settling.symbols.#") != "1"; calls++ {
						c.Must(c.Restart())
					}
					c.Portfolio().Has("sells=1 settling.symbols.#=1 settling.symbols.0=C0XUSDT")
					c.Buy("BTC", `"notional": 10`).Filled("")
				})
			}
		}
	}
}

func TestMidnightMayTakeSeveralCallsToLookUp(t *testing.T) {
	playCrowd(t, "kraken", 10, `"note": "no exits"`, func(c crowd) {
		c.Frictionless("sources: kraken", "max_daily_loss: 15")
		c.away(20 * time.Hour)
		c.Price(coin(1), "82", "82")
		c.Buy("BTC", `"notional": 10`).Rejected("risk_unknown").Says("reason", "Call again")
		c.Must(c.Restart())
		c.Buy("BTC", `"notional": 10`).Rejected("kill_switch")
	})
}

func TestASellWhileCatchingUpHidesNoLossOfTheDay(t *testing.T) {
	playCrowd(t, "okx", 40, `"stop_loss": 10`, func(c crowd) {
		c.Frictionless("sources: okx", "max_daily_loss: 15")
		c.away(48 * time.Hour)
		c.Price(coin(1), "82", "82")
		c.Sell(coin(0), `"quantity": "all"`).Filled("").Says("warnings.0", "behind")
		c.settlesWithin(4)
		c.Portfolio().Has("today.start_basis=midnight today.pnl=-18 kill_switch.tripped=true")
	})
}
