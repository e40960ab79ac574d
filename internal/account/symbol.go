package account

import "strings"

// A Symbol names an instrument in its one stored spelling. A coin followed by
// USDT, such as BTCUSDT, means that coin's spot pair for ever: an instrument of
// another market gets a spelling of its own.
type Symbol string

// SpotSymbol returns the symbol of an upper-case coin's spot pair.
func SpotSymbol(coin string) Symbol { return Symbol(coin + string(USDT)) }

// Market returns the market that the instrument trades on.
func (Symbol) Market() Market { return Spot }

// Currency returns what the instrument's prices are counted in.
func (s Symbol) Currency() Currency { return s.Market().Currency() }

// Coin returns the part of the symbol that is bought and sold, such as BTC.
func (s Symbol) Coin() string { return strings.TrimSuffix(string(s), string(s.Currency())) }

// Coins returns the Coin of each symbol.
func Coins(symbols []Symbol) []string {
	coins := make([]string, len(symbols))
	for i, symbol := range symbols {
		coins[i] = symbol.Coin()
	}
	return coins
}
