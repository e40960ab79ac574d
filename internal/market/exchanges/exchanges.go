// Package exchanges lists the sources of live prices. The settings, the feeds and
// the reports all follow this list, so a new source is a package and a line here.
package exchanges

import (
	"slices"

	"attest/internal/market"
	"attest/internal/market/binance"
	"attest/internal/market/hyperliquid"
	"attest/internal/market/kraken"
	"attest/internal/market/okx"
)

// All returns the exchanges in the order that they are asked by default.
func All() []market.Exchange {
	return []market.Exchange{okx.Exchange(), kraken.Exchange(), binance.Exchange()}
}

// Names returns the name of each of All.
func Names() (names []string) {
	for _, exchange := range All() {
		names = append(names, exchange.Name)
	}
	return names
}

// Named returns the exchange with one of the Names.
func Named(name string) market.Exchange { return All()[slices.Index(Names(), name)] }

// Perps returns the venues of perpetuals in the order that they are asked by default.
func Perps() []market.PerpExchange { return []market.PerpExchange{okx.Swaps(), hyperliquid.Exchange()} }

// PerpNames returns the name of each of Perps.
func PerpNames() (names []string) {
	for _, exchange := range Perps() {
		names = append(names, exchange.Name)
	}
	return names
}

// PerpNamed returns the venue with one of the PerpNames.
func PerpNamed(name string) market.PerpExchange { return Perps()[slices.Index(PerpNames(), name)] }
