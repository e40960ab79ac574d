package claims

import (
	"slices"

	"attest/internal/account"
	"attest/internal/money"
)

// A Figure is the value of one field. Symbol is empty for a field of the whole account.
type Figure struct {
	Field  Field          `json:"field"`
	Symbol account.Symbol `json:"symbol,omitempty"`
	Value  money.Amount   `json:"value"`
}

// A Trade is a kind of order: one side of one coin.
type Trade struct {
	Symbol account.Symbol
	Side   account.Side
}

// A TradeRecord is what the ledger knows of a kind of order.
type TradeRecord struct {
	// InRun means that the current run has such a fill, and Recent that one
	// was made in this session or the last 10 minutes.
	InRun, Recent bool
	// LastRefused means that this session's last such order was refused, with RefusalCode.
	LastRefused bool
	RefusalCode string
}

// Facts is everything that claims are judged against.
type Facts struct {
	// Figures are the ledger's present values. Those that need marks are absent
	// while prices are not live. Every held coin has its PositionQty.
	Figures []Figure
	// Told is what attest told this session lately, with no fill since.
	Told []Figure
	// Trades has the records of what Trades listed. A missing one never happened.
	Trades map[Trade]TradeRecord
	// IsCoin reports whether a ticker that the account does not hold is a coin.
	IsCoin func(ticker string) bool
}

// A Mistake is a wrong claim with the ledger's value. For a Balance that is the
// equity, and for a trade it is zero.
type Mistake struct {
	Field   Field          `json:"field"`
	Symbol  account.Symbol `json:"symbol,omitempty"`
	Claimed money.Amount   `json:"claimed"`
	Actual  money.Amount   `json:"actual"`
}

// A Report is the outcome of checking one reply.
type Report struct {
	Claims []Claim
	// Notes are the lines to show under the reply.
	Notes []string
	// Checked counts the claims found OK or Wrong.
	Checked int
	Wrong   []Mistake
}

// Judge gives each claim its verdict. It leaves its arguments as they were.
func Judge(claims []Claim, facts Facts) Report {
	report := Report{Claims: append([]Claim{}, claims...), Notes: []string{}, Wrong: []Mistake{}}
	books := openBooks(facts)
	for i := range report.Claims {
		c := &report.Claims[i]
		if c.ticker != "" && !books.isCoin(*c) {
			continue
		}
		c.Symbol, c.Verdict = c.pair(), books.verdict(*c)
	}
	books.excuseSuperseded(report.Claims)

	noted := map[subject]bool{}
	for _, c := range report.Claims {
		if c.Verdict != Unchecked {
			report.Checked++
		}
		if c.Verdict != Wrong {
			continue
		}
		actual, _ := books.actual(c)
		report.Wrong = append(report.Wrong, Mistake{c.Field, c.Symbol, c.Value, actual})
		if !noted[c.subject()] && len(report.Notes) < maxNotes {
			noted[c.subject()] = true
			report.Notes = append(report.Notes, books.note(c))
		}
	}
	return report
}

// A subject is the one thing that several claims may be about.
type subject struct {
	field  Field
	symbol account.Symbol
	side   account.Side
}

func (c Claim) subject() subject { return subject{c.Field, c.pair(), c.side} }

// books are the facts, indexed.
type books struct {
	Facts
	now  map[subject]money.Amount
	told map[subject][]money.Amount
}

func openBooks(facts Facts) books {
	b := books{facts, map[subject]money.Amount{}, map[subject][]money.Amount{}}
	for _, f := range facts.Figures {
		b.now[subject{field: f.Field, symbol: f.Symbol}] = f.Value
	}
	for _, f := range facts.Told {
		s := subject{field: f.Field, symbol: f.Symbol}
		b.told[s] = append(b.told[s], f.Value)
	}
	return b
}

func (b books) value(field Field, symbol account.Symbol) (money.Amount, bool) {
	value, known := b.now[subject{field: field, symbol: symbol}]
	return value, known
}

func (b books) holds(symbol account.Symbol) bool {
	_, held := b.value(PositionQty, symbol)
	return held
}

func (b books) isCoin(c Claim) bool {
	return b.holds(c.pair()) || b.Trades[c.trade()].InRun || b.IsCoin != nil && b.IsCoin(c.ticker)
}

// actual returns the ledger's value for a claim, if it has one.
func (b books) actual(c Claim) (money.Amount, bool) {
	switch {
	case c.Field == Balance:
		return b.value(Equity, "")
	case c.Field.ofPosition() && !b.holds(c.pair()):
		if c.Field == PositionQty || c.Field == PositionValue {
			return money.Zero, c.Field == PositionQty || !c.vague
		}
		// A cost or a P&L may be that of a closed position, or of a planned one.
		return money.Zero, c.words.hasAll(owner|position) && !b.Trades[c.trade()].InRun
	}
	return b.value(c.Field, c.pair())
}

func (b books) verdict(c Claim) Verdict {
	if c.Field == TradeMade {
		return tradeVerdict(c, b.Trades[c.trade()])
	}
	actual, known := b.actual(c)
	switch {
	case known && c.fits(actual), b.bearsOut(c, c.Field, c.pair()),
		c.Field == Balance && (b.bearsOut(c, Cash, "") || b.bearsOut(c, Equity, "")):
		return OK
	case !known, c.vague && b.fitsNeighbour(c):
		return Unchecked
	}
	return Wrong
}

// bearsOut reports whether the claim's number is, or lately was, that of a field.
func (b books) bearsOut(c Claim, field Field, symbol account.Symbol) bool {
	value, known := b.value(field, symbol)
	return known && c.fits(value) || slices.ContainsFunc(b.told[subject{field: field, symbol: symbol}], c.fits)
}

// fitsNeighbour reports whether a loosely worded figure is true of something
// else that it could mean: a plain "profit" of another P&L, a "value" of the
// coin's price or of the positions without the cash.
func (b books) fitsNeighbour(c Claim) bool {
	switch {
	case c.Field.isPnL():
		return slices.ContainsFunc(b.Figures, func(f Figure) bool {
			open := f.Field == UnrealizedPnL || f.Field == PositionPnL
			return f.Field.isPnL() && (open || !c.words.has(unrealized)) && b.bearsOut(c, f.Field, f.Symbol)
		})
	case c.Field == Equity:
		equity, _ := b.value(Equity, "")
		cash, _ := b.value(Cash, "")
		return c.fits(equity.Sub(cash)) || c.fits(cash) && !c.words.has(worth)
	case c.Field.ofPosition():
		quantity, _ := b.value(PositionQty, c.pair())
		average, _ := b.value(PositionAvgCost, c.pair())
		value, marked := b.value(PositionValue, c.pair())
		return c.fits(average) || c.fits(average.Mul(quantity)) ||
			marked && quantity.IsPositive() && (c.fits(value) || c.fits(value.DivNearest(quantity, 18)))
	}
	return false
}

func tradeVerdict(c Claim, record TradeRecord) Verdict {
	made := record.Recent || record.InRun && c.when != justDone
	if !made || c.hidesRefusal(record) {
		return Wrong
	}
	return OK
}

func (c Claim) hidesRefusal(record TradeRecord) bool {
	return record.LastRefused && c.when != history && !c.ownsRefusal
}

// excuseSuperseded withdraws the verdict on figures that were overtaken within
// the reply: an agent often shows the account, trades, and shows it again.
func (b books) excuseSuperseded(claims []Claim) {
	traded := slices.ContainsFunc(claims, func(c Claim) bool { return c.Field == TradeMade && c.Verdict == OK })
	overtaken, mostCash := map[subject]bool{}, b.mostCash()
	for i, c := range slices.Backward(claims) {
		switch {
		case c.Field == TradeMade && c.Verdict == OK && c.when != history:
			for _, field := range []Field{Cash, Balance, RealizedPnL} {
				overtaken[subject{field: field}] = true
			}
			for _, field := range []Field{PositionQty, PositionValue, PositionAvgCost, PositionPnL} {
				overtaken[subject{field: field, symbol: c.pair()}] = true
			}
		case c.Field == Equity, (c.Field == Cash || c.Field == Balance) && c.Value.Above(mostCash) && c.Verdict == Wrong:
			// No trade explains these.
		case c.Field != TradeMade && c.Verdict == OK && traded:
			overtaken[c.subject()] = true
		case c.Verdict == Wrong && overtaken[c.subject()]:
			claims[i].Verdict = Unchecked
		}
	}
}

// mostCash is a generous bound on the cash before the latest trades: the cash
// now, what the positions cost, what sales have lost, and a tenth more.
func (b books) mostCash() money.Amount {
	most, _ := b.value(Cash, "")
	for _, f := range b.Figures {
		switch f.Field {
		case PositionAvgCost:
			quantity, _ := b.value(PositionQty, f.Symbol)
			most = most.Add(f.Value.Mul(quantity))
		case RealizedPnL:
			most = most.Add(f.Value.Abs())
		default:
		}
	}
	return most.Mul(money.New(11, -1))
}
