package claims

import "slices"

// excluded reports whether a figure that names a field is nevertheless not its present value.
func (p *passage) excluded(l label, field Field) bool {
	tail := p.tail(l)
	switch {
	case p.isSupposed(l, field, tail), p.isAnothers(l, tail), p.isTerm(l, field), p.isSuperseded(l), p.standsUnderPast(l, tail):
		return true
	case field.isChange():
		return p.isPartOfChange(l, field, tail)
	case p.isPartOrNickname(l), field == Cash && p.isConversion(l):
		return true
	case field == Cash && !l.words.has(cash) && tail.has(other|plan|period) && tail.has(link): // "$380 left of your limit"
		return true
	case field == PositionAvgCost && tail.has(period): // "an average of $100 this week"
		return true
	case field != Cash && (l.words | tail).has(partial): // "excluding cash"
		return true
	case l.reached: // "rose from $9,000 yesterday to $9,500"
		return tail.has(past) || l.words.has(past) && !l.words.has(from) && !(l.words|tail).has(present)
	}
	return l.words.has(past|initial) || !(l.words|tail).has(present) && (tail.has(past|initial) || p.mood.roles.has(past))
}

// isSupposed reports whether a figure is denied, asked, quoted, planned or imagined.
func (p *passage) isSupposed(l label, field Field, tail role) bool {
	// A label without a verb names what is there, whatever is then said of it.
	named := !l.words.has(copula | hold | colon | equals | to | article)
	switch {
	case named && (l.words.has(given) || l.listed && p.last.words.has(given) && p.last.field == field):
		return p.mood.quoted || p.mood.roles.has(elsewhere) // "I will keep my current 5 SOL"
	case p.mood.unreal(), p.within.roles.has(supposed), tail.hasAll(plan | dealing | present): // "after the planned buys"
		return true
	case p.within.roles.has(plan) && !l.words.has(present|owner):
		return true
	case field.ofPosition() && tail.has(dealing) && !tail.has(bought): // "you have 2 SOL to sell"
		return true
	case named && field == Cash && l.words.has(link) && l.words.has(owner|spare|definite) && !l.words.has(supposed):
		return false // "the remaining cash of $900 will stay put"
	}
	// "You have $900 in cash if you want more" supposes nothing about the cash.
	return (l.words | tail).has(supposed) && (!l.behind.has(cash|spare) || !l.words.has(hold|copula))
}

// isAnothers reports whether a figure may be of some other account.
func (p *passage) isAnothers(l label, tail role) bool {
	const million = 6
	backToOurs := p.mood.said.has(owner|portfolio) && p.mood.said.has(present)
	return (l.words | tail).has(elsewhere) || p.within.roles.has(elsewhere) && !backToOurs ||
		l.listed && p.last.foreign && !l.words.has(owner) || // "her equity is $5 and cash is $3"
		l.scale >= million && !p.mood.said.has(owner) || // millions are a company's
		p.isGeneric(l)
}

// standsUnderPast reports whether a lead-in such as "Before the trade:" still holds for a figure.
func (p *passage) standsUnderPast(l label, tail role) bool {
	return (p.within.roles | p.mood.lead).has(past|initial) && !(l.words | tail).has(present|lifetime) && !l.words.has(owner) && !l.reached
}

// isPartOrNickname reports whether a figure is a part of what follows it ("$500
// of your cash"), or calls the account by its starting size ("your $10,000 account").
func (p *passage) isPartOrNickname(l label) bool {
	if l.behind.has(link) {
		return l.behind.has(levels) && roleAt(p.tokens, l.at+2).has(owner|definite)
	}
	return l.behind.has(portfolio|balance) && !l.behind.has(cash|spare|worth) && l.isRound()
}

// isConversion reports whether "in cash" only gives the worth of a coin: "0.1 BTC is about $7,000 in cash".
func (p *passage) isConversion(l label) bool {
	return l.behind.has(cash) && l.follows && p.last.words.has(coin|units) && !l.words.has(owner|hold|operator|spare) &&
		(l.words.has(copula|equals|to|opening) || summarize(p.tokens[min(p.last.end, l.at):l.at]).roles.has(worth))
}

// isGeneric reports whether "with a balance of" stands in a sentence that does not speak of this account.
func (p *passage) isGeneric(l label) bool {
	ofOurs := p.mood.whole.has(owner) || l.words.hasAll(definite|portfolio) || p.claimed.field != "" || l.words.has(copula) || p.mood.whole.has(portfolio|position) && p.mood.whole.has(copula|hold)
	titled := p.mood.lead.has(levels | holdings) // "Cash management: kept a reserve of"
	return l.words.has(article) && l.words.has(levels) && !l.words.has(at) && !l.opens && !ofOurs && !titled
}

// isPartOfChange reports whether a gain or loss is that of one period or one trade.
func (p *passage) isPartOfChange(l label, field Field, tail role) bool {
	own := l.words | tail
	sinceStart := own.has(lifetime) || tail.has(initial)
	stillOpen := own.has(unrealized)
	cumulative := sinceStart || own.has(total)
	around := p.within.roles | p.mood.roles
	switch {
	case own.has(partial):
		return true
	case l.words.has(past) && !l.reached, p.mood.roles.has(past) && !own.has(present|lifetime):
		return true
	case own.has(period), own.has(past) && !l.reached && !tail.has(initial):
		return true
	case tail.has(from) && !sinceStart && field != RealizedPnL && !stillOpen:
		return !p.isFromRoundSum(l)
	case around.has(period) && !cumulative && !stillOpen:
		return true
	case tail.has(bought|sold) || tail.has(dealing) && !cumulative && !p.countsTrades(l):
		return true
	}
	// In a report of a trade, a plain profit is that trade's.
	aboutAccount := own.has(portfolio|equity|present) || p.claimed.field == Equity || p.claimed.field == TotalPnL || p.claimed.field.ofPosition()
	return around.has(dealing) && !cumulative && !stillOpen && !l.reached && !aboutAccount
}

// tailTokens returns the rest of a figure's clause, with the brackets that have no figure of their own.
func (p *passage) tailTokens(l label) []token {
	rest := p.tokens[l.end:min(len(p.tokens), l.end+longestLabel)]
	var tail []token
	for i := 0; i < len(rest); i++ {
		switch t := rest[i]; {
		case t.is(opening):
			length := slices.IndexFunc(rest[i:], func(t token) bool { return t.is(closing) })
			if length < 0 {
				return tail
			}
			if said := summarize(rest[i : i+length]); said.figures == 0 && !said.roles.has(from|move|dealing) {
				tail = append(tail, token{sense: sense{role: filler | said.roles&(lasting|partial|lifetime)}})
			}
			i += length
		case t.is(equals) && l.words.has(equals) && summarize(tail).roles.has(nouns):
			return nil // the next key of "total_pnl=4 day_pnl=1"
		case t.is(boundary | dash | colon | copula):
			return tail
		case t.is(closing):
		default:
			tail = append(tail, t)
		}
	}
	return tail
}

// tail returns the roles that follow a figure and bear on it. What comes after
// "from" or another figure bears on a gain ("up $40 from yesterday") but not on a level.
func (p *passage) tail(l label) role {
	isChange := l.words.has(changes|direction|move) && !l.reached || l.sign != 0 || l.unit == percent
	var roles role
	for _, t := range p.tailTokens(l) {
		if !isChange && t.is(numeral|from|direction|to) {
			break
		}
		roles |= t.role
	}
	return roles
}

// tailIsPlain reports whether nothing unknown narrows a gain, as "on the news" would.
func (p *passage) tailIsPlain(l label) bool {
	said := summarize(p.tailTokens(l))
	return !said.unknown && !said.roles.has(other|price|plan|coin)
}

// isFromRoundSum reports whether "up 2% from $10,000" may count from the starting balance.
func (p *passage) isFromRoundSum(l label) bool {
	for _, t := range p.tailTokens(l) {
		if t.is(numeral) {
			return t.figure.isRound()
		}
	}
	return false
}

// countsTrades reports whether a gain is that of several trades: "across 6 trades".
func (p *passage) countsTrades(l label) bool {
	tail := p.tailTokens(l)
	i := slices.IndexFunc(tail, func(t token) bool { return t.is(dealing) })
	return roleAt(tail, i-1).has(numeral | realized)
}

// isTerm reports whether a figure is only a term of a sum. A term with a name
// of its own counts, and so does the quantity in "5 × $120".
func (p *passage) isTerm(l label, field Field) bool {
	next := roleAt(p.tokens, l.end)
	subtracts := next.has(dash) && signOf(p.tokens[l.end]) < 0 && roleAt(p.tokens, l.end+1).has(numeral) && roleAt(p.tokens, l.end+2).has(equals|dash|operator)
	divides := next.has(dash) && p.tokens[l.end].text == "/" && roleAt(p.tokens, l.end+1).has(numeral) && p.tokens[l.end+1].figure.unit == l.unit
	if field == PositionQty || l.behind.has(levels|changes|coin) {
		return false
	}
	return subtracts || divides || next.has(operator) && roleAt(p.tokens, l.end+1).has(numeral|opening) ||
		roleAt(p.tokens, l.at-1).has(operator)
}

// isSuperseded reports whether a figure is the start of "$9,000 → $9,500".
func (p *passage) isSuperseded(l label) bool {
	if !roleAt(p.tokens, l.end).has(to) || !roleAt(p.tokens, l.end+1).has(numeral) {
		return false
	}
	next := p.tokens[l.end+1].figure
	return next.unit == l.unit && (!l.words.has(direction) || l.words.has(pnl))
}
