package account

import (
	"strings"
	"unicode"
)

// A Symbol names an instrument in its one stored spelling, which tells its market:
// BTCUSDT is that coin's spot pair for ever, BTC-PERP its perpetual, and a bare BTC a stock.
type Symbol string

const perpSuffix = "-PERP"

// SpotSymbol returns the symbol of an upper-case coin's spot pair.
func SpotSymbol(coin string) Symbol { return Spot.Symbol(coin) }

// Symbol returns the market's instrument for an upper-case coin or ticker.
func (m Market) Symbol(coin string) Symbol { return Symbol(coin + m.suffix()) }

func (m Market) suffix() string {
	switch m {
	case Perps:
		return perpSuffix
	case Stocks:
		return ""
	}
	return string(USDT)
}

// Market returns the market that the instrument trades on.
func (s Symbol) Market() Market {
	switch {
	case strings.HasSuffix(string(s), perpSuffix):
		return Perps
	case s != "" && unicode.IsUpper(rune(s[0])) && !strings.HasSuffix(string(s), string(USDT)):
		return Stocks
	}
	return Spot
}

// Currency returns what the instrument's prices are counted in.
func (s Symbol) Currency() Currency { return s.Market().Currency() }

// Coin returns the part of the symbol that is bought and sold, such as BTC.
func (s Symbol) Coin() string { return strings.TrimSuffix(string(s), s.Market().suffix()) }

// Coins returns the Coin of each symbol.
func Coins(symbols []Symbol) []string {
	coins := make([]string, len(symbols))
	for i, symbol := range symbols {
		coins[i] = symbol.Coin()
	}
	return coins
}
