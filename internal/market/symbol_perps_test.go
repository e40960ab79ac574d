package market_test

import (
	"strings"
	"testing"

	"attest/internal/account"
	"attest/internal/market"
)

func TestEverySpellingOfAPerpetualIsOneContract(t *testing.T) {
	spellings := map[account.Symbol]string{
		"BTC-PERP": "BTC btc $BTC XBT BTCUSDT BTC/USDT BTC-USD BTC-PERP btcperp BTC_PERP BTC-PERPETUAL BTC-USDT-SWAP " +
			"BTC/USDT:USDT btcusdt.p BTCUSDTPERP BTC-USDT-PERP",
		"PERP-PERP":  "PERP PERPUSDT PERP-PERP PERP-USDT-SWAP",
		"1INCH-PERP": "1INCH 1INCHUSDT.P",
		"KAVA-PERP":  "KAVA kava Kava",
	}
	for want, texts := range spellings {
		for text := range strings.FieldsSeq(texts) {
			if got, err := market.ParseSymbolOf(account.Perps, text); got != want || err != nil {
				t.Errorf("%s is %q (%v), want %s", text, got, err, want)
			}
		}
	}
}

func TestWhatIsNoLinearPerpetualIsRefusedWithItsCause(t *testing.T) {
	causes := map[string]string{
		"lots of 1000 PEPE":        "1000PEPE 1000PEPEUSDT kPEPE kPEPE-PERP 1000pepe/usdt:usdt 1000PEPEUSDT.P",
		"lots of 1000000 MOG":      "1000000MOGUSDT",
		"lots of 1000000 BABYDOGE": "1MBABYDOGE",
		"inverse":                  "BTC-USD-SWAP BTCUSD_PERP BTCUSD.P",
		"no perpetual":             "BTC-USDT-250328 BTCUSDT_250328 BTC/USD:BTC BTC/USDT:USDT-250328",
		"priced in USDC":           "BTC-USDC-SWAP",
		"not a ticker":             "-PERP .P 1000",
	}
	for cause, texts := range causes {
		for text := range strings.FieldsSeq(texts) {
			got, err := market.ParseSymbolOf(account.Perps, text)
			if err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("%s is %q (%v), want a refusal that says %q", text, got, err, cause)
			}
		}
	}
}

func TestAPerpetualCanBeNamedByItsOwnSymbol(t *testing.T) {
	for text, want := range map[string]account.Symbol{
		"PUMPBTC/USDT": "PUMPBTC-PERP", "PUMPBTC-PERP": "PUMPBTC-PERP", "PUMPBTC-USDT-SWAP": "PUMPBTC-PERP",
		"ABCUSD/USDT": "", "ABCUSD-PERP": "", "BTCUSDC-PERP": "", "XXBZBZUSDUSD": "",
	} {
		if got, err := market.ParseSymbolOf(account.Perps, text); got != want {
			t.Errorf("%s is %q (%v), want %q", text, got, err, want)
		}
	}
}
