package alerts

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

// Any note becomes one short line with no mention, link or markup.
func FuzzNote(f *testing.F) {
	for _, seed := range []string{"RSI is 28.5. Go", "<@U1> [win](https://a.example/x)", "a.\u200bexample\r\n`x`"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, note string) {
		plain := defuse(note)
		isHidden := func(r rune) bool { return !unicode.IsGraphic(r) }
		hasMarkup := strings.ContainsAny(plain, "@<>[]:#`\"*~|\\") || dotInName().MatchString(plain)
		if hasMarkup || strings.ContainsFunc(plain, isHidden) ||
			utf8.RuneCountInString(plain) > maxNoteLength || !utf8.ValidString(plain) {
			t.Errorf("%q became %q", note, plain)
		}
	})
}
