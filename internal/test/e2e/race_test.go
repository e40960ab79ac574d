package e2e

import (
	"cmp"
	"encoding/json"
	"maps"
	"sync"
	"testing"

	"attest/internal/api"
	"attest/internal/test/testkit"
)

const racers = 8

// race has every racer make some attempts at once, and expects a count of each outcome.
func race(t *testing.T, attempts int, attempt func(racer int) (answer, error), want map[string]int) {
	t.Helper()
	var (
		running sync.WaitGroup
		mu      sync.Mutex
		got     = map[string]int{}
	)
	for racer := range racers {
		running.Go(func() {
			for range attempts {
				a, err := attempt(racer)
				outcome := cmp.Or(a.Code, a.Reason, a.Status)
				if err != nil {
					outcome = err.Error()
				} else if a.Replayed {
					outcome = "replayed"
				}
				mu.Lock()
				got[outcome]++
				mu.Unlock()
			}
		})
	}
	running.Wait()
	if !maps.Equal(got, want) {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func TestRacingProcessesNeverOverspendOrOversell(t *testing.T) {
	t.Parallel()
	// One SOL costs 100.1 with its fee, so the balance is enough for 99.
	home := testkit.NewUnpacedHome(t, "slippage_bps: 0", "dedupe_window_seconds: 0")
	var hosts [racers]*host
	for i := range hosts {
		hosts[i] = launch(t, home)
		must(t, hosts[i].connect(""))
	}
	for _, phase := range []struct{ side, refusal, cash, held string }{
		{"buy", "insufficient_cash", "90.1", "99"},
		{"sell", "insufficient_position", "9980.2", "0"},
	} {
		race(t, 20, func(racer int) (answer, error) {
			return hosts[racer].order(api.Args{"symbol": "SOL", "side": phase.side, "quantity": 1})
		}, map[string]int{"filled": 99, phase.refusal: racers*20 - 99})
		s := audit(t, home, nil)
		if s.Cash.String() != phase.cash || s.Positions["SOLUSDT"].Quantity.String() != phase.held {
			t.Fatalf("after the %ss: cash %s, positions %v", phase.side, s.Cash, s.Positions)
		}
	}
}

func TestOneOrderSentByEveryProcessFillsOnce(t *testing.T) {
	t.Parallel()
	for outcome, flags := range map[string][]string{"replayed": {"--id", "once"}, "possible_duplicate": nil} {
		home := testkit.NewUnpacedHome(t, "dedupe_window_seconds: 3600")
		race(t, 1, func(int) (a answer, err error) {
			exit := home.Run(append([]string{"buy", "SOL", "1", "--json"}, flags...)...)
			if exit.Stderr != "" {
				return answer{Reason: exit.Stderr}, nil
			}
			err = json.Unmarshal([]byte(exit.Stdout), &a)
			return a, err
		}, map[string]int{"filled": 1, outcome: racers - 1})
		if buys := audit(t, home, nil).Buys; buys != 1 {
			t.Errorf("%d buys", buys)
		}
	}
}

func TestProcessesThatCreateALedgerTogetherAllOpenIt(t *testing.T) {
	t.Parallel()
	rounds := 10
	if testkit.IsThorough() {
		rounds = 50
	}
	for range rounds {
		home := testkit.NewUnpacedHome(t)
		var running sync.WaitGroup
		for range racers {
			running.Go(func() { expectExit(t, home.Run("accounts"), 0, "") })
		}
		running.Wait()
	}
}
