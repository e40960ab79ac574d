//go:build linux

package report_test

import (
	"math/rand/v2"
	"syscall"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/diagnose/sandbox"
	"attest/internal/money"
)

// BenchmarkRefreshReplayYear goes on a minute at a time, near the end of a year with a trade on each day.
func BenchmarkRefreshReplayYear(b *testing.B) {
	play(b, func(s *sandbox.Script) {
		random, closes := rand.New(rand.NewPCG(1, 1)), []int{50_000}
		for len(closes) < 365*24*60 {
			closes = append(closes, closes[len(closes)-1]+random.IntN(41)-20)
		}
		s.Frictionless("max_daily_loss: 1e9")
		openReplay(s, recording(b, "year", "BTC", s.Now(), time.Minute, closes...))
		for day := range 360 {
			if day%2 == 0 {
				s.Buy("BTC", `"notional": 5000`).Filled("")
			} else {
				s.Sell("BTC", `"notional": 4000`).Filled("")
				s.Sell("BTC", `"quantity": "all"`).Filled("")
			}
			s.Do("advance", `"seconds": 86400`)
		}
		s.Buy("BTC", `"notional": 5000`).Filled("")
		compareRefresh(b, s, "report", "", func() { s.Do("advance", `"seconds": 60`) })
	})
}

// BenchmarkRefreshFills adds a fill every 10 s to 100,000 in 30 days.
func BenchmarkRefreshFills(b *testing.B) {
	play(b, func(s *sandbox.Script) {
		p := money.Int(50_000)
		for minute := -8 * 24 * 60; minute < 31*24*60; minute++ {
			opens := s.Now().Add(time.Duration(minute) * time.Minute)
			s.Exchanges["okx"].AddCandles("BTC", account.Candle{Time: opens, Open: p, High: p, Low: p, Close: p})
		}
		fillJournal(b, s, 100_000)
		trade := func() {
			s.Wait(10 * time.Second)
			s.Buy("BTC", `"notional": 10`).Filled("")
		}
		compareRefresh(b, s, "report", "", trade)
		week := s.Now().AddDate(0, 0, -7)
		compareRefresh(b, s, "week", since(week), trade)
		b.ReportMetric(processorMs(b, func() { s.Do("report", since(week.Add(time.Hour))) }), "week-moved-ms")
	})
}

// compareRefresh reports the processor time of a first call, and the mean of the next ones with a step before each.
func compareRefresh(b *testing.B, s *sandbox.Script, name, arguments string, step func()) {
	const refreshes = 60
	must(b, s.Restart())
	ask := func() { s.Do("report", arguments).Has("code=absent") }
	b.ReportMetric(processorMs(b, ask), name+"-first-ms")
	var total float64
	for range refreshes {
		step()
		total += processorMs(b, ask)
	}
	b.ReportMetric(total/refreshes, name+"-refresh-ms")
}

func processorMs(b *testing.B, work func()) float64 {
	var before, after syscall.Rusage
	must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &before))
	work()
	must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &after))
	return float64(after.Utime.Nano()+after.Stime.Nano()-before.Utime.Nano()-before.Stime.Nano()) / 1e6
}
