package audit_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/audit"
	"attest/internal/diagnose/sandbox"
	"attest/internal/money"
)

func TestAStrangerAgreesOnTheFixture(t *testing.T) {
	t.Parallel()
	head, cash, err := strangerVerifies(fixture(t))
	if must(t, err); head != fixtureHead || cash.FloatString(3) != "2196.196" {
		t.Errorf("head %s, cash %s", head, cash.FloatString(3))
	}
	if _, _, err := strangerVerifies(exportOf(rechain(edit(8, "94.9525", "95")(textsOf(fixture(t)))))); err == nil {
		t.Error("a forged price passes")
	}
}

func TestHonestTradingIsNeverAccused(t *testing.T) {
	t.Parallel()
	const seed = 1
	random := rand.New(rand.NewPCG(seed, 0))
	err := sandbox.Play(t.Context(), func(s *sandbox.Script) {
		for range 1500 {
			randomStep(s, random)
		}
		verified := s.Do("verify", "").Has("ok=true")
		export := run(t, string(s.Home), "", "export", "--format", "journal").want(0)
		for _, met := range []string{
			`"candle"`, `"levels"`, `"tripped"`, `"resumed"`, `"cancelled"`, `"reset"`, `"written_off"`, `"seq":501`,
			`"kind":"amended"`, `"trailed"`, `"drawdown_tripped"`, `"all_cash"`, `"percent"`, `"pair"`,
			`"rest_of_candle"`,
		} {
			s.Expect(strings.Contains(export, met), "the journal never came to %s", met)
		}
		head, _, err := strangerVerifies(export)
		s.Must(err)
		verified.Has("head=" + head)
		run(t, imported(t, export), "", "verify").want(0, head)
	})
	if err != nil {
		t.Fatalf("seed %d: %v", seed, err)
	}
}

func randomStep(s *sandbox.Script, random *rand.Rand) {
	price := func() money.Amount { return money.New(9000+random.Int64N(2000), -2) }
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	kind := pick("", "",
		`, "time_in_force": "gtc", "limit_price": `+price().String(), `, "stop_price": `+price().String())
	switch n := random.IntN(100); {
	case n < 28:
		size := pick(`"quantity": 1.23456`, `"notional": 333`, `"notional": "all"`)
		exits := pick("", `, "stop_loss": 92, "take_profit": 108`, `, "trail_pct": 7, "take_profit": "6%"`)
		s.Buy("SOL", size+kind+exits)
	case n < 36:
		change := pick(`"limit_price": `+price().String(), `"stop_price": `+price().String(), `"quantity": 1`)
		s.Do("amend_order", `"order_id": "`+s.Portfolio().Field("open_orders.0.order_id")+`", `+change)
	case n < 40:
		s.Do("set_exits", `"symbol": "SOL", "trail_pct": 5, "take_profit": 109`)
	case n < 60:
		s.Sell("SOL", pick(`"quantity": 0.777`, `"notional": 150`, `"quantity": "all"`, `"quantity": "30%"`)+kind)
	case n < 85:
		a, b := price(), price()
		above, below := b.Add(money.New(7, -2)), b.Sub(money.New(7, -2))
		for _, exchange := range s.Exchanges {
			exchange.AddCandles("SOL", account.Candle{
				Time: s.Now(), Open: a, High: money.Max(a, b), Low: money.Min(a, b), Close: b, Volume: money.Int(1),
			})
			bids := [][2]string{{b.String(), "0.5"}, {below.String(), "99"}}
			asks := [][2]string{{b.String(), "0.7"}, {above.String(), "99"}}
			exchange.SetBook("SOL", bids, asks)
			exchange.SetRules("SOL", account.PairRules{Lot: money.New(1, -2)})
		}
		s.Wait(time.Minute)
	case n < 92:
		s.Settings("dedupe_window_seconds: 0", "max_daily_loss: 150", "starting_balance: 900",
			pick("", "max_drawdown_pct: 8", "max_position_notional: 700", "max_order_exempts_sells: true"),
			fmt.Sprint("fee_bps: ", random.IntN(30)), "fill_model: "+pick("top", "book"))
	case n < 98:
		s.Do("resume", "")
	case n < 99:
		s.Do("write_off", `"symbol": "SOL"`)
	default:
		s.Do("reset", "")
	}
}

func TestVerifyJudgesOneMomentWhileOrdersGoOn(t *testing.T) {
	t.Parallel()
	must(t, sandbox.Play(t.Context(), func(s *sandbox.Script) {
		trade(t, s.Home, 1100)
		for _, coin := range []string{"ETH", "XRP", "ADA"} {
			s.Price(coin, "100", "100")
		}
		s.Frictionless()
		const resting = `"quantity": 1, "stop_price": 50`
		id := s.Sell("SOL", resting).Has("status=open").Field("order_id")
		head := s.Do("verify", "").Field("head")
		books, err := s.Service.Ledger(s.Context)
		must(t, err)

		pages := 0
		outcome, err := audit.Verify(s.Context, books, "default", audit.Options{Progress: func(int64, int64) {
			pages++
			s.Do("cancel_order", `"order_id": `+id).Has("status=cancelled")
			id = s.Sell("SOL", resting).Has("status=open").Field("order_id")
		}})
		s.Must(err)
		s.Expect(pages >= 2 && outcome.Problem == nil && outcome.Head == head,
			"after %d pages: %v, head %s", pages, outcome.Problem, outcome.Head)
		s.Do("verify", "").Has("ok=true")
	}))
}

func TestAnImportedStopGoesOnSettling(t *testing.T) {
	t.Parallel()
	must(t, sandbox.Play(t.Context(), func(s *sandbox.Script) {
		s.Wait(2 * time.Minute)
		run(t, string(s.Home), fixture(t), "import", "-").want(0)
		for _, exchange := range s.Exchanges {
			exchange.AddCandles("SOL", account.Candle{
				Time: s.Now(),
				Open: money.Int(100), High: money.Int(100), Low: money.Int(70), Close: money.Int(100),
				Volume: money.Int(1),
			})
		}
		s.Wait(time.Minute)
		s.Do("get_orders", "").Has("orders.0.status=filled orders.0.price=79.96 imported=true")
		s.Do("verify", "").Has("ok=true fills=7")
	}))
}
