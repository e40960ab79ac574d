package cli

import "runtime"

// collectLessOften is for work that reads a whole journal. That makes much garbage and keeps
// little, so the collector would run all the time. A block that is never touched takes no memory,
// but lets the heap grow by as much again between two collections.
func collectLessOften() (restore func()) {
	block := make([]byte, 16<<20)
	return func() { runtime.KeepAlive(block) }
}
