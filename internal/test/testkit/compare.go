package testkit

import (
	"testing"
	"time"
)

// A Side is one of the two things that a benchmark compares.
type Side struct {
	Name string
	Run  func()
}

// Compare reports the mean time of each side, and the first's over the second's.
// The sides take turns, so that whatever else loads the machine slows both.
func Compare(b *testing.B, first, second Side) {
	b.Helper()
	sides := [2]Side{first, second}
	var spent [2]time.Duration
	for b.Loop() {
		for i, side := range sides {
			start := time.Now()
			side.Run()
			spent[i] += time.Since(start)
		}
	}
	b.ReportMetric(0, "ns/op")
	for i, side := range sides {
		b.ReportMetric(float64(spent[i].Microseconds())/float64(b.N), side.Name+"-µs")
	}
	b.ReportMetric(spent[0].Seconds()/spent[1].Seconds(), first.Name+"/"+second.Name)
}
