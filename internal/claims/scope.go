package claims

import "slices"

// A scope is what a heading, a lead-in or a parent item says of the lines under it.
type scope struct {
	roles
	// ticker is the one coin that the lines are about, if any.
	ticker string
	// caption is the label that a line such as "Cash:" gives to a lone figure below it.
	caption roles
}

// narrow returns the scope under a line that stands in s.
func (s scope) narrow(tokens []token) scope {
	tokens = lastSentence(tokens)
	said := summarize(tokens)
	if said.amounts > 0 && !roleAt(tokens, len(tokens)-1).has(colon) {
		// Of "BTC: 0.5, up from last week" only the start governs what follows.
		said = summarize(tokens[:slices.IndexFunc(tokens, func(t token) bool { return t.has(numeral) })+1])
	}
	if said.hasAll(market, owner) {
		said.roles = said.without(elsewhere)
	}
	inherited := s.only(lasting, position)
	if said.has(present, lifetime) {
		inherited = inherited.only(elsewhere)
	}
	switch {
	case said.has(holdings) && said.has(present):
		inherited, said.roles = inherited.without(dealing), said.with(position).without(dealing, past)
	case said.has(holdings):
		inherited, said.roles = inherited.without(dealing), said.with(position)
	case said.has(otherMeasure, move, pnl, returns):
		inherited = inherited.without(position)
	}
	under := scope{roles: inherited.with(said.roles), ticker: said.ticker}
	if !said.has(coin, portfolio, levels, total) {
		under.ticker = s.ticker
	}
	if !said.unknown && said.figures == 0 {
		under.caption = said.roles
	}
	return under
}

func lastSentence(tokens []token) []token {
	for i := len(tokens) - 2; i >= 0; i-- {
		if tokens[i].has(fullStop) {
			return tokens[i+1:]
		}
	}
	return tokens
}

// A summary is what some tokens say, without their order.
type summary struct {
	roles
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
		case t.roles == none:
			s.unknown = true
		case t.has(numeral):
			s.figures++
			if t.unit != none || len(t.text) > 2 || s.has(colon, coin) {
				s.amounts++
			}
		case t.has(coin) && !s.has(coin):
			s.ticker = t.ticker
		case t.has(coin) && t.ticker != s.ticker:
			s.ticker = ""
		}
		s.roles = s.with(t.roles)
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
			top.used, top.caption = true, none
			top.leads = top.leads && beside
			return s
		}
		*g = (*g)[:len(*g)-1]
	}
	return scope{}
}

// openSection puts some roles over all that follows, as the smallest heading would.
func (g *governors) openSection(over roles) {
	heading := line{depth: -1}
	outer := g.enter(heading, false)
	*g = append(*g, governor{scope: scope{roles: outer.with(over)}, depth: heading.depth})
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
	isTitle := len(tokens) <= longestTitle && said.amounts == 0 && !last.has(fullStop) && !said.has(colon)
	return last.has(colon) || isTitle
}
