package view

import (
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/diagnose/sandbox"
	"attest/internal/money"
)

func TestReportPages(t *testing.T) {
	err := sandbox.Play(t.Context(), func(s *sandbox.Script) {
		s.Frictionless()
		for _, price := range []money.Amount{money.Int(50_000), money.Int(40_000), money.Int(60_000)} {
			s.Exchanges["okx"].AddCandles("BTC", account.Candle{
				Time: s.Now().Add(-time.Minute), Open: price, High: price, Low: price, Close: price,
			})
			s.Price("BTC", price.String(), price.String())
			s.Buy("BTC", `"notional": 5000, "client_order_id": "once"`)
			s.Wait(time.Hour)
		}
		s.Buy("BTC", `"notional": 9000`).Rejected("insufficient_cash")
		one, _, err := api.Decode[api.Report](s.Do("report", "").JSON)
		s.Must(err)
		s.Do("create_account", `"name": "idle"`)
		all, _, err := api.Decode[api.Reports](s.Do("report_all", "").JSON)
		s.Must(err)

		const verdict = "Too little to tell skill from luck: 1 change of position, and the test needs 20. " +
			"In 3 hours the account gained 10.00%, "
		long, short := Style{}.Report(one), Style{}.ShortReport(one)
		for page, parts := range map[string][]string{
			long: {
				"12,000.00 │" + strings.Repeat(" ", 42) + "·", " 8,000.00 │",
				"this account +10.00% 10.00%", "refusals: 1 (1 insufficient_cash)",
				"holding at the same exposure +", "Sharpe and Sortino ratios: unknown (there are fewer than 7",
			},
			short: {"max drawdown: 10.00% (BTC: 20.00%)"},
			Style{}.Reports(all): {
				"Live accounts, 2026-03-02 12:00 to 2026-03-02 15:00 UTC", "default +10.00% BTC +20.00% 10.00%",
				"Not ranked, each over its own period", "2026-03-02 15:00 to 2026-03-02 15:00 UTC it has not traded",
			},
		} {
			for _, part := range parts {
				squeezed := strings.Join(strings.Fields(page), " ")
				s.Expect(strings.Contains(page, part) || strings.Contains(squeezed, part), "no %q in\n%s", part, page)
			}
		}
		s.Expect(strings.HasPrefix(long, verdict) && strings.HasPrefix(short, verdict),
			"the verdict does not lead:\n%s\n%s", long, short)
		s.Expect(utf8.RuneCountInString(short) < 500, "too long for a phone:\n%s", short)
	})
	if err != nil {
		t.Fatal(err)
	}
}
