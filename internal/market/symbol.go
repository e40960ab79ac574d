package market

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"attest/internal/account"
)

const (
	maxSymbolLength = 64
	maxTickerLength = 20
	maxEchoLength   = 32

	dollars     words = " USDT USD "
	derivatives words = " PERP PERPETUAL SWAP FUT FUTURE FUTURES "
	// otherQuotes are what coins are priced in, besides dollars.
	otherQuotes words = " USDC FDUSD TUSD BUSD DAI EUR GBP JPY TRY BRL AUD CAD CHF KRW INR MXN PLN UAH ZAR CZK NGN " +
		"ARS COP RON RUB BTC XBT ETH BNB SOL "
	// krakenCoins begin the oldest of Kraken's pair ids, such as XXBTZUSD.
	krakenCoins words = " XXBT XXDG XETH XETC XLTC XMLN XREP XXLM XXMR XXRP XZEC "
)

// Each error completes a sentence that begins with the offending text.
var (
	errNoTicker = errors.New("is not a ticker; " +
		"give one coin's ticker or its pair against USDT, such as BTC or BTCUSDT")
	errDerivative = errors.New("is a derivative, and this account trades spot only; " +
		"give the coin's ticker, such as BTC. " + strings.TrimSuffix(account.HowToGetPerps, "."))
	errShareClass = errors.New("is a class of shares, and this account trades crypto. " +
		strings.TrimSuffix(account.HowToGetStocks, "."))
	errCash = errors.New("is the account's cash; give the coin to trade against USDT, such as BTC")
)

// ParseSymbol reads a coin or its pair against USDT as people and models write
// it: BTC, btc/usdt, BTC-USD, $btc, XBT. The error is a whole reason for a
// refusal, remedy included.
func ParseSymbol(text string) (account.Symbol, error) { return ParseSymbolOf(account.Spot, text) }

// ParseCoin returns the spot pair of a coin that is spelt as on any market.
func ParseCoin(text string) (account.Symbol, error) {
	symbol, err := ParseSymbol(text)
	if errors.Is(err, errDerivative) {
		symbol, err = ParseSymbolOf(account.Perps, text)
	}
	if err != nil {
		return "", err
	}
	return account.SpotSymbol(symbol.Coin()), nil
}

// ParseSymbolOf is ParseSymbol for any market. A perpetual may also be BTC-PERP, BTC-USDT-SWAP,
// BTC/USDT:USDT or BTCUSDT.P. The error for a name such as 1000PEPE wraps a *Bundle.
func ParseSymbolOf(m account.Market, text string) (account.Symbol, error) {
	parse := parseCoin
	switch m {
	case account.Perps:
		parse = parseContract
	case account.Stocks:
		parse = parseTicker
	}
	text = strings.TrimSpace(text)
	coin, err := parse(text)
	if err != nil {
		if echo := fmt.Sprintf("%.*s", maxEchoLength, text); len(echo) < len(text) {
			text = echo + "…"
		}
		return "", fmt.Errorf("%q %w", text, err)
	}
	return m.Symbol(coin), nil
}

func parseCoin(text string) (string, error) {
	if !isShortASCII(text) {
		return "", errNoTicker
	}
	text = strings.ToUpper(strings.TrimPrefix(text, "$"))
	if text == "" || isSeparator(rune(text[0])) || isSeparator(rune(text[len(text)-1])) {
		return "", errNoTicker
	}
	parts := strings.FieldsFunc(text, isSeparator)
	if slices.ContainsFunc(parts, isNotTicker) && !isDerivative(parts) {
		return "", errNoTicker
	}
	if ticker, found := tickersByName()[text]; found {
		return "", nameError(ticker)
	}
	switch {
	case isDerivative(parts):
		return "", errDerivative
	case len(parts) == 1:
		return coinOfPair(splitJoined(text))
	case len(parts) == 2 && slices.Contains([]string{"A", "B", "C"}, parts[1]):
		return "", errShareClass
	case len(parts) == 2:
		return coinOfPair(parts[0], parts[1])
	}
	return "", errNoTicker
}

// isShortASCII comes before upper-casing, which would turn some letters outside ASCII into ones inside it.
func isShortASCII(text string) bool {
	isOutside := func(r rune) bool { return r > unicode.MaxASCII }
	return len(text) <= maxSymbolLength && !strings.ContainsFunc(text, isOutside)
}

func isSeparator(r rune) bool { return strings.ContainsRune("/-_:. ", r) }

func isNotTicker(text string) bool {
	return !strings.ContainsFunc(text, unicode.IsLetter) ||
		strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// isDerivative knows BTC-PERP, BTCPERP, BTC-USDT-SWAP, BTC/USDT:USDT, BTCUSDT.P
// and BTCUSD_250328.
func isDerivative(parts []string) bool {
	if len(parts) == 1 {
		stem, found := strings.CutSuffix(parts[0], "PERP")
		return found && len(stem) > 1
	}
	pairThenMore := len(parts) > 2 && dollars.has(parts[1])
	joinedPair := strings.HasSuffix(parts[0], "USDT") || strings.HasSuffix(parts[0], "USD")
	marked := parts[1] == "P" || strings.Trim(parts[1], "0123456789") == ""
	return pairThenMore || joinedPair && marked || slices.ContainsFunc(parts[1:], derivatives.has)
}

// splitJoined finds the coin and the currency in text that has no separator. A
// bare coin is priced in USDT.
func splitJoined(text string) (coin, currency string) {
	if IsKnownCoin(text) || dollars.has(text) {
		return text, "USDT"
	}
	if coin, found := strings.CutSuffix(text, "USDT"); found {
		return coin, "USDT"
	}
	if len(text) == 8 && krakenCoins.has(text[:4]) && (text[4] == 'Z' || text[4] == 'X') {
		return text[1:4], text[5:]
	}
	// One letter before USD is a stablecoin far more often than a pair.
	stem, inDollars := strings.CutSuffix(text, "USD")
	inDollars = inDollars && len(stem) > 1
	if inDollars && (IsKnownCoin(stem) || coinsEndingInBOrT.has(stem)) {
		return stem, "USD" // DOTUSD is not DO against TUSD
	}
	for currency := range strings.FieldsSeq(string(otherQuotes)) {
		if coin, found := strings.CutSuffix(text, currency); found && isLikelyPair(coin, currency) {
			return coin, currency
		}
	}
	if inDollars {
		return stem, "USD"
	}
	return text, "USDT"
}

// isLikelyPair reports whether text that ends in a currency is more likely a pair than
// a coin's ticker, such as WBTC, or a coin against USD, such as ACTUSD.
func isLikelyPair(coin, currency string) bool {
	if IsKnownCoin(usualTicker(coin)) || dollars.has(coin) {
		return true
	}
	switch currency {
	case "SOL", "ARS", "COP", "RON", "RUB": // These are likelier to end a ticker, as in JUPSOL or NEURON.
		return false
	case "FDUSD":
		return coin != ""
	case "BUSD", "USDC":
		return len(coin) >= 2
	}
	return len(coin) >= 3
}

func coinOfPair(coin, currency string) (string, error) {
	coin = usualTicker(coin)
	if ticker, found := tickersByName()[coin]; found {
		return "", nameError(ticker)
	}
	switch {
	case dollars.has(coin):
		return "", errCash
	case isNotTicker(coin) || len(coin) > maxTickerLength || strings.HasSuffix(coin, "USDT"):
		return "", errNoTicker
	case dollars.has(currency):
		return coin, nil
	case otherQuotes.has(currency):
		remedy := "give the coin's ticker alone, such as " + coin
		if !IsKnownCoin(coin) {
			remedy += ", or add /USDT to a ticker that only looks like a pair"
		}
		return "", fmt.Errorf("is priced in %s, and attest trades only against USDT; %s", currency, remedy)
	}
	return "", errNoTicker
}

// usualTicker undoes Kraken's own spellings.
func usualTicker(coin string) string {
	switch coin {
	case "XBT", "XXBT":
		return "BTC"
	case "XDG", "XXDG":
		return "DOGE"
	case "USDTZ":
		return "USDT"
	}
	return coin
}

// nameError refuses to guess, since a name can be another coin's ticker: there
// is a meme coin called BITCOIN.
func nameError(ticker string) error {
	return fmt.Errorf("is a name, not a ticker; use %s", ticker)
}
