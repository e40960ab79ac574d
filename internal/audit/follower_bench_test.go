//go:build linux

package audit_test

import (
	"syscall"
	"testing"
	"time"

	"attest/internal/audit"
	"attest/internal/home"
	"attest/internal/ledger"
)

// BenchmarkFollower gives the processor time of a first check, of one with nothing to
// reread, and the mean of those that a page makes every 10 s for ten minutes.
func BenchmarkFollower(b *testing.B) {
	folder := home.Folder(b.TempDir())
	trade(b, folder, *benchFills)
	books, err := ledger.OpenSQLite(b.Context(), folder.Ledger(), time.Now)
	must(b, err)
	defer books.Close()
	var follower audit.Follower
	now := time.Now()
	measure := func(unit string, checks int, every time.Duration) {
		var before, after syscall.Rusage
		must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &before))
		for range checks {
			now = now.Add(every)
			outcome, _, err := follower.Verify(b.Context(), books, "default", now)
			if err != nil || outcome.Problem != nil {
				b.Fatal(err, outcome.Problem)
			}
		}
		must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &after))
		used := after.Utime.Nano() + after.Stime.Nano() - before.Utime.Nano() - before.Stime.Nano()
		b.ReportMetric(float64(used)/1e6/float64(checks), unit)
	}
	measure("first-ms", 1, 0)
	measure("balances-ms", 20, 0)
	measure("rereading-ms", 60, 10*time.Second)
}
