package report_test

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/ledger"
	"attest/internal/sandbox"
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
		openReplay(s, recording(b, "year", "BTC", s.Now(), time.Minute, slices.Repeat([]int{50_000, 50_100, 49_900}, 365*24*20)...))
		s.Buy("BTC", `"notional": 500`).Filled("")
		s.Do("advance", `"seconds": 40000000`)
		measure(b, s).Has("interval=1m")
	})
}

// measure runs the report, and notes the most that the heap held meanwhile.
func measure(b *testing.B, s *sandbox.Script) (report sandbox.Answer) {
	var (
		peak    uint64
		sampled time.Time
	)
	s.Who.Progress = func(int64, int64) {
		if time.Since(sampled) > 10*time.Millisecond {
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			peak, sampled = max(peak, memory.HeapInuse), time.Now()
		}
	}
	runtime.GC()
	for b.Loop() {
		report = s.Do("report", "")
	}
	b.ReportMetric(float64(peak)/(1<<20), "peak-heap-MiB")
	b.ReportMetric(float64(len(report.JSON))/(1<<10), "payload-KiB")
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
