package api

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"attest/internal/account"
)

// MaxArgumentBytes is the most JSON that one call may bring.
const MaxArgumentBytes = 8 << 20

// Arguments reads a call's arguments as models really send them. It keeps the
// first thing wrong with them, so that a handler reads all and checks once.
type Arguments struct {
	// values holds each scalar as text. A null or empty one is left out.
	values  map[string]string
	invalid account.Code
	refusal *account.Refusal
	// Ignored holds the arguments of a read that it does not know, by name.
	Ignored map[string]string
	// Market gives that of the account, which symbols are read for. Read sets it to spot.
	Market func() account.Market
}

// Read takes in a call's arguments. An operation that writes refuses one that it
// does not know, since dropping it could change the meaning. Others only warn of it.
func (op Operation) Read(raw json.RawMessage) (a *Arguments, warnings []string) {
	a = &Arguments{values: map[string]string{}, invalid: cmp.Or(op.invalid, account.InvalidArgument)}
	a.Ignored, a.Market = map[string]string{}, func() account.Market { return account.Spot }
	var fields map[string]json.RawMessage
	if len(raw) > MaxArgumentBytes {
		a.Fail("The arguments are larger than the limit of 8 MiB.")
	} else if len(bytes.TrimSpace(raw)) > 0 && json.Unmarshal(raw, &fields) != nil {
		a.Fail("The arguments must be a JSON object.")
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		param, known := op.param(name)
		text, isScalar := scalarText(fields[name])
		if param.isList {
			text, isScalar = listText(fields[name])
		}
		switch {
		case isScalar && op.isAbsent(name, text):
		case known && !isScalar:
			a.Fail("%s must be a single value, not a list or an object.", name)
		case known && a.Has(param.Name) && !strings.EqualFold(a.values[param.Name], text):
			a.Fail("%s is given twice, under two names and with different values. Give it once.", param.Name)
		case known:
			a.values[param.Name] = text
		case op.Writes:
			a.Fail("%s has no argument %.40q, and ignoring it could change what was meant. It takes: %s.",
				op.Name, name, cmp.Or(strings.Join(op.ParamNames(), ", "), "none"))
		default:
			a.Ignored[name] = text
			if warnings == nil {
				warnings = []string{fmt.Sprintf("%s has no argument %.40q, so it was ignored.", op.Name, name)}
			}
		}
	}
	for _, param := range op.Params {
		if param.Required && !a.Has(param.Name) && !slices.ContainsFunc(param.orElse, a.Has) {
			a.Fail("%s is required. %s", param.Name, param.Description)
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

// Refusal returns the first thing that was found wrong, or nil.
func (a *Arguments) Refusal() *account.Refusal { return a.refusal }

// Refuse notes a refusal, which may be nil.
func (a *Arguments) Refuse(refusal *account.Refusal) { a.refusal = cmp.Or(a.refusal, refusal) }

// Fail notes a refusal with the operation's code for bad arguments.
func (a *Arguments) Fail(format string, args ...any) {
	a.Refuse(account.Refuse(a.invalid, format, args...))
}

// Has reports whether an argument was given.
func (a *Arguments) Has(name string) bool { return a.values[name] != "" }

// Verbatim returns an argument as it was sent.
func (a *Arguments) Verbatim(name string) string { return a.values[name] }

// Text returns an argument without the space around it.
func (a *Arguments) Text(name string) string { return strings.TrimSpace(a.values[name]) }

// Respell replaces an argument's value with the usual spelling of the same.
func (a *Arguments) Respell(name, value string) { a.values[name] = value }

// ID returns text that must be fit to be a key in the ledger.
func (a *Arguments) ID(name string, limit int) string {
	a.Refuse(CheckID(name, a.Text(name), limit, a.invalid))
	return a.Text(name)
}

// CheckID returns nil for text that is fit to be a key in the ledger.
func CheckID(name, id string, limit int, code account.Code) *account.Refusal {
	if utf8.RuneCountInString(id) > limit || !utf8.ValidString(id) || strings.ContainsFunc(id, unicode.IsControl) {
		return account.Refuse(code, "%s must be printable text of at most %d characters.", name, limit)
	}
	return nil
}
