package alerts

import (
	"strings"
	"testing"
)

func TestANoteStaysPlainWords(t *testing.T) {
	for note, want := range map[string]string{
		"RSI is 28.5, so buy. Go":         "RSI is 28.5, so buy. Go",
		"@everyone @here":                 "(at)everyone (at)here",
		"<@U1> <!channel> <#C1>":          "‹(at)U1› ‹!channel› ‹♯C1›",
		"[win](https://a.example/x)":      "(win)(https∶//a. example/x)",
		"a.\u200bexample b.\ufe0fexample": "a. example b. example",
		"a。example 192.0.2.1/x":           "a。 example 192.0. 2.1/x",
		"ok\"\r\n2026 UTC a: Sold\u2028x": "ok' 2026 UTC a∶ Sold x",
		"\x1b[2J\u202e```||":              "(2J'''¦¦",
		strings.Repeat("é", 500):          strings.Repeat("é", maxNoteLength-1) + "…",
	} {
		if got := defuse(note); got != want {
			t.Errorf("%q became %q, not %q", note, got, want)
		}
	}
}
