package market

import (
	"errors"
	"fmt"
	"strings"

	"attest/internal/account"
	"attest/internal/lazy"
)

var (
	errInverse = errors.New("is an inverse contract, and this account trades only those margined in USDT; " +
		"give the coin's ticker, such as BTC")
	errDated = errors.New("is no perpetual margined in USDT, and this account trades only those; " +
		"give the coin's ticker, such as BTC")
)

// perpetualEnding matches what marks a pair as a perpetual: -PERP, -SWAP, .P, or ccxt's :USDT.
var perpetualEnding = lazy.Regexp(`(?i)(?:[-_/:. ]?PERP(?:ETUAL)?|[-_/:. ]SWAP|\.P)$`)

// bundlePrefix matches the start of a name for many coins at once: 1000PEPE, 1MBABYDOGE, or Hyperliquid's kPEPE.
var bundlePrefix = lazy.Regexp(`^(?:(10{3,8})[A-Za-z]|(1[Mm])[A-Za-z]{3}|(k)[A-Z]{2})`)

// A Bundle is a contract that a venue prices and sizes in many coins at once.
type Bundle struct {
	Coin string
	// Zeros is 3 for a thousand coins.
	Zeros int32
}

func (b *Bundle) Error() string {
	return fmt.Sprintf("counts in lots of 1%s %[2]s, and attest counts single coins; "+
		"use %[2]s, with the quantity in coins and each price for one coin", strings.Repeat("0", int(b.Zeros)), b.Coin)
}

// parseContract returns the coin of a USDT-margined perpetual. It refuses one whose own symbol
// would read as something else, since an agent could not close it by the name that results give.
func parseContract(text string) (string, error) {
	coin, err := parseSpelling(text)
	if err != nil {
		return "", err
	}
	if again, _ := parseSpelling(string(account.Perps.Symbol(coin))); again != coin {
		return "", errLikeAnother
	}
	return coin, nil
}

var errLikeAnother = errors.New("has a ticker that attest cannot tell from the name of another contract, " +
	"so it cannot be traded here")

func parseSpelling(text string) (string, error) {
	if !isShortASCII(text) {
		return "", errNoTicker
	}
	text = strings.TrimPrefix(text, "$")
	prefix, zeros := bundleOf(text)
	coin, err := coinOfContract(text[len(prefix):])
	if err == nil && zeros > 0 {
		return "", &Bundle{coin, zeros}
	}
	return coin, err
}

func bundleOf(text string) (prefix string, zeros int32) {
	switch found := bundlePrefix().FindStringSubmatch(text); {
	case found == nil:
		return "", 0
	case found[1] != "":
		return found[1], int32(len(found[1]) - 1)
	case found[2] != "":
		return found[2], 6
	}
	return "k", 3
}

func coinOfContract(text string) (string, error) {
	pair := text
	if ending := perpetualEnding().FindString(text); len(ending) < len(text) {
		pair = text[:len(text)-len(ending)]
	}
	if upper := strings.ToUpper(pair); strings.Contains(upper, "/") && strings.HasSuffix(upper, ":USDT") {
		pair = pair[:len(pair)-len(":USDT")]
	}
	coin, err := parseCoin(pair)
	if err != nil && pair+"-PERP" == text && !strings.HasSuffix(pair, "USDC") && !strings.HasSuffix(pair, "USD") {
		// As attest spells it, this is a ticker that only looks like a pair, such as PUMPBTC.
		if ticker, err := parseCoin(pair + "/USDT"); err == nil {
			return ticker, nil
		}
	}
	isInDollars := strings.HasSuffix(strings.ToUpper(pair), "USD") && !strings.EqualFold(pair, coin)
	switch {
	case errors.Is(err, errDerivative):
		return "", errDated
	case err == nil && pair != text && isInDollars:
		return "", errInverse
	}
	return coin, err
}
