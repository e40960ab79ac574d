package service_test

import (
	"encoding/csv"
	"errors"
	"io"
	"os"
	"runtime"
	"testing"

	"attest/internal/api"
	"attest/internal/diagnose/sandbox"
	"attest/internal/service"
	"attest/internal/test/testkit"
)

const minutesInAYear = 365 * 24 * 60

func BenchmarkReplayAYearAgainstBareCSV(b *testing.B) {
	path := writeYears(b, 1)
	testkit.Compare(
		b,
		testkit.Side{Name: "replay", Run: replayer(b, path)},
		testkit.Side{Name: "csv", Run: bareCSV(b, path)},
	)
	reportMemory(b)
}

func BenchmarkReplayTenYearsAgainstOne(b *testing.B) {
	testkit.Compare(
		b,
		testkit.Side{Name: "ten", Run: replayer(b, writeYears(b, 10))},
		testkit.Side{Name: "one", Run: replayer(b, writeYears(b, 1))},
	)
	reportMemory(b)
}

func writeYears(b *testing.B, years int) string {
	return writeMinutes(b, years*minutesInAYear, func(n int) int { return 5_000_000 + n*7919%20_011 })
}

// replayer returns what imports a file into a new ledger and runs a resting
// order through every candle.
func replayer(b *testing.B, path string) func() {
	return func() {
		must(b, sandbox.Play(b.Context(), func(s *sandbox.Script) {
			openReplay(s, path, service.NewReplay{})
			s.Buy("BTC", `"quantity": 0.01, "limit_price": 20000, "time_in_force": "gtc"`).Has("status=open")
			advanceClock(s, api.MaxAdvance).Has("finished=true settling=absent orders.#=0")
		}))
	}
}

func bareCSV(b *testing.B, path string) func() {
	return func() {
		file, err := os.Open(path)
		must(b, err)
		defer file.Close()
		for rows := csv.NewReader(file); err == nil; {
			_, err = rows.Read()
		}
		if !errors.Is(err, io.EOF) {
			b.Fatal(err)
		}
	}
}

// reportMemory gives all that Go has ever taken from the system in this process.
func reportMemory(b *testing.B) {
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.Sys>>20), "MiB")
}
