package account

import "strings"

// A Symbol names an instrument in its one stored spelling, which tells its market:
// BTCUSDT is that coin's spot pair for ever, and BTC-PERP its perpetual.
type Symbol string

const perpSuffix = "-PERP"

// SpotSymbol returns the symbol of an upper-case coin's spot pair.
func SpotSymbol(coin string) Symbol { return Spot.Symbol(coin) }

// Symbol returns the market's instrument for an upper-case coin.
func (m Market) Symbol(coin string) Symbol { return Symbol(coin + m.suffix()) }

func (m Market) suffix() string {
	if m == Perps {
		return perpSuffix
	}
	return string(USDT)
}

// Market returns the market that the instrument trades on.
func (s Symbol) Market() Market {
	if strings.HasSuffix(string(s), perpSuffix) {
		return Perps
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
