package api

import (
	"slices"
	"strings"
	"time"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/money"
)

// percentDecimals is where a percentage is cut.
const percentDecimals = 8

// Choice returns one of the choices, in whatever case it was sent, or "".
func (a *Arguments) Choice(name string, choices ...string) string {
	text := strings.ToLower(a.Text(name))
	if text == "" || slices.Contains(choices, text) {
		return text
	}
	a.Fail("%s must be %s, not %.40q.", name, strings.Join(choices, " or "), a.Text(name))
	return ""
}

// Flag returns true or false. An absent one is false.
func (a *Arguments) Flag(name string) bool { return a.Choice(name, "true", "false") == "true" }

// Amount returns a number from zero to 1e18. An absent one is zero.
func (a *Arguments) Amount(name string) money.Amount {
	if !a.Has(name) {
		return money.Zero
	}
	amount, err := money.ParseTyped(a.Text(name))
	switch {
	case err != nil:
		a.Fail("%s %.40q %v.", name, a.Text(name), err)
	case amount.IsNegative():
		a.Fail("%s must be above zero, not %.40s.", name, a.Text(name))
	case amount.Above(money.New(1, 18)):
		a.Fail("%s %.40s is above the limit of 1e18.", name, a.Text(name))
	default:
		return amount
	}
	return money.Zero
}

// Positive is Amount for an argument that may be absent but not zero.
func (a *Arguments) Positive(name string) money.Amount {
	amount := a.Amount(name)
	if a.Has(name) && amount.IsZero() {
		a.Fail("%s must be above zero. Leave it out if it does not apply.", name)
	}
	return amount
}

// IsPercent reports whether an argument ends in a percent sign.
func (a *Arguments) IsPercent(name string) bool { return strings.HasSuffix(a.Text(name), "%") }

// Percent returns a percentage above zero and up to most, with or without its sign. An absent one is zero.
func (a *Arguments) Percent(name string, most int64) money.Amount {
	if !a.Has(name) {
		return money.Zero
	}
	percent, err := money.Parse(strings.TrimSpace(strings.TrimSuffix(a.Text(name), "%")))
	percent = percent.RoundDown(percentDecimals)
	if err != nil || !percent.IsPositive() || percent.Above(money.Int(most)) {
		a.Fail("%s must be a percentage above 0 and up to %d, not %.40q.", name, most, a.Text(name))
		return money.Zero
	}
	return percent
}

// Count returns a whole number from 1 to most, or the fallback if it is absent.
func (a *Arguments) Count(name string, fallback, most int64) int64 {
	if !a.Has(name) {
		return fallback
	}
	n, err := money.ParseTyped(strings.TrimPrefix(a.Text(name), "#"))
	if err != nil || !n.IsPositive() || n.Above(money.Int(most)) || !n.RoundDown(0).Equal(n) {
		a.Fail("%s must be a whole number from 1 to %s, not %.40q.", name, money.Int(most).Grouped(), a.Text(name))
		return fallback
	}
	return n.Int64()
}

// Period returns the arguments from and to. An absent one is zero.
func (a *Arguments) Period() (from, to time.Time) {
	from, to = a.moment("from"), a.moment("to")
	if !to.IsZero() && !from.Before(to) {
		a.Fail("from must be before to.")
	}
	return from, to
}

func (a *Arguments) moment(name string) time.Time {
	t, err := time.Parse(time.RFC3339, a.Text(name))
	// An offset can take a time out of the years that JSON holds.
	if year := t.UTC().Year(); a.Has(name) && (err != nil || year < 0 || year > 9999) {
		a.Fail("%s must be a time such as 2026-01-31T14:00:00Z, not %.40q.", name, a.Text(name))
	}
	return t.UTC()
}

// Symbol returns the argument symbol. An absent one is empty.
func (a *Arguments) Symbol() account.Symbol {
	if !a.Has("symbol") {
		return ""
	}
	return a.ParseSymbol(a.Text("symbol"))
}

// ParseSymbol reads a symbol that is a part of some argument.
func (a *Arguments) ParseSymbol(text string) account.Symbol {
	symbol, err := market.ParseSymbolOf(a.Market(), text)
	if err != nil {
		a.Refuse(account.Refuse(account.UnsupportedSymbol, "%v", err))
	}
	return symbol
}
