package market_test

import (
	"strings"
	"testing"
	"unicode"

	"attest/internal/account"
	"attest/internal/market"
)

func TestSpellingsOfACoin(t *testing.T) {
	for coin, spellings := range map[string]string{
		"BTC": "BTC|btc/usdt|BTC-USDT|BTCUSD| btcusdt |$btc|XBT|XBTUSDT|xbt/usd|XXBTZUSD|" +
			"BTC USDT|btc_usdt|BTC / USDT|BTC-USD|BTC:USDT",
		"DOGE":  "XDG|XDGUSD|doge",
		"ETH":   "XETHZUSD|ethusd",
		"DOT":   "DOTUSD",
		"BNB":   "BNBUSD",
		"SHIB":  "SHIBUSD",
		"XTZ":   "XTZUSD",
		"USDC":  "USDC|USDCUSD|USDC/USDT",
		"TUSD":  "TUSD|TUSDUSDT|tusd/usd",
		"T":     "T|TUSDT|T/USD",
		"PERP":  "PERP|PERPUSDT|PERP-USDT",
		"ZED":   "zed|ZEDUSD",
		"1INCH": "1inch",

		"STRAX":  "STRAX|STRAXUSD|STRAXUSDT",
		"ACT":    "ACTUSD",
		"YB":     "YBUSD",
		"PHB":    "PHBUSD",
		"ZENT":   "ZENTUSD",
		"ZEDB":   "ZEDB|ZEDB/USD",
		"ZEDBTC": "ZEDBTC/USDT|ZEDBTCUSDT",
	} {
		for text := range strings.SplitSeq(spellings, "|") {
			if got, err := market.ParseSymbol(text); got != account.SpotSymbol(coin) {
				t.Errorf("%q is %q (%v), want %s", text, got, err, coin)
			}
		}
	}
}

func TestCoinsThatEndLikeAPair(t *testing.T) {
	const coins = "TUSD FDUSD PYUSD RLUSD BUSD XUSD CRVUSD WBTC STETH WSTETH BETH WETH OKSOL BNSOL JITOSOL AEUR " +
		"NEIROETH PUMPBTC ZEDSOL OSETH ENTRY NEURON"
	for coin := range strings.FieldsSeq(coins) {
		assertParsesAsItself(t, coin)
	}
}

func assertParsesAsItself(t *testing.T, coin string) {
	t.Helper()
	for _, text := range []string{coin, strings.ToLower(coin), coin + "USDT", coin + "-USDT", coin + "/USD"} {
		if got, err := market.ParseSymbol(text); got != account.SpotSymbol(coin) {
			t.Errorf("%q is %q (%v), want %s", text, got, err, coin)
		}
	}
}

func TestRefusedSymbols(t *testing.T) {
	for reason, texts := range map[string]string{
		"priced in EUR":               "BTCEUR|btc/eur|XXBTZEUR|ZEDEUR|XBTEUR",
		"priced in USDC":              "BTCUSDC|BTC-USDC|ZEDUSDC",
		"priced in BTC":               "ETHBTC|ETH/BTC|STRAXBTC",
		"such as ETH":                 "ETH/BTC|ETHEUR",
		"priced in FDUSD":             "BTCFDUSD|STRAXFDUSD|AIFDUSD",
		"priced in BUSD":              "STRAXBUSD|straxbusd|OGBUSD|BNBBUSD|STRAX/BUSD",
		"priced in ARS":               "BTCARS",
		"priced in TRY":               "STRAXTRY",
		"such as STRAX, or add /USDT": "STRAXETH",
		"priced in TUSD":              "BTCTUSD|CYBERTUSD",
		"derivative": "BTC-USDT-SWAP|BTC/USDT:USDT|BTC-PERP|BTCPERP|BTCUSDT.P|" +
			"BTCUSD_PERP|BTCUSD_250328|BTC-USD-220624-50000-C",
		"account's cash": "USDT|usd|USDTUSDT|USDT/USD|USDTZUSD|USDT/BTC",
		"use BTC":        "bitcoin|Bitcoin/USDT",
		"use BCH":        "bitcoin cash",
		"not a ticker": "| |$|500|BTC&sz=1|BTC,ETH|../BTC|BTC/|ſol|比特币|BTC\nETH|BTCUSDTUSDT|the best coin|" +
			strings.Repeat("A", 21),
	} {
		for text := range strings.SplitSeq(texts, "|") {
			if got, err := market.ParseSymbol(text); err == nil || !strings.Contains(err.Error(), reason) {
				t.Errorf("%q is %q (%v), want a refusal with %q", text, got, err, reason)
			}
		}
	}
}

func TestKnownCoins(t *testing.T) {
	for coin := range strings.FieldsSeq("BTC ETH TON XLM HBAR UNI XMR WBTC") {
		if !market.IsKnownCoin(coin) {
			t.Errorf("%s is not known", coin)
		}
	}
	for _, text := range []string{"AAPL", "NVDA", "CAT", "USDT", "", "BT", "BTC DOGE"} {
		if market.IsKnownCoin(text) {
			t.Errorf("%q is known", text)
		}
	}
}

func FuzzParseSymbol(f *testing.F) {
	for _, seed := range []string{
		"BTC", "$eth/usd", "XXBTZUSD", "BTC-USDT-SWAP", "TUSD", "\x1b[2J", strings.Repeat("é", 500),
		"BTC/USDT:USDT", "kPEPE", "1000PEPEUSDT.P", "NYSE:brk-b",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, m := range []account.Market{account.Spot, account.Perps, account.Stocks} {
			symbol, err := market.ParseSymbolOf(m, text)
			if err != nil {
				if reason := err.Error(); len(reason) > 500 || strings.ContainsFunc(reason, unicode.IsControl) {
					t.Fatalf("unsafe reason %q", reason)
				}
				continue
			}
			coin := symbol.Coin()
			if symbol.Market() != m || coin == "" || strings.Trim(coin, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789.") != "" {
				t.Fatalf("%q gives %q on %s", text, symbol, m)
			}
			if again, err := market.ParseSymbolOf(m, string(symbol)); again != symbol {
				t.Fatalf("%q is %s, but that is %q (%v)", text, symbol, again, err)
			}
		}
	})
}
