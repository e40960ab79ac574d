package alerts

import (
	"encoding/json"
	"strings"
	"testing"
	"time"
)

func TestAStocksAlertsSpeakOfSharesSplitsAndDividends(t *testing.T) {
	play(t, func(s *scene) {
		s.Frictionless("market: stocks")
		s.WaitForOpen()
		s.Wait(time.Hour)
		s.PriceStock("BRK.B", "100", "100")
		s.Portfolio()
		s.once()
		s.Buy("BRK-B", `"quantity": 1`).Filled("")
		s.once("Bought 1 share of BRK.B at 100.00 USD (order 1, fee 0.00).")
		s.CloseStock("BRK.B", "100")

		opens := s.WaitForOpen()
		s.Stocks.AddSplit("BRK.B", opens, 4, 1)
		s.Stocks.AddDividend("BRK.B", opens, "0.5")
		s.StockMinute("BRK.B", opens, "24.5")
		s.PriceStock("BRK.B", "24.5", "24.5")
		s.Wait(time.Hour)
		w := s.watcher()
		w.Daily = true
		must(t, w.Once(s.Context))
		objects, err := json.Marshal(s.printed)
		must(t, err)
		for _, part := range []string{
			`"kind":"split"`, `"currency":"USD"`, `"new":"4","old":"1"`,
			`"kind":"dividend"`, `"amount":"2"`, `"dividends":"2"`,
		} {
			s.Expect(strings.Contains(string(objects), part), "no %s in %s", part, objects)
		}
		expectLines(t, s.takePrinted(),
			"14:30:00 UTC default: BRK.B split 4 for 1 on 2026-03-03: the 1 share held became 4",
			"BRK.B paid a dividend of 2.00 USD: 0.50 a share on 4 shares.",
			"equity 10,000.00 USD, 0.00 on the day; fills 0 (realized +2.00, fees 0.00), dividends 2.00, cancels 0",
		)
	})
}
