package model_test

import (
	"cmp"
	"flag"
	"fmt"
	"runtime/debug"
	"sync"
	"testing"
	"testing/synctest"

	"attest/internal/diagnose/sandbox"
	"attest/internal/test/testkit"
)

var (
	firstSeed   = flag.Uint64("seed", 1, "seed of the first simulation")
	seeds       = flag.Uint64("seeds", 1, "number of simulations of each market, whose seeds follow one another")
	operations  = flag.Int("operations", 0, "number of steps in each simulation, if not the usual few")
	trailLength = flag.Int("trail", 60, "number of events to show after a difference")
)

// ampleSteps in a market must come to all its outcomes, whatever the seeds. So must the usual run of CI.
const ampleSteps = 50_000

// A long run is many short ones, of which each can be repeated alone:
//
//	TMPDIR=/dev/shm go test -C internal/test/model -run Service -timeout 0 -seed 10000 -seeds 1667 -operations 2000
func TestTheServiceAgreesWithTheModel(t *testing.T) {
	t.Parallel()
	debug.SetGCPercent(1000) // Fractions make much garbage, and little is kept.
	var all total
	t.Cleanup(func() { report("all: %s", &all) })
	for _, m := range []market{spot, perps, stocks} {
		t.Run(m.name, func(t *testing.T) {
			t.Parallel()
			var sum total
			t.Cleanup(func() { sum.checkOutcomes(t, m) })
			for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
				t.Run(fmt.Sprint(seed), func(t *testing.T) {
					t.Parallel()
					synctest.Test(t, func(t *testing.T) { simulate(t, m, seed, &sum, &all) })
				})
			}
		})
	}
}

// simulate runs one seed, and adds what it did to some totals even if it fails.
func simulate(t *testing.T, m market, seed uint64, totals ...*total) {
	must(t, sandbox.Play(t.Context(), func(script *sandbox.Script) {
		s := newSimulation(t, script, m, seed)
		defer func() {
			verdict := map[bool]string{false: "agrees", true: "FAILS"}[t.Failed()]
			report("%s, seed %d: %s after %d steps and %d compared answers", m.name, seed, verdict, s.step, s.answers)
			for _, total := range totals {
				total.add(s)
			}
		}()
		s.run(cmp.Or(*operations, usualSteps(m)))
	}))
}

func usualSteps(m market) int {
	if testkit.IsThorough() {
		return m.operations
	}
	return m.operations / 4
}

// report shows how a long run is going, which a test's log would do only at its end.
func report(format string, args ...any) {
	if *seeds > 1 {
		fmt.Printf(format+"\n", args...)
	}
}

// A total adds up simulations.
type total struct {
	mu                           sync.Mutex
	runs, failed, steps, answers int
	tally                        map[string]int
}

func (sum *total) add(s *simulation) {
	sum.mu.Lock()
	defer sum.mu.Unlock()
	sum.runs, sum.steps, sum.answers = sum.runs+1, sum.steps+s.step, sum.answers+s.answers
	if s.t.Failed() {
		sum.failed++
	}
	if sum.tally == nil {
		sum.tally = map[string]int{}
	}
	for outcome, n := range s.tally {
		sum.tally[outcome] += n
	}
}

func (sum *total) String() string {
	return fmt.Sprintf("%d of %d runs failed, in %d steps with %d compared answers",
		sum.failed, sum.runs, sum.steps, sum.answers)
}

func (sum *total) checkOutcomes(t *testing.T, m market) {
	report("%s: %s", m.name, sum)
	if testing.Verbose() {
		t.Log(sum.tally)
	}
	isUsual := *firstSeed == 1 && *operations == 0 && testkit.IsThorough()
	for _, outcome := range m.outcomes {
		if sum.failed == 0 && (isUsual || sum.steps >= ampleSteps) && sum.tally[outcome] == 0 {
			t.Errorf("no run of %s came to %q", m.name, outcome)
		}
	}
}
