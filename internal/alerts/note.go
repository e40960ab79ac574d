package alerts

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"attest/internal/lazy"
)

const maxNoteLength = 200

// markup swaps what a chat could read as a mention, a link, formatting or the end of the quotation.
var markup = strings.NewReplacer(
	"@", "(at)", "<", "‹", ">", "›", "[", "(", "]", ")", ":", "∶", "#", "♯",
	"`", "'", `"`, "'", "“", "'", "”", "'", "＂", "'", "*", "∗", "~", "∼", "|", "¦", `\`, "∖",
)

// Chats make links of bare host names and addresses too.
var (
	dotInName   = lazy.Regexp(`([.。．｡])(\pL)`)
	dottedDigit = lazy.Regexp(`(\d\.\d+\.)(\d)`)
)

// defuse makes an agent's note plain words on one line. Printed lines need it as much as
// posted ones, since a scheduler may pass them on to a chat.
func defuse(note string) string {
	visible := strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.IsControl(r) {
			return ' '
		}
		isBlank := unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
		if isBlank || !unicode.IsGraphic(r) {
			return -1 // A chat might drop it, and so join what was kept apart.
		}
		return r
	}, note)
	plain := markup.Replace(strings.Join(strings.Fields(visible), " "))
	plain = dottedDigit().ReplaceAllString(dotInName().ReplaceAllString(plain, "$1 $2"), "$1 $2")
	return shorten(plain, maxNoteLength)
}

func shorten(text string, length int) string {
	if utf8.RuneCountInString(text) <= length {
		return text
	}
	return string([]rune(text)[:length-1]) + "…"
}
