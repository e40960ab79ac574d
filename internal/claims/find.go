package claims

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"attest/internal/account"
)

const (
	// MaxReplyBytes is the size of the longest reply that Find reads.
	MaxReplyBytes = 1 << 20
	// MaxFigures is the most figures and statements that it takes from one.
	MaxFigures = 20_000
	// A reply is read in parts, since its outline and tokens take far more memory than its text.
	partBytes = 32 << 10
)

// ErrTooLong is Find's answer to a reply above MaxReplyBytes.
var ErrTooLong = errors.New("the reply is above 1 MB, too long to check; check it in parts")

// Find returns the figures and statements of a reply about an account of some market, in
// the order of the text and all Unchecked. A stocks account's own tickers are read as such even if they are words.
func Find(reply string, m account.Market, own ...account.Symbol) ([]Claim, error) {
	if len(reply) > MaxReplyBytes {
		return nil, ErrTooLong
	}
	lex, err := lexicons[m]()
	if err != nil {
		return nil, err
	}
	return lex.find(reply, own...), nil
}

// A finder is the state of reading one reply.
type finder struct {
	lexicon *lexicon
	// source is the reply up to the end of the part being read.
	source string
	// language is the number of the line's word table, elected by votes.
	language int
	votes    []int
	// tokens is room that the tokenizer reuses.
	tokens []token
	above  governors
	claims []Claim
	// listed is what the lines since the last lead-in have named, which tells what a "Total" is of.
	listed roles
	// proposed means that the last trade spoken of was only a proposal.
	proposed bool
	// dated means that a heading has had a date. The first is the reply's own, and not the past.
	dated bool
	// admitted has what the reply says became of each coin's orders, refused or queued. Under "" it does not say which.
	admitted map[string]roles
	// own has the account's stocks, and stocks the tickers that the reply writes as a stock's.
	own, stocks map[string]bool
	// tellsOfSplit and tellsOfContracts mean that some sentence has spoken of such.
	tellsOfSplit, tellsOfContracts bool
}

func (lex *lexicon) find(reply string, own ...account.Symbol) []Claim {
	f := finder{lexicon: lex, votes: make([]int, len(lex.tables))}
	f.admitted, f.own, f.stocks = map[string]roles{}, map[string]bool{}, map[string]bool{}
	for _, symbol := range own {
		f.own[symbol.Coin()] = true
	}
	for start := 0; start < len(reply) && len(f.claims) < MaxFigures; start = len(f.source) {
		f.source = reply[:start+partLength(reply[start:])]
		for lines := outline(f.source, start); len(lines) > 0; lines = f.readNext(lines) {
			f.tokens = f.tokens[:0]
		}
	}
	for i := range f.claims {
		c := &f.claims[i]
		if c.ticker == someStock {
			c.Rule, c.Field, c.Inferred, c.ticker = "of a name that may be a stock's", "", false, ""
		}
		c.Symbol, c.market, c.Verdict = account.Symbol(c.ticker), lex.market, Unchecked
		admitted := f.admitted[c.ticker].with(f.admitted[""], f.admitted[someStock])
		c.ownsRefusal, c.ownsWait = admitted.has(refused), admitted.has(queued)
		c.isWrittenAsStock, c.tellsOfSplit, c.tellsOfContracts = f.stocks[c.ticker], f.tellsOfSplit, f.tellsOfContracts
	}
	slices.SortStableFunc(f.claims, func(a, b Claim) int { return cmp.Compare(a.Start, b.Start) })
	return f.claims[:min(len(f.claims), MaxFigures)]
}

// partLength ends a part between paragraphs if it can, and never inside a number.
func partLength(text string) int {
	for _, gap := range []string{"\n\n", "\n", ". ", " "} {
		if at := strings.LastIndex(text[:min(len(text), partBytes)], gap); len(text) > partBytes && at > partBytes/2 {
			return at + len(gap)
		}
	}
	text = text[:min(len(text), 2*partBytes)]
	return len(text) - len(strings.TrimLeft(text[min(len(text), partBytes):], "0123456789.,"))
}

// readNext reads the table, JSON value or plain line that lines begin with, and returns the rest.
func (f *finder) readNext(lines []line) []line {
	if rows := f.tableRows(lines); len(rows) > 0 {
		f.readTable(rows, f.above.enter(lines[0], false))
		return lines[len(rows):]
	}
	l := lines[0]
	if at := strings.Index(f.text(l.span), NotePrefix); at >= 0 {
		l.end = l.start + at
	}
	if logRow().MatchString(f.text(l.span)) {
		return lines[1:]
	}
	start, isJSON := f.jsonStart(l.span)
	if !isJSON {
		f.readLine(l)
		return lines[1:]
	}
	l.end = start
	end := f.readJSON(start, f.readLine(l))
	for len(lines) > 0 && lines[0].start < end {
		lines = lines[1:]
	}
	return lines
}

// readLine reads a line of text and returns the scope under it.
func (f *finder) readLine(l line) scope {
	tokens := f.tokenize(l.span)
	leads := leadsIn(l, tokens)
	within := f.above.enter(l, leads)
	if len(tokens) == 0 {
		return within
	}
	if leads || l.isHeading() {
		f.listed = none
	}
	if i := slices.IndexFunc(tokens, func(t token) bool { return t.has(date) }); i >= 0 && l.isHeading() && !f.dated {
		tokens[i].roles, f.dated = date, true
	}
	lingering := f.readProse(tokens, within)
	if summarize(tokens).has(review) {
		f.above.openSection(period.with(review))
		return within
	}
	under := within.narrow(tokens)
	if !leads && !l.isHeading() && !within.has(elsewhere) {
		under.roles = under.without(elsewhere)
	}
	under.roles = under.with(lingering)
	// A report of an order or of another account goes on in the lines beside it, and so does "Signal: ETH long".
	added := under.without(within.roles)
	goesOn := added.has(elsewhere, traded) || added.has(plan) && added.has(long, short)
	if !leads && !l.item && !l.isHeading() && goesOn {
		leads, under.ticker = true, within.ticker
	}
	const deepest = 64
	if len(f.above) < deepest {
		f.above = append(f.above, governor{scope: under, depth: l.depth, leads: leads})
	}
	return under
}

func (f *finder) admit(ticker string, outcome roles) {
	f.admitted[ticker] = f.admitted[ticker].with(outcome)
}

func (f *finder) isOfStocks() bool { return f.lexicon.market == account.Stocks }

func (f *finder) isOfPerps() bool { return f.lexicon.market == account.Perps }

func (f *finder) text(s span) string { return f.source[s.start:s.end] }
