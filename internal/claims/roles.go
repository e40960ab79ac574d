package claims

// roles is a set of the parts that words can play. The rules speak only of roles,
// never of words, so they serve every language. A word with none is unknown.
type roles struct{ low, high uint64 }

var none roles

// roleNamed holds the keys of the word tables.
var roleNamed = map[string]roles{}

func newRole(name string) roles {
	bit := uint(len(roleNamed))
	roleNamed[name] = roles{1 << bit, 1 << (bit - 64)} // The shift that is out of range gives 0.
	return roleNamed[name]
}

// What the tokenizer finds.
var (
	numeral, coin, date       = newRole("numeral"), newRole("coin"), newRole("date")
	fullStop, pause, colon    = newRole("full_stop"), newRole("pause"), newRole("colon")
	dash, quote               = newRole("dash"), newRole("quote")
	opening, closing          = newRole("opening"), newRole("closing")
	plus, times, over, equals = newRole("plus"), newRole("times"), newRole("over"), newRole("equals")
	currency, percent, about  = newRole("currency"), newRole("percent"), newRole("about")
)

// Grammar.
var (
	at, to, from, by = newRole("at"), newRole("to"), newRole("from"), newRole("by")

	filler   = newRole("filler")   // changes nothing: "really", "healthy"
	article  = newRole("article")  // "a"
	definite = newRole("definite") // "the"
	joint    = newRole("joint")    // starts a new clause: "and", "with"
	contrast = newRole("contrast") // a joint that also ends a supposition: "but"
	owner    = newRole("owner")    // "I", "your"
	pronoun  = newRole("pronoun")  // "it": the coin last spoken of
	copula   = newRole("copula")   // a verb in the present: "is", "stands"
	link     = newRole("link")     // "of", "in", "on"
)

// What a figure can measure.
var (
	cash, equity, balance, portfolio = newRole("cash"), newRole("equity"), newRole("balance"), newRole("portfolio")
	pnl, returns, up, down           = newRole("pnl"), newRole("returns"), newRole("up"), newRole("down")
	realized, unrealized, total      = newRole("realized"), newRole("unrealized"), newRole("total")
	hold, position, units, worth     = newRole("hold"), newRole("position"), newRole("units"), newRole("worth")
	avgCost, price, fee              = newRole("avg_cost"), newRole("price"), newRole("fee")
	stopLoss, takeProfit             = newRole("stop_loss"), newRole("take_profit")

	spare    = newRole("spare")    // "available", "left"
	move     = newRole("move")     // a verb of change, which does not say since when: "rose"
	lifetime = newRole("lifetime") // "overall", "since the start"
	paid     = newRole("paid")     // what a trade came to: "spent", "proceeds"
	waiting  = newRole("waiting")  // an order that rests: "limit order"
	things   = newRole("things")   // what is counted and is no coin: "holdings", "tranches"
	tranche  = newRole("tranche")  // a part of a position: "lot"
	other    = newRole("other")    // a measure that is not checked, or a bound: "volume", "over"
)

// Why a figure may not be the account's present state.
var (
	supposed   = newRole("supposed")   // to the end of the sentence: "if", "would"
	plan       = newRole("plan")       // of its own phrase, or all under a heading: "goal"
	negation   = newRole("negation")   // "not"
	past       = newRole("past")       // "was", "yesterday"
	initial    = newRole("initial")    // "starting"
	period     = newRole("period")     // "this week"
	today      = newRole("today")      // the one period that the ledger measures
	daily      = newRole("daily")      // "daily report": a gain under it may be the day's or the run's
	review     = newRole("review")     // opens a report on some period: the gains below are that period's
	present    = newRole("present")    // "now", which overrules the past and a heading
	afterwards = newRole("afterwards") // "after the trade": the present, unless that trade was only proposed
	given      = newRole("given")      // "my current": true even inside a supposition
	elsewhere  = newRole("elsewhere")  // another account, real or imagined: "backtest"
	market     = newRole("market")     // people at large, who are the subject of one sentence: "whales"
	partial    = newRole("partial")    // "excluding cash"
)

// What can be done.
var (
	dealing = newRole("dealing") // any word of an order or a trade
	ticket  = newRole("ticket")  // "order": to open or close one is no trade
	bought  = newRole("bought")
	sold    = newRole("sold")
	filled  = newRole("filled")  // leaves the side to a noun
	loosely = newRole("loosely") // a verb that is a trade only with a coin as its object: "opened"
	closes  = newRole("closes")  // sells a whole position
	retold  = newRole("retold")  // "you", "already": a trade told with it is no news
	refused = newRole("refused")
	placed  = newRole("placed") // an order is in force: "set", "in place"
	keeps   = newRole("keeps")  // holds, and nothing else: "own", but not "have"
	flat    = newRole("flat")   // "no open positions"
)

// What only a perps account's words can be.
var (
	long, short                = newRole("long"), newRole("short")
	leverage, margin, notional = newRole("leverage"), newRole("margin"), newRole("notional")
	funding, liquidation       = newRole("funding"), newRole("liquidation")

	multiple   = newRole("multiple") // the unit of "10x"
	contract   = newRole("contract") // may end a symbol: "PERP"
	lots       = newRole("lots")     // what a venue counts in place of coins: "contracts"
	opens      = newRole("opens")    // a verb whose side is that of the position: "entered"
	reduces    = newRole("reduces")  // one whose side is the other: "took profit on"
	flips      = newRole("flips")
	received   = newRole("received")
	liquidated = newRole("liquidated") // "was liquidated"
)

// What only a stocks account's words can be.
var (
	dividends = newRole("dividends")
	company   = newRole("company")    // a measure of a company or an index: "EPS", "price target"
	split     = newRole("split")      // "split", "pre-split"
	queued    = newRole("queued")     // an order has yet to trade: "at the next open"
	lastClose = newRole("last_close") // "at Friday's close", which is the present at a weekend
)

var (
	perpMeasures = leverage.with(margin, notional, funding, liquidation)
	levels       = cash.with(equity, balance)
	changes      = pnl.with(returns, realized, unrealized)
	exits        = stopLoss.with(takeProfit)
	// otherMeasure is any but levels and gains.
	otherMeasure = other.with(fee, paid, exits, waiting, price, placed, perpMeasures, dividends)
	nouns        = levels.with(changes, avgCost, worth, units, otherMeasure).without(placed)
	direction    = up.with(down)
	operator     = plus.with(times, over)
	boundary     = pause.with(joint, fullStop)
	traded       = bought.with(sold, filled)
	holdings     = position.with(portfolio, hold, balance)
	// lasting roles pass from a heading to the headings under it.
	lasting = supposed.with(plan, past, initial, period, today, daily, review, elsewhere, dealing, refused)
)

// implied lists the roles that a word has because it has another.
var implied = map[roles]roles{
	contrast: joint, afterwards: present, given: present, today: period, market: elsewhere, review: elsewhere,
	bought: dealing, sold: dealing, filled: dealing, closes: sold.with(dealing), keeps: hold,
	opens: bought.with(dealing), reduces: sold.with(dealing), flips: opens.with(bought, dealing),
	liquidated: filled.with(dealing, past), received: paid, company: other,
}

func (r roles) with(more ...roles) roles {
	for _, m := range more {
		r = roles{r.low | m.low, r.high | m.high}
	}
	return r
}

func (r roles) without(less ...roles) roles {
	l := none.with(less...)
	return roles{r.low &^ l.low, r.high &^ l.high}
}

func (r roles) only(kept ...roles) roles { return r.without(r.without(kept...)) }

// has reports whether the set has any of the roles.
func (r roles) has(wanted ...roles) bool {
	w := none.with(wanted...)
	return r.low&w.low|r.high&w.high != 0
}

func (r roles) hasAll(wanted ...roles) bool { return none.with(wanted...).without(r) == none }
