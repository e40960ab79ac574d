package claims

import (
	"slices"
	"strings"

	"attest/internal/lazy"
)

// This file tells a stock's ticker from a word. Many are both: A, ALL, NOW, ON, IT, COST.

// someStock stands for what may be a stock, but is not known to be any one: a company's name, or
// ALL in "I sold ALL". Its figures are skipped, and so are not put down to the account or to another stock.
const someStock = "?"

// A spelling is the words of a line as each reads by itself, before they are joined into phrases.
type spelling struct {
	*finder
	words []token
}

// markStocks gives the role of a coin to the words that name a stock, and keeps them out of phrases.
func (f *finder) markStocks(words []token) []token {
	words = f.joinClasses(words)
	s := spelling{f, slices.Clone(words)}
	for i := range words {
		if found, _ := f.lexicon.longest(words[i:i+1], f.language); found != (sense{}) {
			s.words[i].sense = found
		}
	}
	kept := words[:0]
	for i, t := range words {
		if ticker := s.stockAt(i); ticker != "" {
			if s.hasDollarSign(i) {
				kept = kept[:len(kept)-1]
			}
			t.text, t.sense = someStock, sense{roles: coin, ticker: ticker}
			if ticker == someStock {
				t.roles = t.with(s.words[i].only(supposed, negation, past))
			}
		}
		kept = append(kept, t)
	}
	return kept
}

// joinClasses makes one word of BRK.B, BRK-B and BRK/B.
func (f *finder) joinClasses(words []token) []token {
	kept := words[:0]
	for _, t := range words {
		last := len(kept) - 1
		if last >= 0 && len(t.text) == 1 && withClass().MatchString(f.source[kept[last].start:t.end]) {
			kept[last].text, kept[last].end = kept[last].text+"."+t.text, t.end
		} else {
			kept = append(kept, t)
		}
	}
	return kept
}

var (
	withClass = lazy.Regexp(`^[A-Z]{2,5}[./-][A-Z]$`)
	// likeTicker leaves out the longer words in capitals, which are names: NVIDIA.
	likeTicker = lazy.Regexp(`^[A-Z]{1,5}(?:[./-][A-Z])?$`)
)

// stockAt returns the ticker that the word at i is, or someStock, or nothing.
func (s spelling) stockAt(i int) string {
	t := s.words[i]
	if !startsWithLetter(t.text) || t.power != 0 && s.role(i-1).has(numeral) && s.words[i-1].end == t.start {
		return ""
	}
	ticker := strings.ToUpper(t.text)
	isOwn, isWord := s.own[ticker], s.isWord(ticker)
	isMarked := s.hasDollarSign(i) || s.isOfShares(i)
	switch {
	case !s.isInCapitals(i):
		if isOwn && isMarked && !isWord { // "5 shares of Meta"
			return ticker
		}
		if t.has(coin) || !isWord && (isMarked || s.isNameOfObject(i)) {
			return someStock
		}
		return ""
	case isMarked && !t.has(market, currency) || !isWord && s.isCounted(i):
		if !isWord && !s.role(i+1).has(units) && likeTicker().MatchString(ticker) { // but not "10 TECH shares"
			s.stocks[ticker] = true
		}
		return ticker
	case !isOwn && (t.has(coin) || strings.Contains(ticker, ".")):
		return ticker
	case !isOwn:
		return ""
	case s.isCounted(i), s.isInPlaceOfTicker(i), !isWord && !s.shouts(i-1) && !s.shouts(i+1):
		return ticker
	case t.has(article, owner) && s.role(i-1).has(fullStop, colon, dash) && !s.role(i+1).has(copula, move, colon):
		return "" // "A stop is set"
	}
	return someStock
}

// isWord reports whether the word tables know a ticker as something else.
func (f *finder) isWord(ticker string) bool {
	found, _ := f.lexicon.longest([]token{{text: strings.ToLower(ticker)}}, f.language)
	return found != sense{} && !found.has(coin) || len(ticker) == 1
}

// doubtWordsIn takes back the cells of a row that are a ticker but may be a word: the
// COST of a header or of a list of pairs, and the rating A beside another ticker.
func (f *finder) doubtWordsIn(row [][]token, areLabels bool) {
	isTicker := func(cell []token) bool { return len(cell) == 1 && cell[0].has(coin) }
	hasOther := slices.ContainsFunc(row, func(cell []token) bool { return isTicker(cell) && !f.isWord(cell[0].ticker) })
	for _, cell := range row {
		if f.isOfStocks() && (areLabels || hasOther) && isTicker(cell) && f.isWord(cell[0].ticker) {
			cell[0].ticker = someStock
		}
	}
}

func (s spelling) role(i int) roles { return roleAt(s.words, i) }

func (s spelling) isInCapitals(i int) bool {
	word := s.text(s.words[i].span)
	return startsWithLetter(word) && word == strings.ToUpper(word)
}

// shouts reports whether the word at i is prose in capitals, which the BUY of "BUY AAPL" is not.
func (s spelling) shouts(i int) bool {
	return !s.role(i).has(fullStop) && s.isInCapitals(i) && len(s.words[i].text) > 1 &&
		!s.own[strings.ToUpper(s.words[i].text)] && !s.role(i).has(dealing, hold, currency)
}

func (s spelling) hasDollarSign(i int) bool {
	return i > 0 && s.words[i-1].text == "$" && s.words[i-1].end == s.words[i].start
}

// isCount reports whether the word at i is a number of things, and no sum of money.
func (s spelling) isCount(i int) bool { return s.role(i).has(numeral) && !s.role(i-1).has(currency) }

// isOfShares reads "10 shares of X" and "10 X shares".
func (s spelling) isOfShares(i int) bool {
	// Not "10 shares of A bank" or "10 shares ON Monday".
	isPlain := s.words[i].sense == sense{} || s.role(i+1) != none && !s.shouts(i+1)
	return s.role(i-1).has(link) && s.role(i-2).has(units) && s.isCount(i-3) && isPlain ||
		s.isCount(i-1) && s.role(i+1).has(units) && !s.role(i).has(spare, other, total)
}

// isCounted reads "bought 10 X at", but not "at 4 PM" or "I hold 10 NOW."
func (s spelling) isCounted(i int) bool {
	return s.isCount(i-1) && s.role(i-2).has(dealing, hold, owner, boundary, colon) &&
		(s.role(i+1).has(at, opening) || s.role(i+1).has(boundary) && !s.role(i).has(present))
}

// isNameOfObject reads "sold Microsoft" and "hold 3 Microsoft".
func (s spelling) isNameOfObject(i int) bool {
	verb := i - 1
	for verb > i-openingWords && s.role(verb).has(numeral, currency, link, owner, filler) {
		verb--
	}
	return s.role(verb).has(traded, keeps) && s.text(s.words[i].span) != s.words[i].text
}

// isInPlaceOfTicker reports whether the word at i stands where no English word in capitals would.
func (s spelling) isInPlaceOfTicker(i int) bool {
	isOwn := func(j int) bool { return !s.role(j).has(fullStop) && s.own[s.text(s.words[j].span)] }
	before, after := s.role(i-1), s.role(i+1)
	switch {
	case len(s.words) == 1: // a cell of a table, or a string of JSON
		rest := strings.TrimLeft(s.source[s.words[i].end:], " *`")
		return strings.IndexAny(rest, cellBorders+`"`) == 0
	case before.has(opening) && after.has(closing): // "Allstate (ALL)"
		return s.role(i-2) == none
	case before.has(boundary, colon) && after.has(colon, dash, opening) && s.isCount(i+2): // "NOW: 2 shares"
		return s.role(i+3).has(units, closing)
	case before.has(pause, joint) && after.has(boundary): // "AAPL, KO and ALL."
		return isOwn(i - 2)
	case before.has(owner): // "my ALL position"
		return after.has(position, units)
	}
	// "COST is up $20"
	return before.has(boundary) && after.has(copula) && s.role(i+2).has(at, direction, worth) && !s.shouts(i+1)
}
