//go:build linux

package report_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"syscall"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/diagnose/sandbox"
	"attest/internal/ledger"
	"attest/internal/report"
)

// BenchmarkReport spreads the fills over 30 days of a live account.
func BenchmarkReport(b *testing.B) {
	for _, fills := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint(fills, "_fills"), func(b *testing.B) {
			play(b, func(s *sandbox.Script) {
				fillJournal(b, s, fills)
				measure(b, s).Has(fmt.Sprint("trades=", fills))
			})
		})
	}
}

// BenchmarkReplayYear values a position at every minute of a year.
func BenchmarkReplayYear(b *testing.B) {
	play(b, func(s *sandbox.Script) {
		closes := slices.Repeat([]int{50_000, 50_100, 49_900}, 365*24*20)
		openReplay(s, recording(b, "year", "BTC", s.Now(), time.Minute, closes...))
		s.Buy("BTC", `"notional": 500`).Filled("")
		s.Do("advance", `"seconds": 40000000`)
		measure(b, s).Has("interval=1m")
	})
}

// BenchmarkLuck tests a year of hours of an agent that is always right, which takes the most draws.
func BenchmarkLuck(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 1))
	exposure, returns := make([]float64, 365*24), make([]float64, 365*24)
	for i := range returns {
		if returns[i] = random.NormFloat64() / 100; returns[i] > 0 {
			exposure[i] = 1
		}
	}
	for b.Loop() {
		report.Weigh(exposure, returns, 4000, 0)
	}
}

// measure runs the report. Processor time is what a busy machine changes least.
// The peak memory is the whole process's, so it includes making the history.
func measure(b *testing.B, s *sandbox.Script) (report sandbox.Answer) {
	var before, after syscall.Rusage
	must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &before))
	for b.Loop() {
		report = s.Do("report", "")
	}
	must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &after))
	used := time.Duration(after.Utime.Nano() + after.Stime.Nano() - before.Utime.Nano() - before.Stime.Nano())
	b.ReportMetric(used.Seconds()/float64(b.N), "cpu-s/op")
	b.ReportMetric(float64(after.Maxrss)/1024, "peak-MiB")
	b.ReportMetric(float64(len(report.JSON))/1024, "payload-KiB")
	return report
}

// fillJournal repeats a real round trip, an hour's worth to a transaction.
func fillJournal(b *testing.B, s *sandbox.Script, fills int) {
	const hours = 30 * 24
	holdingHalf(s)
	s.Sell("BTC", `"quantity": "all"`).Filled("cash=10000")
	books, err := s.Service.Ledger(s.Context)
	must(b, err)
	var trip []account.Filled
	must(b, books.View(s.Context, "default", func(tx *ledger.Tx) error {
		for _, seq := range tx.State.RecentFills {
			entry, err := tx.Entry(seq)
			must(b, err)
			trip = append(trip, entry.Event.(account.Filled))
		}
		return nil
	}))
	for hour, n := 1, len(trip); hour <= hours; hour++ {
		moves(s, 50_000+int64(hour%100))
		must(b, books.Update(s.Context, "default", func(tx *ledger.Tx) (err error) {
			for ; n < fills*hour/hours && err == nil; n++ {
				fill := trip[n%2]
				fill.Order.ID, fill.Time = tx.State.LastOrderID+1, tx.Now
				_, err = tx.Append(fill)
			}
			return err
		}))
	}
}
