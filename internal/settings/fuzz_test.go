package settings

import (
	"testing"

	"attest/internal/money"
)

func FuzzParse(f *testing.F) {
	f.Add("max_order_notional: 2,000\nfee_bps: 1_0\nsources: [kraken]\n" +
		"accounts:\n  a: {slippage_bps: 0, intercept_tool: [x, y]}\n")
	f.Add("base: &b {symbol: t}\nintercept_args: *b\nintercept_servers: okx\n" +
		"paper_mode: no\nserver_url: ftp://x\n---\n")
	f.Fuzz(func(t *testing.T, text string) {
		s := Parse([]byte(text), "a")
		terms := s.Terms
		usable := s.StartingBalance.IsPositive() && terms.MaxOrderNotional.IsPositive() &&
			terms.MaxDailyLoss.IsPositive() && len(s.Sources) > 0 &&
			!terms.FeeBps.IsNegative() && !terms.SlippageBps.Above(money.Int(1000)) && terms.MaxQuoteAge() > 0
		if !usable || len(s.Warnings) > maxWarnings {
			t.Errorf("%q gives %+v", text, s)
		}
	})
}
