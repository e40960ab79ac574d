package contract

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/diagnose/sandbox"
	"attest/internal/money"
)

// The heads are those that the first release, commit 195cbc1, comes to. An account that uses
// nothing newer must go on writing the same bytes, so that a receipt means one thing for ever.
// No run has a minute whose fills the path through a candle puts in another order than that release did.
func TestAScriptedRunHasTheHashesOfTheFirstRelease(t *testing.T) {
	var written strings.Builder
	for seed, want := range []string{
		"c0e2df6f6f4e6ec51d28dbff4476f0d1ac447eeaaa57a3a13339219d00ede251",
		"f1936657ea4c1cecdc3db0feeb7668a55b08504af38de700ba202da72d226dba",
		"3de8202a0058140d53a2ec83e11a711e980bd6a629f1794a7e4950b0d7ec165f",
	} {
		must(t, sandbox.Play(t.Context(), func(s *sandbox.Script) {
			run := scriptedRun{Script: s, random: rand.New(rand.NewPCG(uint64(seed+1), 0))}
			run.play([]string{"top", "book"}[seed%2])
			verified := s.Do("verify", "").Has("ok=true")
			if head := verified.Field("head"); head != want {
				t.Errorf("seed %d comes to the head %s after %s entries", seed, head, verified.Field("entries"))
			}
			written.Write(s.Do("read_journal", "").JSON)
		}))
	}
	const parts = "opened reset written_off filled day_started tripped resumed placed cancelled candle book"
	for part := range strings.FieldsSeq(parts) {
		if !strings.Contains(written.String(), `\"`+part+`\"`) {
			t.Errorf("no run wrote %s", part)
		}
	}
}

// A scriptedRun is an agent and an owner who act by chance in a market that wanders.
type scriptedRun struct {
	*sandbox.Script
	random *rand.Rand
	// cents holds the price of each of scriptedCoins.
	cents [3]int64
}

var scriptedCoins = [3]string{"BTC", "ETH", "SOL"}

func (r *scriptedRun) play(fillModel string) {
	r.Settings("sources: okx", "max_daily_loss: 60", "day_start: first_order", "fill_model: "+fillModel)
	r.cents = [3]int64{10_000, 10_000, 10_000}
	r.Wait(10 * time.Hour)
	for step := range 200 {
		r.pass(1 + r.random.IntN(8))
		switch coin := r.random.IntN(len(scriptedCoins)); {
		case step%90 == 89:
			r.Do("reset", "")
		case step%70 == 69:
			r.Do("write_off", fmt.Sprintf(`"symbol": %q`, scriptedCoins[coin]))
		case step%20 == 19:
			r.Do("resume", "")
		case step%7 == 6:
			r.Do("cancel_order", `"order_id": "`+r.Portfolio().Field("open_orders.0.order_id")+`"`)
		default:
			r.order(coin, step)
		}
	}
}

func (r *scriptedRun) order(coin, step int) {
	price := r.cents[coin] / 100
	below, above := price-1-r.random.Int64N(4), price+2+r.random.Int64N(4)
	const waits = `"time_in_force": "gtc", "limit_price": %d`
	tickets := []string{
		`"side": "buy", "notional": 333.33, "note": "a \"<dip>\" & more"`,
		fmt.Sprintf(`"side": "buy", "quantity": 2.5, "client_order_id": "order-%d"`, step/10),
		fmt.Sprintf(`"side": "buy", "quantity": 3, "stop_loss": %d, "take_profit": %d`, below, above),
		fmt.Sprintf(`"side": "buy", "quantity": 3, `+waits, below),
		fmt.Sprintf(`"side": "buy", "notional": 250, "stop_price": %d`, above),
		fmt.Sprintf(`"side": "sell", "quantity": 1.7, `+waits, above),
		fmt.Sprintf(`"side": "sell", "quantity": "all", "stop_price": %d`, below),
		`"side": "sell", "notional": 120`,
	}
	r.Do("paper_order", fmt.Sprintf(`"symbol": %q, `, scriptedCoins[coin])+tickets[r.random.IntN(len(tickets))])
}

// pass lets minutes go by, each with a candle of every coin.
func (r *scriptedRun) pass(minutes int) {
	exchange, price := r.Exchanges["okx"], func(cents int64) money.Amount { return money.New(cents, -2) }
	for i, coin := range scriptedCoins {
		for minute := range time.Duration(minutes) {
			opens, closes := r.cents[i], r.cents[i]+r.random.Int64N(201)-100
			exchange.AddCandles(coin, account.Candle{
				Time: r.Now().Add(minute * time.Minute), Open: price(opens), Close: price(closes),
				High: price(max(opens, closes) + 30), Low: price(min(opens, closes) - 30), Volume: money.Int(5),
			})
			r.cents[i] = closes
		}
		at := func(offset int64) string { return price(r.cents[i] + offset).String() }
		r.Price(coin, at(0), at(2))
		exchange.SetBook(coin, [][2]string{{at(0), "1"}, {at(-5), "99"}}, [][2]string{{at(2), "1"}, {at(7), "99"}})
	}
	r.Wait(time.Duration(minutes) * time.Minute)
}
