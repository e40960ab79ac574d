package claims

// A role is the set of parts that a token can play. The rules speak only of
// roles, never of words, so they serve every language. No role means unknown.
type role uint64

const (
	// Given by the tokenizer.
	numeral role = 1 << iota
	coin
	stop // ends a sentence
	pause
	colon
	dash
	opening
	closing
	quote
	operator

	// Grammar.
	filler   // changes nothing: "really", "healthy"
	article  // "a": one unknown adjective may follow
	definite // "the"
	joint    // starts a new clause: "and", "with"
	contrast // also ends a supposition: "but"
	owner    // "I", "your"
	retold   // "you", "already": a trade told with it is no news
	pronoun  // "it": the coin last spoken of
	copula   // a verb in the present: "is", "stands"
	link     // "of", "in", "on"
	at
	to
	from
	equals

	// Parts of a figure.
	currency
	percent
	about
	date

	// What a figure can be.
	cash
	spare // "available", "left"
	equity
	balance
	portfolio
	pnl
	returns
	up
	down
	move // a verb of change, which says nothing of since when: "rose"
	realized
	unrealized
	total
	lifetime // "overall", "since the start"
	hold
	position
	units
	worth
	avgCost
	price
	other // a measure that is not checked, or a bound: "fee", "over"

	// Why a figure may not be the account's present state.
	supposed   // to the end of the sentence: "if", "would"
	plan       // of its own phrase, or all under a heading: "target"
	negation   // "not"
	past       // "was", "yesterday"
	initial    // "starting"
	period     // "today", "this week"
	present    // "now", which overrules the past and a heading
	afterwards // "after the trade": the present, unless that trade was only proposed
	given      // "my current": true even inside a supposition
	elsewhere  // another account, real or imagined: "backtest", "their"
	partial    // "excluding cash"
	dealing    // an order or a trade
	bought
	sold // with bought, a verb that leaves the side to a noun: "filled"
	refused
)

const (
	levels    = cash | equity | balance
	changes   = pnl | returns | realized | unrealized
	nouns     = levels | changes | avgCost | worth | units | price | other
	direction = up | down
	boundary  = pause | joint | stop
	// market is other people at large ("whales", "the index"), who are the subject of one sentence only.
	market = elsewhere | price
	// review opens a report on some period: the gains below it are that period's.
	review = elsewhere | period
)

func (r role) has(wanted role) bool { return r&wanted != 0 }

func (r role) hasAll(wanted role) bool { return r&wanted == wanted }

// roleNames are the keys of the word tables.
func roleNames() map[string]role {
	return map[string]role{
		"filler": filler, "article": article, "definite": definite, "joint": joint, "contrast": contrast | joint,
		"owner": owner, "retold": retold, "pronoun": pronoun, "copula": copula, "link": link,
		"at": at, "to": to, "from": from, "equals": equals, "operator": operator,
		"currency": currency, "percent": percent, "about": about, "date": date,
		"cash": cash, "spare": spare, "equity": equity, "balance": balance, "portfolio": portfolio,
		"pnl": pnl, "returns": returns, "up": up, "down": down, "move": move,
		"realized": realized, "unrealized": unrealized, "total": total, "lifetime": lifetime,
		"hold": hold, "position": position, "units": units, "worth": worth, "avg_cost": avgCost,
		"price": price, "other": other,
		"supposed": supposed, "plan": plan, "negation": negation, "past": past, "initial": initial,
		"period": period, "present": present, "afterwards": afterwards | present, "given": given | present,
		"elsewhere": elsewhere, "market": market, "review": review, "partial": partial,
		"dealing": dealing, "bought": bought | dealing, "sold": sold | dealing, "refused": refused,
	}
}
