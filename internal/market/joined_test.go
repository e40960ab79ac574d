package market_test

import (
	"fmt"
	"testing"
	"time"

	"attest/internal/market"
)

func TestLongerCandlesAreMadeFromTheLongestThatDivides(t *testing.T) {
	for name, want := range map[string]string{
		"3m": "1m0s 3333", "45m": "15m0s 3333", "2h": "1h0m0s 5000", "12h": "4h0m0s 3333", "1w": "24h0m0s 1428",
		"1h": "1h0m0s 10000", "90s": "0s 0", "10001m": "1m0s 0",
	} {
		interval, _ := market.ParseInterval(name)
		equal(t, fmt.Sprint(market.SourceInterval(interval), market.MostCandles(interval)), want)
	}
}

func TestEveryExchangeGivesMultiplesOfItsIntervals(t *testing.T) {
	const now = 700
	for name, client := range clients() {
		exchange := exchangeAt(t, now, minutes(0, now+1))
		if name != "kraken" { // which has a single page
			exchange.SetPageSize(100)
		}
		for _, interval := range []time.Duration{3 * time.Minute, 45 * time.Minute, 2 * time.Hour, 8 * time.Hour} {
			want := market.Aggregate(minutes(0, now+1), interval)
			got, through := readAll(t, feedAt(now, client(exchange.URL)), interval, minute(0), minute(now))
			sameCandles(t, got, want[:len(want)-1])
			equal(t, through, want[len(want)-1].Time)
		}
	}
}

func TestWeeksBeginOnMonday(t *testing.T) {
	const day = 24 * 60
	exchange := exchangeAt(t, 20*day, nil)
	for n := range 21 {
		exchange.AddCandles("BTC", minutes(n*day, n*day+1)...)
	}
	got, _ := readAll(t, feedAt(20*day, clients()["okx"](exchange.URL)), 7*24*time.Hour, minute(0), minute(20*day))
	equal(t, len(got), 2)
	for i, week := range got {
		equal(t, week.Time.Format("Monday 2 15:04"), fmt.Sprintf("Monday %d 00:00", 3+7*i))
		equal(t, week.Volume.String(), "7")
	}
}

func TestALongerCandleWaitsForItsLastPart(t *testing.T) {
	exchange := exchangeAt(t, 9, minutes(0, 8))
	got, through := readAll(t, feedAt(9, clients()["okx"](exchange.URL)), 3*time.Minute, minute(0), minute(9))
	sameCandles(t, got, market.Aggregate(minutes(0, 6), 3*time.Minute))
	equal(t, through, minute(6))
}
