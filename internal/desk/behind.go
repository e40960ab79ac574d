package desk

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"attest/internal/account"
	"attest/internal/market"
)

// maxNamedOrders is how many orders a reason lists.
const maxNamedOrders = 5

// Behind is what settling could not finish. It is zero if it did, or was not tried.
type Behind struct {
	// Coins are in alphabetical order.
	Coins []Lag
	// OutOfDate is set if some coin is well behind, for lack of time or in an outage. Until
	// later calls have mended that, equity is not measured and nothing is bought.
	OutOfDate bool
}

// A Lag is a coin whose orders have not caught up with the market.
type Lag struct {
	Symbol  account.Symbol
	Through time.Time
	// Failure is why its candles could not be had. It is nil if the call ran out of time.
	Failure error
}

// Reason says why the coin has come no further.
func (l Lag) Reason() string {
	if l.Failure == nil {
		return "there is more history than one call has time for"
	}
	return l.Failure.Error()
}

// allBehind is the state of an account on which nothing can be settled.
func allBehind(progress account.Progress, failure error) Behind {
	behind := Behind{OutOfDate: true}
	for _, symbol := range slices.Sorted(maps.Keys(progress.Coins)) {
		behind.Coins = append(behind.Coins, Lag{symbol, progress.Coins[symbol].Through, failure})
	}
	return behind
}

// Symbols lists the coins that are behind.
func (b Behind) Symbols() (symbols []account.Symbol) {
	for _, lag := range b.Coins {
		symbols = append(symbols, lag.Symbol)
	}
	return symbols
}

// Furthest returns the coin that is furthest behind, of which there must be one.
func (b Behind) Furthest() Lag {
	return slices.MinFunc(b.Coins, func(x, y Lag) int { return x.Through.Compare(y.Through) })
}

// stillBehind goes by the orders that are left. A coin that is no longer watched has nothing to catch up with.
func (b Books) stillBehind() (still Behind) {
	if len(b.Behind.Coins) == 0 {
		return still
	}
	watched := b.Progress().Coins
	for _, lag := range b.Behind.Coins {
		if coin, isWatched := watched[lag.Symbol]; isWatched {
			still.Coins = append(still.Coins, Lag{lag.Symbol, coin.Through, lag.Failure})
		}
	}
	still.OutOfDate = b.Behind.OutOfDate && len(still.Coins) > 0
	return still
}

func (b Behind) of(symbol account.Symbol) (Lag, bool) {
	i, found := slices.BinarySearchFunc(b.Coins, symbol,
		func(lag Lag, symbol account.Symbol) int { return cmp.Compare(lag.Symbol, symbol) })
	if !found {
		return Lag{}, false
	}
	return b.Coins[i], true
}

// refuseIfBehind holds up what concerns a coin that is behind. Anything that adds
// exposure also waits for the account to catch up, since its risk is not known till then.
func (b Books) refuseIfBehind(symbol account.Symbol, addsExposure bool) *account.Refusal {
	lag, isBehind := b.Behind.of(symbol)
	if !isBehind && (!addsExposure || !b.Behind.OutOfDate) {
		return nil
	}
	scope := "Other " + b.State.Market.Wording().Asset + "s can still be traded."
	if b.Behind.OutOfDate {
		scope = "Until then no position can be opened or added to, but one that is not behind can be closed."
	}
	if !isBehind {
		lag = b.Behind.Furthest()
	}
	remedy := "Call again: each call settles further."
	if b.State.Market == account.Stocks && market.IsLasting(lag.Failure) {
		remedy = "Tell the owner, since waiting will not mend that."
	} else if lag.Failure != nil {
		remedy = "Try again " + b.State.WhenToRetry("shortly") +
			". If this lasts, tell the owner, who can " + ownersRemedy(b.State, lag.Symbol) + " at a terminal."
	}
	return account.Refuse(account.Settling, "%s settled only up to %s (%s), so nothing was done. %s %s",
		NameOrders(b.State, lag.Symbol), lag.Through.Format(time.RFC3339), lag.Reason(), remedy, scope)
}

// blameSettling gives the true reason to an order that showed only at its price that it flips a position.
func (b Books) blameSettling(refusal *account.Refusal, symbol account.Symbol) *account.Refusal {
	if refusal != nil && refusal.Code == account.RiskUnknown && b.Behind.OutOfDate {
		return b.refuseIfBehind(symbol, true)
	}
	return refusal
}

func ownersRemedy(s account.State, symbol account.Symbol) string {
	if _, held := s.Positions[symbol]; held && s.Market != account.Spot {
		return "write off a position that is delisted"
	}
	return "cancel such an order"
}

// NameOrders begins a sentence about a coin's open orders: "Order 2 (sell 1 SOL, stop 95) is". With
// none, it is about the position.
func NameOrders(s account.State, symbol account.Symbol) string {
	var ids []string
	var last account.Resting
	for _, r := range s.Open {
		if r.Symbol == symbol {
			ids, last = append(ids, strconv.FormatInt(r.ID, 10)), r
		}
	}
	if len(ids) == 0 {
		return "The position in " + symbol.Coin() + " is"
	}
	if len(ids) == 1 {
		return "Order " + ids[0] + " (" + last.String() + ") is"
	}
	if len(ids) > maxNamedOrders {
		ids = append(ids[:maxNamedOrders], "and more")
	}
	return "Orders " + strings.Join(ids, ", ") + " on " + symbol.Coin() + " are"
}
