package market_test

import (
	"strings"
	"testing"

	"attest/internal/account"
	"attest/internal/market"
)

func TestATickerIsAlwaysAStockOnAStocksAccount(t *testing.T) {
	for want, texts := range map[account.Symbol]string{
		"BRK.B": "BRK.B BRK-B brk/b NYSE:BRK.B", "AAPL": "AAPL aapl $AAPL NASDAQ:AAPL",
		"BTC": "BTC", "LINK": "LINK", "USD": "USD", "F": "F", "XBT": "XBT", "PERP": "PERP",
	} {
		for text := range strings.FieldsSeq(texts) {
			if got, err := market.ParseSymbolOf(account.Stocks, text); got != want || got.Market() != account.Stocks {
				t.Errorf("%s is %q (%v), want %s", text, got, err, want)
			}
		}
	}
}

func TestWhatIsNoUSStockIsRefusedWithItsCause(t *testing.T) {
	for cause, texts := range map[string]string{
		"crypto pair": "BTCUSDT BTC/USD BTC-USD BTCUSD eth/usdt USDT BTC-PERP",
		"not a US":    "VOD.L SHOP.TO AAPL250117C00150000 MICROSOFT 7203 ^GSPC LSE:VOD ſpy",
	} {
		for text := range strings.FieldsSeq(texts) {
			got, err := market.ParseSymbolOf(account.Stocks, text)
			if err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("%s is %q (%v), want a refusal that says %q", text, got, err, cause)
			}
		}
	}
}
