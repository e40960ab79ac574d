// Package claims checks what an agent's reply says about its account.
//
// Find turns text into claims and knows nothing of the ledger. It works in stages:
//
//	structure   Markdown to lines, and what governs each  structure.go, scope.go, table.go, json.go
//	tokens      a line to words with roles                tokens.go, roles.go, lexicon.go, words/
//	figures     digits to signed amounts with units       figures.go, number.go
//	labels      the words that name each figure           prose.go, labels.go
//	fields      a label to a field, a verb to a trade     fields.go, gains.go, positions.go, trades.go
//	exclusions  plans, the past, other people's money     mood.go, exclusions.go
//
// Judge then sets each claim against the ledger's figures (judge.go, tolerance.go)
// and words the notes (notes.go). Wherever a stage is in doubt it drops the
// figure: a false note is worse than a missed one.
package claims

import (
	"cmp"
	"slices"
	"strings"

	"attest/internal/account"
	"attest/internal/money"
)

// A Field is what a claim is about.
type Field string

// The fields of the whole account. A Balance is either its cash or its equity.
const (
	Cash          Field = "cash"
	Equity        Field = "equity"
	Balance       Field = "balance"
	RealizedPnL   Field = "realized_pnl"
	UnrealizedPnL Field = "unrealized_pnl"
	TotalPnL      Field = "total_pnl"
	ReturnPct     Field = "return_pct"
)

// The fields of one coin. TradeMade is a report of a buy or a sell.
const (
	PositionQty     Field = "position_qty"
	PositionValue   Field = "position_value"
	PositionAvgCost Field = "position_avg_cost"
	PositionPnL     Field = "position_pnl"
	TradeMade       Field = "trade"
)

func (f Field) ofPosition() bool { return strings.HasPrefix(string(f), "position_") }

func (f Field) isPnL() bool { return strings.HasSuffix(string(f), "_pnl") }

// isChange tells a gain or loss, which has a sign and a period, from a level.
func (f Field) isChange() bool { return f.isPnL() || f == ReturnPct }

// A Verdict is what the ledger says to a claim.
type Verdict string

// The verdicts. A claim is Unchecked until it is judged, and stays so if the
// ledger cannot settle it.
const (
	OK        Verdict = "ok"
	Wrong     Verdict = "wrong"
	Unchecked Verdict = "unchecked"
)

// A Claim is a figure that asserts the account's current state, or a report of a trade.
type Claim struct {
	Field Field
	// Symbol is empty for a field of the whole account. Find gives the bare
	// ticker, and Judge completes it ("BTCUSDT") if it is a coin.
	Symbol account.Symbol
	// Value is the signed number meant. For a trade it is the size, or zero if none is given.
	Value money.Amount
	// Start and End are the byte offsets of the digits, or of the coin of a trade without a size.
	Start, End int
	Verdict    Verdict

	ticker string
	// readings are the numbers that the text can mean, Value first.
	readings []reading
	about    bool
	// words are the roles in the figure's label.
	words role
	// vague means that the wording also fits a neighbouring field.
	vague bool

	side account.Side
	when timing
	// ownsRefusal means that the reply itself says that such an order was refused.
	ownsRefusal bool
}

// A timing is when a reply says that a trade was made.
type timing uint8

const (
	justDone timing = iota
	// undated is news of a fill that may be hours old, as a resting order's is.
	undated
	history
)

// pair is the symbol that the claim's ticker has if it is a coin.
func (c Claim) pair() account.Symbol {
	if c.ticker == "" {
		return ""
	}
	return account.SpotSymbol(c.ticker)
}

// trade is the kind of order that a claim reports or, for a position, takes for granted.
func (c Claim) trade() Trade { return Trade{c.pair(), cmp.Or(c.side, account.Buy)} }

// NeedsMarks reports whether judging the claims takes live prices.
func NeedsMarks(claims []Claim) bool {
	return slices.ContainsFunc(claims, func(c Claim) bool {
		return !slices.Contains([]Field{Cash, RealizedPnL, PositionQty, PositionAvgCost, TradeMade}, c.Field)
	})
}

// Trades lists, once each, the trades whose records Judge will look up.
func Trades(claims []Claim) []Trade {
	var trades []Trade
	seen := map[Trade]bool{}
	for _, c := range claims {
		if (c.Field == TradeMade || c.Field == PositionPnL || c.Field == PositionAvgCost) && !seen[c.trade()] {
			seen[c.trade()] = true
			trades = append(trades, c.trade())
		}
	}
	return trades
}
