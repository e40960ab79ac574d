package claims

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"attest/internal/account"
)

// MaxReplyBytes is the size of the longest reply that Find reads.
const MaxReplyBytes = 1 << 20

// ErrTooLong is Find's answer to a reply above MaxReplyBytes.
var ErrTooLong = errors.New("the reply is above 1 MB, too long to check; check it in parts")

// Find returns the claims of a reply in the order of the text, all Unchecked.
func Find(reply string) ([]Claim, error) {
	if len(reply) > MaxReplyBytes {
		return nil, ErrTooLong
	}
	lex, err := loadLexicon()
	if err != nil {
		return nil, err
	}
	return lex.find(reply), nil
}

// A finder is the state of reading one reply.
type finder struct {
	lexicon *lexicon
	source  string
	// language is the number of the line's word table, elected by votes.
	language int
	votes    []int
	// tokens is room that the tokenizer reuses.
	tokens []token
	above  governors
	claims []Claim
	// listed is what the lines since the last lead-in have named, which tells what a "Total" or a "Value" is of.
	listed role
	// held has the coins that the reply has shown a position in.
	held map[string]bool
	// proposed means that the last trade spoken of was only a proposal.
	proposed bool
	// refusals has the coins whose orders the reply says were refused, and "" if it does not say which.
	refusals map[string]bool
}

func (lex *lexicon) find(reply string) []Claim {
	const bytesPerClaim = 48 // in a reply full of figures
	f := finder{
		lexicon: lex, source: reply, votes: make([]int, len(lex.tables)), claims: make([]Claim, 0, len(reply)/bytesPerClaim),
		held: map[string]bool{}, refusals: map[string]bool{},
	}
	for lines := outline(reply); len(lines) > 0; {
		f.tokens = f.tokens[:0]
		lines = f.readNext(lines)
	}
	for i := range f.claims {
		c := &f.claims[i]
		c.Symbol, c.Verdict, c.ownsRefusal = account.Symbol(c.ticker), Unchecked, f.refusals[""] || f.refusals[c.ticker]
	}
	slices.SortStableFunc(f.claims, func(a, b Claim) int { return cmp.Compare(a.Start, b.Start) })
	return f.claims
}

// readNext reads the table, JSON value or plain line that lines begin with, and returns the rest.
func (f *finder) readNext(lines []line) []line {
	if rows := f.tableRows(lines); len(rows) > 0 {
		f.readTable(rows, f.above.enter(lines[0], false))
		return lines[len(rows):]
	}
	l := lines[0]
	if at := strings.Index(f.text(l.span), notePrefix); at >= 0 {
		l.end = l.start + at
	}
	if isLogRow(f.text(l.span)) {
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
		f.listed = 0
	}
	lingering := f.readProse(tokens, within)
	if slices.ContainsFunc(tokens, func(t token) bool { return t.role == review }) {
		f.above.openSection(period)
		return within
	}
	under := within.narrow(tokens)
	if !leads && !l.isHeading() {
		under.roles &^= elsewhere &^ within.roles
	}
	under.roles |= lingering
	// A report of an order or of another account goes on in the lines beside it.
	leads = leads || !l.item && !l.isHeading() && under.roles&^within.roles&(elsewhere|bought|sold) != 0
	const deepest = 64
	if len(f.above) < deepest {
		f.above = append(f.above, governor{scope: under, depth: l.depth, leads: leads})
	}
	return under
}

func (f *finder) text(s span) string { return f.source[s.start:s.end] }
