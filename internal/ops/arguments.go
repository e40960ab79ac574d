package ops

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/money"
)

// MaxArgumentBytes is the most JSON that one call may bring.
const MaxArgumentBytes = 8 << 20

const maxSessionLength = 512

// arguments reads a call's arguments as models really send them. It keeps the
// first thing wrong with them, so that a handler reads all and checks once.
type arguments struct {
	// values holds each scalar as text. A null or empty one is left out.
	values  map[string]string
	invalid account.Code
	refusal *account.Refusal
}

// readArguments refuses an argument that a writing operation does not know,
// since dropping it could change the meaning. A read only warns of it.
func readArguments(op Operation, raw json.RawMessage) (a *arguments, warnings []string) {
	a = &arguments{values: map[string]string{}, invalid: cmp.Or(op.invalid, account.InvalidArgument)}
	var fields map[string]json.RawMessage
	if len(raw) > MaxArgumentBytes {
		a.fail("The arguments are larger than the limit of 8 MiB.")
	} else if len(bytes.TrimSpace(raw)) > 0 && json.Unmarshal(raw, &fields) != nil {
		a.fail("The arguments must be a JSON object.")
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		text, isScalar := scalarText(fields[name])
		switch known := slices.ContainsFunc(op.Params, func(p Param) bool { return p.Name == name }); {
		case isScalar && strings.TrimSpace(text) == "":
		case known && isScalar:
			a.values[name] = text
		case known:
			a.fail("%s must be a single value, not a list or an object.", name)
		case op.Writes:
			a.fail("%s has no argument %.40q, and ignoring it could change what was meant. It takes: %s.", op.Name, name, paramNames(op))
		case warnings == nil:
			warnings = []string{fmt.Sprintf("%s has no argument %.40q, so it was ignored.", op.Name, name)}
		}
	}
	for _, param := range op.Params {
		if param.Required && !a.has(param.Name) {
			a.fail("%s is required. %s", param.Name, param.Description)
		}
	}
	return a, warnings
}

func scalarText(raw json.RawMessage) (text string, isScalar bool) {
	switch raw[0] {
	case '{', '[':
		return "", false
	case '"', 'n':
		err := json.Unmarshal(raw, &text)
		return text, err == nil
	}
	return string(raw), true
}

func paramNames(op Operation) string {
	var names []string
	for _, param := range op.Params {
		names = append(names, param.Name)
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}

func (a *arguments) fail(format string, args ...any) {
	a.refuse(account.Refuse(a.invalid, format, args...))
}

func (a *arguments) refuse(refusal *account.Refusal) { a.refusal = cmp.Or(a.refusal, refusal) }

func (a *arguments) has(name string) bool { return a.values[name] != "" }

func (a *arguments) text(name string) string { return strings.TrimSpace(a.values[name]) }

// choice returns one of the choices, in whatever case it was sent, or "".
func (a *arguments) choice(name string, choices ...string) string {
	text := strings.ToLower(a.text(name))
	if text == "" || slices.Contains(choices, text) {
		return text
	}
	a.fail("%s must be %s, not %.40q.", name, strings.Join(choices, " or "), a.text(name))
	return ""
}

// alias replaces another spelling of an argument's value.
func (a *arguments) alias(name string, spellings map[string]string) {
	if meant, ok := spellings[strings.ToLower(a.text(name))]; ok {
		a.values[name] = meant
	}
}

func (a *arguments) flag(name string) bool { return a.choice(name, "true", "false") == "true" }

// amount returns a number from zero to 1e18. An absent one is zero.
func (a *arguments) amount(name string) money.Amount {
	if !a.has(name) {
		return money.Zero
	}
	amount, err := money.ParseTyped(a.text(name))
	switch {
	case err != nil:
		a.fail("%s %.40q %v.", name, a.text(name), err)
	case amount.IsNegative():
		a.fail("%s must be above zero, not %.40s.", name, a.text(name))
	case amount.Above(money.New(1, 18)):
		a.fail("%s %.40s is above the limit of 1e18.", name, a.text(name))
	default:
		return amount
	}
	return money.Zero
}

// positive is amount for an argument that may be absent but not zero.
func (a *arguments) positive(name string) money.Amount {
	amount := a.amount(name)
	if a.has(name) && amount.IsZero() {
		a.fail("%s must be above zero. Leave it out if it does not apply.", name)
	}
	return amount
}

// count returns a whole number from 1 to most, or the fallback if it is absent.
func (a *arguments) count(name string, fallback, most int64) int64 {
	if !a.has(name) {
		return fallback
	}
	n, err := money.ParseTyped(strings.TrimPrefix(a.text(name), "#"))
	if err != nil || !n.IsPositive() || n.Above(money.Int(most)) || !n.RoundDown(0).Equal(n) {
		a.fail("%s must be a whole number from 1 to %s, not %.40q.", name, money.Int(most).Grouped(), a.text(name))
		return fallback
	}
	return n.Int64()
}

// moment returns an RFC 3339 time. An absent one is zero.
func (a *arguments) moment(name string) time.Time {
	t, err := time.Parse(time.RFC3339, a.text(name))
	if err != nil && a.has(name) {
		a.fail("%s must be a time such as 2026-01-31T14:00:00Z, not %.40q.", name, a.text(name))
	}
	return t.UTC()
}

// period returns from and to. An absent one is zero.
func (a *arguments) period() (from, to time.Time) {
	from, to = a.moment("from"), a.moment("to")
	if !to.IsZero() && !from.Before(to) {
		a.fail("from must be before to.")
	}
	return from, to
}

func (a *arguments) symbol() account.Symbol {
	if !a.has("symbol") {
		return ""
	}
	return a.parseSymbol(a.text("symbol"))
}

func (a *arguments) parseSymbol(text string) account.Symbol {
	symbol, err := market.ParseSymbol(text)
	if err != nil {
		a.refuse(account.Refuse(account.UnsupportedSymbol, "%v", err))
	}
	return symbol
}

// checkID returns nil for text that is fit to be a key in the ledger.
func checkID(name, id string, limit int, code account.Code) *account.Refusal {
	if utf8.RuneCountInString(id) > limit || !utf8.ValidString(id) || strings.ContainsFunc(id, unicode.IsControl) {
		return account.Refuse(code, "%s must be printable text of at most %d characters.", name, limit)
	}
	return nil
}
