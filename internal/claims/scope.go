package claims

import "slices"

// A scope is what a heading, a lead-in or a parent item says of the lines under it.
type scope struct {
	roles role
	// ticker is the one coin that the lines are about, if any.
	ticker string
	// caption is the label that a line such as "Cash:" gives to a lone figure below it.
	caption role
}

const (
	holdings = position | portfolio | hold | balance
	// lasting roles pass from a heading to the headings under it.
	lasting = supposed | plan | past | initial | period | elsewhere | dealing | refused
)

// narrow returns the scope under a line that stands in s.
func (s scope) narrow(tokens []token) scope {
	tokens = lastSentence(tokens)
	said := summarize(tokens)
	if said.amounts > 0 && !roleAt(tokens, len(tokens)-1).has(colon) {
		// Of "BTC: 0.5, up from last week" only the start governs what follows.
		said = summarize(tokens[:slices.IndexFunc(tokens, func(t token) bool { return t.is(numeral) })+1])
		if said.ticker == "" {
			said.ticker = summarize(tokens).ticker
		}
	}
	inherited := s.roles & (lasting | position)
	if said.roles.has(present | lifetime) {
		inherited &= elsewhere
	}
	if said.roles.has(holdings) {
		inherited &^= dealing
		said.roles |= position
		if said.roles.has(present) {
			said.roles &^= dealing | past
		}
	}
	if said.roles.has(price|other|move|pnl|returns) && !said.roles.has(holdings) {
		inherited &^= position
	}
	under := scope{roles: inherited | said.roles, ticker: said.ticker}
	if !said.roles.has(coin | portfolio | levels | total) {
		under.ticker = s.ticker
	}
	if !said.unknown && said.figures == 0 {
		under.caption = said.roles
	}
	return under
}

func lastSentence(tokens []token) []token {
	for i := len(tokens) - 2; i >= 0; i-- {
		if tokens[i].is(stop) {
			return tokens[i+1:]
		}
	}
	return tokens
}

// A summary is what some tokens say, without their order.
type summary struct {
	roles role
	// ticker is set if exactly one coin is named.
	ticker string
	// figures counts numbers, and amounts those that are more than the 2 of "Step 2".
	figures, amounts int
	unknown          bool
}

func summarize(tokens []token) summary {
	var s summary
	for _, t := range tokens {
		switch {
		case t.role == 0:
			s.unknown = true
		case t.is(numeral):
			s.figures++
			if t.figure.unit != 0 || len(t.text) > 2 || s.roles.has(colon|coin) {
				s.amounts++
			}
		case t.is(coin) && !s.roles.has(coin):
			s.ticker = t.ticker
		case t.is(coin) && t.ticker != s.ticker:
			s.ticker = ""
		}
		s.roles |= t.role
	}
	return s
}

// governors is the stack of lines that the next line may stand under.
type governors []governor

type governor struct {
	scope
	depth int
	// leads means that the line also governs those beside it, as "Holdings:" does.
	leads bool
	// used means that some line has stood under it.
	used bool
}

// enter drops the lines that l does not stand under, and returns l's scope.
func (g *governors) enter(l line, leads bool) scope {
	for len(*g) > 0 {
		top := &(*g)[len(*g)-1]
		beside := top.depth == l.depth && top.leads && (!top.used || !leads && !l.opensBlock)
		if top.depth < l.depth || beside {
			s := top.scope
			top.used, top.caption = true, 0
			top.leads = top.leads && beside
			return s
		}
		*g = (*g)[:len(*g)-1]
	}
	return scope{}
}

// openSection puts some roles over all that follows, as the smallest heading would.
func (g *governors) openSection(roles role) {
	heading := line{depth: -1}
	outer := g.enter(heading, false)
	*g = append(*g, governor{scope: scope{roles: outer.roles | roles}, depth: heading.depth})
}

// leadsIn reports whether a line introduces the lines beside it: it ends in a
// colon, or is a title without Markdown's help.
func leadsIn(l line, tokens []token) bool {
	const longestTitle = 16
	if l.item || l.isHeading() || len(tokens) == 0 {
		return false
	}
	last := tokens[len(tokens)-1]
	said := summarize(tokens)
	isTitle := len(tokens) <= longestTitle && said.amounts == 0 && !last.is(stop) && !said.roles.has(colon)
	return last.is(colon) || isTitle
}
