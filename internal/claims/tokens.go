package claims

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"attest/internal/lazy"
)

// A span is a range of bytes of the reply.
type span struct{ start, end int }

// A token is a word, a known phrase, a figure or a mark of punctuation.
type token struct {
	span
	// text is in lower case. Of a phrase it is the first word.
	text string
	sense
	*figure
}

// roleAt is the role of tokens[i]. Beyond either end, the sentence is over.
func roleAt(tokens []token, i int) roles {
	if i < 0 || i >= len(tokens) {
		return fullStop
	}
	return tokens[i].roles
}

// scan appends the words, numbers and punctuation of a span. Emphasis, HTML
// tags and most emoji leave no token. Inline markup is dropped here and not
// parsed, because matching it up takes quadratic time on some texts.
func scan(tokens []token, source string, s span) []token {
	for i := s.start; i < s.end; {
		before, rest := source[s.start:i], source[i:s.end]
		r, size := utf8.DecodeRuneInString(rest)
		var kind roles
		keep := true
		switch {
		case r == ' ':
			keep = false
		case isDigit(r), r == '.' && startsWithDigit(rest[1:]) && strings.LastIndexAny(before, " $") == len(before)-1:
			size, kind = scanNumber(rest)
		case isLetter(r):
			size = wordLength(rest)
		case unicode.IsLetter(r): // a Chinese character
		case (r == '\'' || r == '’') && (before == "" || endsInLetter(before)) && startsWithLetter(rest[size:]):
			length := size + wordLength(rest[size:])
			word := "'" + strings.ToLower(rest[size:length])
			tokens = append(tokens, token{span: span{i, i + length}, text: word})
			size, keep = length, false
		case r == '<' && tag().MatchString(rest):
			size, keep = len(tag().FindString(rest)), false
		case strings.HasPrefix(rest, "...."):
			size, kind = len(rest)-len(strings.TrimLeft(rest, ".")), colon
		case strings.HasPrefix(rest, "~~"):
			size, kind = 2, quote
		case strings.HasPrefix(rest, "->"), strings.HasPrefix(rest, "=>"):
			size = 2
		default:
			kind, keep = punctuation(r, before, rest[size:])
		}
		if keep {
			word := strings.ToLower(rest[:size])
			tokens = append(tokens, token{span: span{i, i + size}, text: word, sense: sense{roles: kind}})
		}
		i += size
	}
	return tokens
}

var marks = []struct {
	signs string
	roles
}{
	{"!?;。！？；", fullStop}, {",，、{}", pause}, {":：", colon}, {"(（[", opening}, {")）]", closing},
	{`"“”„«»「」`, quote}, {"−–—－|│•·", dash}, {"+＋", plus}, {"×", times}, {"÷", over},
	{"%％~～≈=@&<>≤≥±→➜➡⇒▲▼↑↓🔻🔴", none}, // The word tables give these their roles.
}

// punctuation gives the role of a mark between two texts, and whether it is a token at all.
func punctuation(r rune, before, after string) (roles, bool) {
	switch r {
	case '.':
		return fullStop, !startsWithLetter(after) || len(after) > 1 && after[0] < 'a' && after[1] >= 'a'
	case '-', '‑', '/':
		return dash, !endsInLetter(before) || !startsWithLetter(after)
	case '*':
		return times, strings.HasSuffix(before, " ") && strings.HasPrefix(after, " ")
	}
	for _, mark := range marks {
		if strings.ContainsRune(mark.signs, r) {
			return mark.roles, true
		}
	}
	return none, unicode.Is(unicode.Sc, r)
}

func wordLength(text string) int {
	for i, r := range text {
		inside := r == '&' && startsWithLetter(text[i+1:]) || isDigit(r) && !strings.HasPrefix(text, "USD")
		if !inside && !isLetter(r) {
			return i
		}
	}
	return len(text)
}

// tag is a short HTML tag, as chat hosts use them.
var tag = lazy.Regexp(`^</?\pL[^>]{0,13}>`)

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

// isLetter leaves out Chinese characters, each of which is a word by itself.
func isLetter(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
	}
	return unicode.IsLetter(r) && !unicode.Is(unicode.Han, r)
}

func startsWithDigit(text string) bool { return text != "" && isDigit(rune(text[0])) }

func startsWithLetter(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return isLetter(r)
}

func endsInLetter(text string) bool {
	r, _ := utf8.DecodeLastRuneInString(text)
	return isLetter(r)
}

// tokenize turns a span into known phrases, coins and figures. The tokens last
// until the finder moves on to its next line, table or JSON value.
func (f *finder) tokenize(s span) []token {
	used := len(f.tokens)
	f.tokens = scan(slices.Grow(f.tokens, (s.end-s.start)/2), f.source, s)
	words := slices.Clip(f.tokens[used:])
	f.language = f.lexicon.elect(words, f.votes)
	if f.isOfStocks() {
		words = f.markStocks(words)
	}
	tokens := words[:0]
	for i := 0; i < len(words); {
		t := words[i]
		found, length := f.lexicon.longest(words[i:], f.language)
		if found != (sense{}) {
			t.sense, t.end = found, words[i+length-1].end
		}
		if t.has(afterwards) && f.proposed {
			t.roles = supposed
		}
		if ticker := f.ticker(t); ticker != "" {
			t.sense = sense{roles: coin, ticker: ticker}
		}
		last := len(tokens) - 1
		joinsCoin := roleAt(tokens, last) == coin && tokens[last].end+1 == t.start && f.source[t.start-1] != ' '
		switch {
		case joinsCoin && t.has(currency, contract):
			tokens[last].end = t.end // the second half of BTC/USDT or BTC-PERP
		case joinsCoin && t.has(coin):
			tokens[last].sense = sense{roles: other} // ETH/BTC
		default:
			tokens = append(tokens, t)
		}
		i += length
	}
	for i, t := range tokens {
		isName := t.without(coin) == none && t.text != f.text(t.span) // It has a capital: "Palantir (PLTR)".
		if isName && roleAt(tokens, i+1) == opening && roleAt(tokens, i+2) == coin && roleAt(tokens, i+3) == closing {
			tokens[i].sense = tokens[i+2].sense
		}
	}
	return f.readFigures(markDates(tokens))
}

// ticker returns the ticker that a word in capitals may be, such as SOL or SOLUSDT.
func (f *finder) ticker(t token) string {
	const shortest, longest = 2, 6
	word := f.source[t.start:t.end]
	if word[0] < 'A' || strings.ContainsFunc(word, func(r rune) bool { return !isDigit(r) && (r < 'A' || r > 'Z') }) {
		return ""
	}
	if t.text == someStock || t.sense != (sense{}) && !slices.Contains(f.lexicon.tickers, word) {
		return ""
	}
	if base, isPair := strings.CutSuffix(word, "USDT"); isPair && len(base) <= 2*longest {
		return base
	}
	if len(word) < shortest || len(word) > longest {
		return ""
	}
	return word
}

// markDates joins the parts of each date, and decides what it says: "on 3 May"
// or a date that opens a line is the past, while "as of 3 May" is nothing.
func markDates(tokens []token) []token {
	kept := tokens[:0]
	for i, t := range tokens {
		bare := t.has(numeral) && len(t.text) <= len("2026") && !strings.ContainsAny(t.text, ".,") &&
			!roleAt(tokens, i+1).has(currency, percent, coin, units) && !roleAt(kept, len(kept)-1).has(currency)
		switch before := roleAt(kept, len(kept)-1); {
		case before.has(date) && (bare || t.has(date)):
			continue
		case t.has(date), bare && roleAt(tokens, i+1).has(date):
			t.roles = date
			if before.has(link, from, fullStop, period) {
				t.roles = t.with(past, period)
			}
		case bare && roleAt(tokens, i+1).has(period) && !before.has(colon, copula, direction):
			t.roles = period
		}
		kept = append(kept, t)
	}
	return kept
}
