package desk_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/diagnose/sandbox"
	"attest/internal/ledger"
	"attest/internal/money"
)

// absence is how long the agent is away, which takes it across midnight.
const absence = 240 * time.Minute

// waysToSettle each let the absence pass. The last read is the test's.
var waysToSettle = map[string]func(*sandbox.Script, *rand.Rand){
	"in steps": func(s *sandbox.Script, random *rand.Rand) {
		for end := s.Now().Add(absence); s.Now().Before(end); s.Portfolio() {
			s.Wait(min(end.Sub(s.Now()), time.Duration(1+random.IntN(900))*time.Second))
		}
	},
	"in two services at once": func(s *sandbox.Script, random *rand.Rand) {
		s.Wait(absence)
		s.Exchanges["okx"].SetPageSize(1 + random.IntN(20))
		var both sync.WaitGroup
		var faults [2]error
		for i := range faults {
			service := s.NewService()
			defer func() { s.Must(service.Close()) }()
			both.Go(func() { _, faults[i] = service.Call(s.Context, s.Who.With("get_pnl", nil)) })
		}
		both.Wait()
		s.Expect(faults == [2]error{}, "the services failed: %v", faults)
	},
	"with a failure after every few pages": func(s *sandbox.Script, random *rand.Rand) {
		s.Wait(absence)
		s.Exchanges["okx"].SetPageSize(1 + random.IntN(20))
		for behind := true; behind; s.Must(s.Restart()) {
			s.Exchanges["okx"].FailCandlesAfter(random.IntN(10))
			behind = s.Portfolio().Field("settling") != "absent"
		}
		s.Exchanges["okx"].FailCandlesAfter(-1)
	},
}

func TestEveryWayToSettleGivesTheSameBooks(t *testing.T) {
	var all strings.Builder
	for seed := range uint64(5) {
		want := settled(t, seed, func(s *sandbox.Script, _ *rand.Rand) { s.Wait(absence) })
		all.WriteString(want)
		for name, way := range waysToSettle {
			if got := settled(t, seed, way); got != want {
				t.Fatalf("seed %d, %s:\n%s\nbut in one go:\n%s", seed, name, got, want)
			}
		}
	}
	for _, event := range []string{
		`"candle":`, "the other exit", "the kill switch tripped", `day_started {"date":"2026-03-03"`,
		`"basis":"midnight"`, "trailed", "peaked", "drawdown_tripped",
	} {
		if !strings.Contains(all.String(), event) {
			t.Errorf("no seed came to %s", event)
		}
	}
}

// settled leaves random orders in a random market, and returns the events that come of it.
func settled(t *testing.T, seed uint64, way func(*sandbox.Script, *rand.Rand)) (events string) {
	t.Helper()
	random := rand.New(rand.NewPCG(seed, 0))
	play(t, func(s *sandbox.Script) {
		s.Settings("sources: okx", "dedupe_window_seconds: 0", "max_daily_loss: 60", "max_drawdown_pct: 1")
		s.Wait(10*time.Hour + 17*time.Second)
		coins := []string{"BTC", "ETH", "SOL", "XRP"}
		for _, coin := range coins {
			s.Price(coin, "100", "100")
			s.Buy(coin, `"quantity": 4`).Filled("")
			s.Exchanges["okx"].AddCandles(coin, wander(random, s.Now())...)
		}
		for range 14 {
			// The last coin is only held, so its opens have to be looked up.
			leaveOrder(s, random, coins[random.IntN(len(coins)-1)])
		}
		// With stale quotes, only candles can fill.
		s.Exchanges["okx"].SetAge(time.Hour)
		way(s, random)
		s.Portfolio().Has("settling=absent")
		s.Do("verify", "").Has("ok=true")
		events = journal(s)
	})
	return events
}

func leaveOrder(s *sandbox.Script, random *rand.Rand, coin string) {
	below, above := 99-random.IntN(20), 101+random.IntN(20)
	const exits = `"quantity": 3, "stop_loss": %d, "take_profit": %d`
	s.Do("paper_order", fmt.Sprintf(`"symbol": %q, `, coin)+[]string{
		fmt.Sprintf(`"side": "buy", "limit_price": %d, "time_in_force": "gtc", `+exits, below, below-5, below+3),
		fmt.Sprintf(`"side": "buy", "stop_price": %d, `+exits, above, above-8, above+2),
		fmt.Sprintf(`"side": "sell", "limit_price": %d, "time_in_force": "gtc", "quantity": 3`, above),
		fmt.Sprintf(`"side": "sell", "stop_price": %d, "quantity": "all"`, below),
		fmt.Sprintf(`"side": "buy", "stop_price": %d, "quantity": 2, "trail_pct": %d`, above, 1+random.IntN(9)),
	}[random.IntN(5)]).Has("status=open")
}

// wander makes candles that start at 100, with jumps, idle minutes and gaps.
func wander(random *rand.Rand, from time.Time) (candles []account.Candle) {
	cents := int64(10_000)
	for minute := time.Duration(0); minute < absence; minute += time.Minute {
		opens := cents + random.Int64N(201) - 100
		cents = opens + random.Int64N(301) - 150
		if random.IntN(20) > 0 || minute > absence-5*time.Minute {
			candles = append(candles, account.Candle{
				Time: from.Add(minute).Truncate(time.Minute),
				Open: money.New(opens, -2), Close: money.New(cents, -2),
				Volume: money.Int(random.Int64N(10)),
				High:   money.New(max(opens, cents)+random.Int64N(200), -2),
				Low:    money.New(min(opens, cents)-random.Int64N(200), -2),
			})
		}
	}
	return candles
}

// journal writes the account's events, without when each was recorded.
func journal(s *sandbox.Script) string {
	var text strings.Builder
	books, err := s.Service.Ledger(s.Context)
	s.Must(err)
	s.Must(books.View(s.Context, "default", func(tx *ledger.Tx) error {
		for seq := range tx.State.Seq {
			entry, err := tx.Entry(seq + 1)
			if err != nil {
				return err
			}
			text.WriteString(entry.Event.Kind() + " ")
			s.Must(json.NewEncoder(&text).Encode(entry.Event))
		}
		return nil
	}))
	return text.String()
}
