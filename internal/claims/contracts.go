package claims

import (
	"math"
	"slices"
	"strings"
)

// This file keeps a count of contracts from being judged as coins. A venue sets how many
// coins its contract has (3 of OKX's ETH-USDT-SWAP are 0.3 ETH), and the ledger counts only coins.

// markContracts notes whether some words speak of contracts, and which of their figures are plainly of coins.
func (f *finder) markContracts(tokens []token) {
	const reach = 4
	for i, t := range tokens {
		f.tellsOfContracts = f.tellsOfContracts || t.hasAll(lots, units) || f.isSwap(t)
		if !t.has(numeral) || t.unit.has(currency, percent) {
			continue
		}
		end := i + 1 // "3 ETH perp contracts", "a 3-contract short"
		for end < i+reach && roleAt(tokens, end).has(coin, filler, position, dash, opening) && !tokens[end].has(lots) {
			end++
		}
		if roleAt(tokens, end).has(lots) && !roleAt(tokens, end+1).has(colon, equals, numeral) { // not "2 ETH (sz 20)"
			tokens[end].roles, t.unit = lots.with(units), none // The x of "3x contracts" may count them.
		} else {
			t.ofCoins = roleAt(tokens, i+1).has(coin) && !f.isSwap(tokens[i+1])
		}
	}
}

// isSwap reports whether a coin is spelled as at OKX, where sizes are in contracts.
func (f *finder) isSwap(t token) bool {
	return t.has(coin) && strings.HasSuffix(strings.ToUpper(f.text(t.span)), "SWAP")
}

// mayCountContracts reports whether a size may be in contracts, since its reply speaks of them and it names no coin.
func (c Claim) mayCountContracts() bool {
	return c.tellsOfContracts && c.figure != nil && c.unit == none && !c.ofCoins &&
		slices.ContainsFunc(c.fields(), Field.isCount)
}

// mayBeOneContract reports whether a count of coins may be what one contract has: "3 contracts (0.1 ETH each)".
func (c Claim) mayBeOneContract() bool {
	isPowerOfTen := size(c.Value) == math.Pow10(int(math.Round(math.Log10(size(c.Value)))))
	return c.tellsOfContracts && c.ofCoins && !c.Value.IsZero() && isPowerOfTen
}
