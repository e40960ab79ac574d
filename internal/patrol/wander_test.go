package patrol_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/money"
)

// A round must leave nothing for a call to find, while it leaves most accounts alone.
func TestARoundMissesNothingAsPricesWander(t *testing.T) {
	const accounts, steps = 8, 120
	for _, market := range []account.Market{account.Spot, account.Perps, account.Stocks} {
		settings := fmt.Sprintf("market: %s\nmax_daily_loss: 150\naccounts: {agent-0: {max_drawdown_pct: 1}}", market)
		if market == account.Perps {
			settings += "\nmax_leverage: 20"
		}
		t.Run(string(market), func(t *testing.T) {
			t.Parallel()
			play(t, settings, func(s *scene) {
				w := wanderer{s, market, rand.New(rand.NewPCG(1, 0)), map[string]float64{"AAA": 100, "BBB": 100}}
				w.quote()
				if market == account.Stocks {
					s.Wait(s.WaitForClose().Add(-time.Hour).Sub(s.Now()))
				}
				for n := range accounts {
					s.open(fmt.Sprint("agent-", n))
				}
				visits := 0
				for step := range steps {
					s.Who.Account = fmt.Sprint("agent-", w.random.IntN(accounts))
					w.order()
					s.patrol.Round(s.Context)
					w.passAMinute()
					visits += len(s.patrol.Round(s.Context))
					for n := range accounts {
						w.expectSettled(step, fmt.Sprint("agent-", n))
					}
				}
				s.Expect(visits > steps/4 && visits < steps*accounts/2, "it made %d visits", visits)
				t.Log(visits)
			})
		})
	}
}

type wanderer struct {
	*scene
	market account.Market
	random *rand.Rand
	prices map[string]float64
}

var coins = []string{"AAA", "BBB"}

func cents(price float64) string { return fmt.Sprintf("%.2f", price) }

func (w wanderer) quote() {
	for coin, price := range w.prices {
		bid, ask := cents(price), cents(price+0.05)
		w.Price(coin, bid, ask)
		w.PricePerp(coin, bid, ask, cents(price+0.02))
		w.PriceStock(coin, bid, ask)
	}
}

func (w wanderer) order() {
	coin := coins[w.random.IntN(len(coins))]
	near := func(sign float64) string { return cents(w.prices[coin] * (1 + sign*(0.01+w.random.Float64()/10))) }
	side, up := "buy", 1.0
	if w.market == account.Perps && w.random.IntN(2) == 0 {
		side, up = "sell", -1
	}
	kinds := []string{
		`"stop_loss": ` + near(-up), `"take_profit": ` + near(up), `"trail_pct": 6`, `"stop_price": ` + near(up),
		`"time_in_force": "gtc", "limit_price": ` + near(-up),
	}
	switch w.market {
	case account.Perps:
		kinds = append(kinds, `"leverage": 20`)
	case account.Stocks:
		kinds = append(kinds, `"note": "plain"`, `"time_in_force": "day", "limit_price": `+near(-up))
	}
	w.Do("paper_order", fmt.Sprintf(`"symbol": %q, "side": %q, "quantity": 3, %s`,
		coin, side, kinds[w.random.IntN(len(kinds))]))
}

// passAMinute now and then goes on through a night or a funding.
func (w wanderer) passAMinute() {
	opens := w.Now().Truncate(time.Minute)
	for _, coin := range coins {
		open := w.prices[coin]
		last := open * math.Exp(w.random.NormFloat64()/150)
		high, low := max(open, last)*(1+w.random.Float64()/100), min(open, last)*(1-w.random.Float64()/100)
		if w.market != account.Stocks || (account.Calendar{}).IsOpen(opens) {
			w.addMinute(coin, opens, cents(open), cents(high), cents(low), cents(last))
			w.prices[coin] = last
		}
		if next := opens.Add(time.Minute); next.Minute() == 0 {
			w.AddFunding(coin, account.FundingRate{Time: next, Rate: money.New(1, -3)})
		}
	}
	w.quote()
	w.Wait(opens.Add(time.Minute + 10*time.Second).Sub(w.Now()))
	if w.market == account.Stocks && !(account.Calendar{}).IsOpen(w.Now()) && w.random.IntN(10) == 0 {
		w.WaitForOpen()
	}
}

func (w wanderer) expectSettled(step int, name string) {
	before := w.stored(name)
	desk, err := w.Service.Desk(w.Context, name)
	w.Must(err)
	after, err := desk.Settle(w.Context)
	w.Must(err)
	if after.Head != before.Head {
		missed, err := desk.Ledger.Journal(w.Context, name, before.State.Seq)
		w.Must(err)
		w.Expect(false, "step %d missed %s", step, strings.TrimSpace(string(missed[0].Text)))
	}
}
