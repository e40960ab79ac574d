package claims

import (
	"unicode"
	"unicode/utf8"
)

// A figure and its name are often parted by words that change neither: an
// unknown verb, an aside, a comma. This file decides which gaps a label spans.

// longestGap is how many words a run of strangers may cover.
const longestGap = 4

// stepOverStrangers judges the unknown words that end at i by the known ones on
// either side. It returns the index of the first, or -1 if they may change the meaning.
// A guess at a verb needs the figure's support, as "is confined to $200" shows.
func (p *passage) stepOverStrangers(l *label, i int) int {
	start := i
	for start > max(0, i-longestGap+1) && (p.tokens[start-1].role == 0 || p.tokens[start-1].role == filler) {
		start--
	}
	for _, t := range p.tokens[start : i+1] {
		if t.role == 0 && (p.isCapitalized(t) && !l.words.has(colon) || startsWithDigit(t.text)) {
			return -1
		}
	}
	if start == i && p.isAdjective(i) || (l.looksMeasured() || l.about) && (p.isVerb(l, start, i) || p.isPurpose(l, start)) {
		return start
	}
	return -1
}

// isAdjective recognizes "a respectable 4%" and "my hefty cash pile".
func (p *passage) isAdjective(i int) bool {
	before, after := roleAt(p.tokens, i-1), roleAt(p.tokens, i+1)
	return before.has(article) ||
		before.has(owner) && !before.has(retold|copula|hold) && len(p.tokens[i-1].text) > 1 && after.has(cash|total|realized|unrealized|spare)
}

// isVerb recognizes what a named subject does on the way to its figure: "cash
// looks fine at", "losses have widened to".
func (p *passage) isVerb(l *label, start, end int) bool {
	subject := start - 1
	for subject > 0 && start-subject < longestGap && p.tokens[subject].is(copula|hold|move|present|about|filler) && !p.tokens[subject].is(portfolio) {
		subject--
	}
	before, after := roleAt(p.tokens, subject), roleAt(p.tokens, end+1)
	if after == filler {
		after = roleAt(p.tokens, end+2)
	}
	linked := roleAt(p.tokens, start-1).has(copula)
	switch {
	case l.named():
		return false
	case after.has(opening):
		return before.has(levels) && linked && end+2 == l.at
	case after.has(at | to):
		return before.has(levels|changes|portfolio|worth) || linked && start == end && l.unit != 0
	}
	return after.has(direction) && start == end && (linked || before.has(levels|changes)) && l.unit != 0
}

// isPurpose recognizes what spare cash is for: "Cash left for future opportunities:".
func (p *passage) isPurpose(l *label, start int) bool {
	return l.words.has(colon) && !l.named() && roleAt(p.tokens, start-1).has(link) &&
		roleAt(p.tokens, start-2).has(spare) && roleAt(p.tokens, start-3).has(cash)
}

// governsWholeName reports whether the unknown word at i is only the writer's
// verb before a name that is complete: "I calculate a portfolio value of".
func (p *passage) governsWholeName(l *label, i int, behind role) bool {
	name := l.words | behind
	complete := name.has(levels|realized|unrealized) || name.has(changes) && name.has(total|lifetime) || name.hasAll(portfolio|worth)
	before := summarize(p.tokens[max(0, i-longestGap):i]).roles
	return p.tokens[i+1].is(article) && complete && l.looksMeasured() && before.has(owner|portfolio) && !before.has(coin|other|price|plan|to)
}

// isApposition reports whether the comma at i sets a figure beside its name: "my cash, now $900, is".
func (p *passage) isApposition(l *label, i int) bool {
	return i > p.last.end && p.tokens[i-1].is(levels|changes) && l.words&^(present|filler|at) == 0 &&
		l.unit != 0 && roleAt(p.tokens, l.at+1).has(pause|stop)
}

// stepOverInsertion takes in the words between two commas that part a verb from its subject,
// as in "total P&L, fees included, is". It returns the index of the first comma, or -1.
func (p *passage) stepOverInsertion(l *label, end int) int {
	if l.named() || l.words.has(owner|portfolio|pronoun) || !p.tokens[end+1].is(copula) {
		return -1
	}
	for i := end - 1; i > max(p.last.end, end-longestLabel); i-- {
		if !p.tokens[i].is(pause) {
			continue
		}
		said := summarize(p.tokens[i+1 : end])
		if said.unknown || said.roles.has(coin|other|price|plan|dealing|direction|negation) || !p.tokens[i-1].is(nouns|portfolio) {
			return -1
		}
		l.narrow(said)
		return i
	}
	return -1
}

// readAside takes in the brackets before a figure, and returns the index of the opening one.
func (p *passage) readAside(l *label, end int) int {
	for i := end - 1; i >= 0 && i >= end-longestLabel; i-- {
		if !p.tokens[i].is(opening) {
			continue
		}
		said := summarize(p.tokens[i+1 : end])
		if said.figures > 0 {
			l.follows = true
			return min(i+1, end)
		}
		l.narrow(said)
		if said.roles == coin && said.ticker != "" {
			l.add(p.tokens[i+1])
			if roleAt(p.tokens, i-1) == 0 {
				return 0 // the coin's full name
			}
		}
		return i
	}
	return 0
}

// narrow takes from an aside only what narrows the label.
func (l *label) narrow(aside summary) {
	if aside.roles.has(realized) != aside.roles.has(unrealized) {
		l.words |= aside.roles & (realized | unrealized)
	}
	l.words |= aside.roles & (lasting&^dealing | partial | lifetime | portfolio | currency | percent | about)
	if aside.roles == cash {
		l.words |= cash
	}
}

// fronted returns the name that a sentence gives before its subject at i: "On
// paper, you are up", "In cash you have".
func (p *passage) fronted(l *label, i int) role {
	const grammar = link | definite | filler | copula | hold | pause
	if i > longestGap {
		return 0
	}
	names := realized | unrealized
	if !l.named() && !l.words.has(direction|coin|position) {
		names |= cash | equity | returns
	}
	said := summarize(p.tokens[:i])
	if said.unknown || said.roles&^(grammar|names|pnl|spare) != 0 {
		return 0
	}
	return said.roles & names
}

func (p *passage) isCapitalized(t token) bool {
	first, _ := utf8.DecodeRuneInString(p.text(t.span))
	return unicode.IsUpper(first)
}
