package service

import (
	"fmt"
	"slices"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/desk"
	"attest/internal/money"
)

func describeLimits(books desk.Books, terms account.Terms) api.Limits {
	s := books.State
	limits := api.Limits{
		MaxOrderNotional: terms.MaxOrderNotional, MaxOrderExemptsSells: terms.MaxOrderExemptsSells,
		MaxDailyLoss: terms.MaxDailyLoss, DayStart: terms.DayStart, AllowedSymbols: terms.AllowedSymbols,
		MaxPositionNotional: unlessZero(terms.MaxPositionNotional), MaxDrawdownPct: unlessZero(terms.MaxDrawdownPct),
	}
	if s.Market == account.Perps {
		limits.MaxLeverage, limits.AllowedSymbols = terms.MaxLeverage, slices.Clone(terms.AllowedSymbols)
		for i, symbol := range limits.AllowedSymbols {
			limits.AllowedSymbols[i] = s.Market.Symbol(symbol.Coin())
		}
	}
	if terms.MaxOrdersPerDay != 0 {
		limits.MaxOrdersPerDay, limits.OrdersToday = &terms.MaxOrdersPerDay, new(s.OrdersToday(books.Now))
	}
	if limits.MaxDrawdownPct != nil {
		limits.PeakEquity = unlessZero(s.Peak)
	}
	return limits
}

func unlessZero(amount money.Amount) *money.Amount {
	if amount.IsZero() {
		return nil
	}
	return &amount
}

// warnLateStart says so if the day is not measured from midnight, though it should be.
func warnLateStart(books desk.Books) []string {
	day := books.State.Today(books.Now)
	if day.Basis != account.AtFirstMeasurement || day.Restated {
		return nil
	}
	return []string{fmt.Sprintf("The prices of midnight UTC could not be had, so today's P&L and loss limit "+
		"run from the first equity measured today, %s %s.", day.StartEquity.Cents(), books.State.Currency())}
}
