package market

import (
	"errors"
	"regexp"
	"strings"
	"sync"

	"attest/internal/lazy"
)

var (
	errNoStock = errors.New("is not a US stock's ticker; give one of up to five letters, such as AAPL or BRK.B")
	errCrypto  = errors.New("is a crypto pair, and this account trades US stocks and ETFs; " +
		"give a stock's ticker, such as AAPL")
)

// stockTicker matches a ticker, with an exchange before it as TradingView writes that, or a class after it.
var stockTicker = sync.OnceValue(func() *regexp.Regexp {
	const exchange, class = `(?:(?:NASDAQ|NYSE|AMEX|ARCA|NYSEARCA|BATS|CBOE): ?)?`, `(?:[-./ ]([A-C]|U|WS?))?`
	return regexp.MustCompile(`^\$?` + exchange + `([A-Z]{1,5})` + class + `$`)
})

var cryptoPair = lazy.Regexp(`USDT|.[-/_:]USDC?$|^[A-Z]{3,}USDC?$|[-_]PERP$`)

// parseTicker returns a stock's ticker as Alpaca spells it.
func parseTicker(text string) (string, error) {
	if !isShortASCII(text) {
		return "", errNoStock
	}
	text = strings.ToUpper(text)
	switch found := stockTicker().FindStringSubmatch(text); {
	case cryptoPair().MatchString(text):
		return "", errCrypto
	case found == nil:
		return "", errNoStock
	case found[2] != "":
		return found[1] + "." + found[2], nil
	default:
		return found[1], nil
	}
}
