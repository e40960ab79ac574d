package settings

import (
	"net/url"
	"testing"

	"attest/internal/money"
)

func FuzzParse(f *testing.F) {
	f.Add("max_order_notional: 2,000\nfee_bps: 1_0\nsources: [kraken]\n" +
		"accounts:\n  a: {slippage_bps: 0, intercept_tool: [x, y]}\n")
	f.Add("base: &b {symbol: t}\nintercept_args: *b\nintercept_servers: okx\n" +
		"paper_mode: no\nserver_url: ftp://x\n---\n")
	f.Add("market: perps\nmax_leverage: 5\nmax_drawdown_pct: 10%\nallowed_symbols: [btc, BRK.B]\n" +
		"perp_sources: hyperliquid\nnotify_url: https://chat.example/hook?x=1\nalpaca_key_id: PK1\n")
	f.Fuzz(func(t *testing.T, text string) {
		s := Parse([]byte(text), "a")
		terms := s.Terms
		usable := s.StartingBalance.IsPositive() && terms.MaxOrderNotional.IsPositive() &&
			terms.MaxDailyLoss.IsPositive() && len(s.Sources) > 0 && len(s.PerpSources) > 0 &&
			!terms.MaxLeverage.Below(money.Int(1)) && !terms.MaxDrawdownPct.Above(money.Int(100)) &&
			!terms.FeeBps.IsNegative() && !terms.SlippageBps.Above(money.Int(1000)) && terms.MaxQuoteAge() > 0
		if address, err := url.Parse(s.NotifyURL); s.NotifyURL != "" && (err != nil || address.Hostname() == "") {
			t.Errorf("%q gives the webhook %q", text, s.NotifyURL)
		}
		if !usable || len(s.Warnings) > maxWarnings {
			t.Errorf("%q gives %+v", text, s)
		}
	})
}
