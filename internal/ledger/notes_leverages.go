package ledger

import (
	"maps"

	"attest/internal/account"
	"attest/internal/money"
)

// MaxLeverages is how many contracts an account keeps a leverage for.
const MaxLeverages = 500

// NoteLeverage keeps the leverage that was set for a contract, and reports whether there was room.
func (tx *Tx) NoteLeverage(symbol account.Symbol, leverage money.Amount) bool {
	kept := map[account.Symbol]money.Amount{}
	maps.Copy(kept, tx.Notes.Leverages) // Other calls share the old map.
	if kept[symbol] = leverage; len(kept) > MaxLeverages {
		return false
	}
	tx.Notes.Leverages, tx.changed = kept, true
	return true
}
