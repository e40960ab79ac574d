package claims

// million is the scale of sums that are more often a company's than an account's.
const million = 6

// An aside is a reason why a figure that fits a field is still not its present value.
type aside struct {
	name string
	fits func(*label, Field) bool
}

var asides = []aside{
	{"supposed, denied or quoted", (*label).isSupposed},
	{"someone else's", (*label).isAnothers},
	{"of another subject", (*label).isOfOtherSubject},
	{"of one lot, or of any position", (*label).isOfOtherPosition},
	{"a company's or an index's", (*label).isOfCompany},
	{"the past", (*label).isPast},
	{"a round figure under a strange name", func(l *label, field Field) bool { // "Alarm level: equity $9,500"
		isOdd := l.mood.strangeLead || l.mood.lead.has(plan, other)
		return l.isRound(1) && field != PositionQty && (isOdd && !l.has(colon, owner, present) || l.tail.has(other))
	}},
	{"the start of a change", func(l *label, _ Field) bool { // "$9,000 → $9,500", but not "up $40 to $9,500"
		return l.part == superseded && (!l.has(direction) || l.has(pnl))
	}},
	{"the gain of a period", (*label).isOfPeriod},
	{"a part or a nickname", func(l *label, field Field) bool {
		// "$500 of your cash", "$500 of cash is reserved"
		isSetApart := l.behind.has(owner, definite) || l.next().has(copula) && roleAt(l.tokens, l.end+1).has(other)
		isPart := l.behind.has(link) && l.behind.has(levels) && isSetApart
		isNickname := l.behind.has(portfolio, balance) && !l.behind.has(link, cash, spare, worth) && l.isRound(3)
		return field != Cash && l.with(l.tail.roles).has(partial) || !field.isChange() && (isPart || isNickname)
	}},
	{"the worth of a coin", func(l *label, field Field) bool { // "0.1 BTC is about $7,000 in cash"
		return field == Cash && l.behind.has(cash) && l.follows && l.last.words.has(coin, units) &&
			!l.has(owner, hold, spare) && l.part != term && l.has(copula, equals, to, opening, worth)
	}},
	{"what is left of a limit", func(l *label, field Field) bool {
		return field == Cash && !l.has(cash) && l.tail.has(otherMeasure, plan, period) && l.tail.has(link)
	}},
}

func (l *label) isSupposed(field Field) bool {
	// A label without a verb names what is there, whatever is then said of it.
	verbless := !l.has(copula, hold, colon, equals, to, article)
	switch {
	case verbless && (l.has(given) || l.listedOn && l.last.words.has(given) && l.last.field == field):
		return l.mood.roles.has(quote) // "I will keep my current 5 SOL"
	case l.mood.roles.has(quote, supposed, negation), l.within.has(supposed), l.tail.hasAll(plan, dealing, present),
		l.within.has(plan) && !l.has(present, owner),
		field.ofPosition() && l.tail.has(dealing) && !l.tail.has(bought): // "you have 2 SOL to sell"
		return true
	case verbless && field == Cash && l.has(link) && l.has(owner, spare, definite):
		return l.has(supposed) // "the remaining cash of $900 will stay put"
	}
	// "You have $900 in cash if you want more" supposes nothing about the cash.
	return l.with(l.tail.roles).has(supposed) && (!l.behind.has(cash, spare) || !l.has(hold, copula))
}

func (l *label) isAnothers(field Field) bool {
	backToOurs := l.mood.said.has(owner, portfolio) && l.mood.said.has(present)
	speaksOfOurs := l.whole.has(owner, portfolio, position) || l.claimed.field != "" || l.mood.lead.has(levels)
	// "Reset with a balance of $5,000", "her equity is $5 and cash is $3", and a company's millions
	isGeneric := l.has(article) && l.has(levels) && !l.has(at, copula) && !l.opens && !speaksOfOurs
	isForeign := l.listedOn && l.last.foreign && !l.has(owner) || l.scale >= million && !speaksOfOurs
	return l.with(l.tail.roles, l.mood.roles).has(elsewhere) || l.within.has(elsewhere) && !backToOurs ||
		isGeneric || isForeign && !field.ofCoin()
}

func (l *label) isPast(field Field) bool {
	own := l.with(l.tail.roles)
	lead := l.within.with(l.mood.lead)
	switch {
	case field.ofTrade(): // Every trade is, and only its date sets it aside.
		return l.trade.ticker == "" && l.with(lead, l.mood.roles).has(past)
	case l.reached: // "rose from $9,000 yesterday to $9,500"
		return l.tail.has(past) || !own.has(present) && (l.has(past) && !l.mood.said.has(from) || lead.has(past))
	case (lead.has(past, initial) || lead.hasAll(from, move)) && !own.has(present, lifetime) && !l.has(owner):
		return true // "Before the trade:", "It changed from:"
	case field.isChange():
		return own.has(past) && !l.tail.has(initial) || l.mood.roles.has(past) && !own.has(present, lifetime)
	}
	return l.has(past, initial) || !own.has(present) && (l.tail.has(past, initial) || l.mood.roles.has(past))
}

func (l *label) isOfPeriod(field Field) bool {
	own := l.with(l.tail.roles)
	switch {
	case field.is(Fees, Funding, PositionFunding):
		return own.with(l.around()).has(period) && !own.has(lifetime)
	case field == Dividends: // One that was paid today is still a payment.
		return own.with(l.around()).has(period) && !own.with(l.around()).has(today, lifetime)
	case field.is(PositionAvgCost, Price): // "an average of $100 this week"
		return own.has(period) && !own.has(today)
	case !field.isChange(), l.clause.has(today) && l.coin == "", l.clause.has(traded):
		return false
	case l.tail.has(from) && !l.isSinceStart() && !own.has(realized, unrealized): // "up 2% from $9,850"
		return true
	}
	// Under "Today", the account's gain may be the day's or the run's, and a coin's may be its price's.
	underPeriod := l.around().has(period) && (!l.around().has(today) || l.coin != "" && !l.isTrading())
	return own.has(period) || underPeriod && !own.has(lifetime, total, unrealized) && !l.tail.has(initial)
}
