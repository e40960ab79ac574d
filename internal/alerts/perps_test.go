package alerts

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/money"
)

func (s *scene) tradePerps(more ...string) {
	s.Frictionless(append(more, "market: perps", "max_daily_loss: 1e9")...)
	s.PricePerp("SOL", "100", "100", "")
	s.Portfolio()
	s.once()
}

func TestAPerpetualsFillSaysWhatItDid(t *testing.T) {
	play(t, func(s *scene) {
		s.tradePerps()
		s.Sell("SOL", `"quantity": 10, "leverage": 5`).Filled("")
		s.Sell("SOL", `"quantity": 2`).Filled("")
		s.PricePerp("SOL", "90", "90", "")
		s.Buy("SOL", `"quantity": 4`).Filled("")
		s.Buy("SOL", `"quantity": 11, "leverage": 1`).Filled("")
		s.Sell("SOL", `"quantity": "all"`).Filled("")
		s.once(
			"Opened a 5x short of 10 SOL at 100.00 USDT (order 1, fee 0.00). Liquidation price 119.40.",
			"Added 2 SOL to a 5x short, making 12, at 100.00 USDT (order 2, fee 0.00). Liquidation price 119.40.",
			"Reduced a short by 4 SOL, to 8, at 90.00 USDT (order 3, fee 0.00), realized +40.00 USDT. Liquidation",
			"Flipped a short of 8 SOL to a 1x long of 3 at 90.00 USDT (order 4, fee 0.00), realized +80.00 USDT.",
			"Closed a long of 3 SOL at 90.00 USDT (order 5, fee 0.00), realized 0.00 USDT.",
		)
	})
}

func TestAnOutageThatCouldHideALiquidationIsTold(t *testing.T) {
	play(t, func(s *scene) {
		s.tradePerps()
		s.Sell("SOL", `"quantity": 10, "leverage": 5`).Filled("")
		for _, venue := range s.Venues {
			venue.Fail(true)
		}
		s.Wait(15 * time.Minute)
		w := s.watcher()
		w.Daily = true
		s.onceWith(w, "Opened", "equity unknown")
		expectLines(t, s.warnings, "the positions and open orders of default are not settled")
	})
}

func TestALiquidationIsAnAlertOfItsOwnAndFundingIsNone(t *testing.T) {
	play(t, func(s *scene) {
		s.tradePerps("max_drawdown_pct: 1")
		s.Sell("SOL", `"quantity": 10, "leverage": 5`).Filled("")
		s.once("Opened")
		p := money.Int(100)
		for minute := range 70 {
			opens := s.Now().Add(time.Duration(minute) * time.Minute)
			s.AddPerpCandles("SOL", account.Candle{Time: opens, Open: p, High: p, Low: p, Close: p, Volume: p})
		}
		s.AddFunding("SOL", account.FundingRate{Time: s.Now().Add(time.Hour), Rate: money.MustParse("0.001")})
		s.Wait(70 * time.Minute)
		s.once()
		s.Portfolio().Has("funding_paid=-1")

		s.PricePerp("SOL", "121", "121", "")
		w := s.watcher()
		w.Daily = true
		must(t, w.Once(s.Context))
		objects, err := json.Marshal(s.printed)
		must(t, err)
		for _, part := range []string{`"kind":"liquidation"`, `"funding_paid":"-1","liquidations":1`} {
			s.Expect(strings.Contains(string(objects), part), "no %s in %s", part, objects)
		}
		expectLines(t, s.takePrinted(),
			". Orders that open or add to a position are refused until the owner resumes.",
			"LIQUIDATED: the short of 10 SOL, at 119.50 USDT (order 2); its whole margin of 201.00 USDT is lost.",
			"-200.00 on the day; fills 2 (realized -200.00, fees 0.00), funding received 1.00, liquidations 1,",
		)
	})
}
