package settings

import (
	"fmt"
	"testing"
)

func TestTheVenuesOfPerpetualsFollowTheOtherSettings(t *testing.T) {
	const standIn = "okx_url: http://127.0.0.1:1\n"
	for text, want := range map[string]string{
		"":                                 "[okx kraken binance] [okx hyperliquid]",
		"sources: binance, kraken, okx":    "[binance kraken okx] [okx hyperliquid]",
		"sources: okx":                     "[okx] [okx]",
		"sources: kraken":                  "[kraken] [hyperliquid]",
		"sources: hyperliquid, okx":        "[okx] [hyperliquid okx]",
		"sources: hyperliquid":             "[okx kraken binance] [hyperliquid]",
		"okx_url: https://openapi.okx.com": "[okx kraken binance] [okx hyperliquid]",
		standIn:                            "[okx kraken binance] [okx]",
		standIn + "hyperliquid_url: http://127.0.0.1:2": "[okx kraken binance] [okx hyperliquid]",
		standIn + "perp_sources: okx, hyperliquid":      "[okx kraken binance] [okx hyperliquid]",
		"sources: okx\nperp_sources: Hyperliquid":       "[okx] [hyperliquid]",
	} {
		s := Parse([]byte(text), "default")
		if got := fmt.Sprint(s.Sources, s.PerpSources); got != want || len(s.Warnings) > 0 {
			t.Errorf("%q gives %s %v, want %s", text, got, s.Warnings, want)
		}
	}
}
