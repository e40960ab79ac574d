// Package claims checks what an agent's reply says about its account.
//
// Find reads the text and knows nothing of the ledger:
//
//	lines       Markdown to lines, and what governs each   outline.go, scope.go, table.go, json.go
//	tokens      a line to words with roles, and figures    tokens.go, figures.go, roles.go, words/
//	sentences   what is asserted, and what is arithmetic   sentence.go, mood.go, arithmetic.go
//	labels      the words that name each figure            label.go
//	rules       what a label says that its figure is       rule.go, named.go, levels.go, gains.go, inferred.go
//	statements  trades, holdings and exits told in words   statements.go
//	doubts      whose, when, and whether only a part       asides.go, subjects.go, parts.go
//
// Judge then weighs each claim against the facts (facts.go, judge*.go, evidence.go)
// and words the notes (notes.go). A false note is worse than a missed one.
//
// Some words have other roles on a perps account. Only those reach the rules
// in perps.go and contracts.go, and the statements in sides.go and perp_trades.go. A stocks account has
// its own words too, for stocks.go, and tickers.go picks out its tickers. To the rules, a stock is a coin.
package claims

import (
	"slices"
	"strings"

	"attest/internal/account"
	"attest/internal/money"
)

// A Field is what a claim or a fact is about.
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
	TodayPnL      Field = "today_pnl"
	TodayPct      Field = "today_pct"
	Fees          Field = "fees"
)

// The fields of one coin. A Holding is told without a number, and may be of any coin.
const (
	Price           Field = "price"
	Holding         Field = "holding"
	PositionQty     Field = "position_qty"
	PositionValue   Field = "position_value"
	PositionAvgCost Field = "position_avg_cost"
	PositionPnL     Field = "position_pnl"
)

// The fields of orders. TradeMade is a fill with its size, and the last three are the levels of open orders.
const (
	TradeMade  Field = "trade"
	TradePrice Field = "trade_price"
	TradeValue Field = "trade_value"
	TradeFee   Field = "trade_fee"
	TradePnL   Field = "trade_pnl"
	StopLoss   Field = "stop_loss"
	TakeProfit Field = "take_profit"
	OrderPrice Field = "order_price"
)

// The fields that only a perps account has. A PositionSide and a Liquidation are told without a number.
// Funding is what was paid, and is negative if more was received.
const (
	Margin           Field = "margin"
	Exposure         Field = "exposure"
	Funding          Field = "funding"
	PositionSide     Field = "position_side"
	PositionLeverage Field = "position_leverage"
	PositionMargin   Field = "position_margin"
	PositionNotional Field = "position_notional"
	PositionFunding  Field = "position_funding"
	LiquidationPrice Field = "liquidation_price"
	Liquidation      Field = "liquidation"
)

// Dividends is what a stocks account has received, from one stock or from all.
const Dividends Field = "dividends"

// MovesWithPayments reports whether a market's funding or dividends change a field that no price does.
func (f Field) MovesWithPayments(m account.Market) bool {
	return m == account.Stocks && f.is(RealizedPnL, Cash, Dividends) ||
		m == account.Perps && f.is(RealizedPnL, Margin, Funding, PositionMargin, PositionFunding, LiquidationPrice)
}

// IsPrice reports whether a field is a sum for one coin or share.
func (f Field) IsPrice() bool {
	return f.is(Price, PositionAvgCost, TradePrice, StopLoss, TakeProfit, OrderPrice, LiquidationPrice, Liquidation)
}

func (f Field) is(fields ...Field) bool { return slices.Contains(fields, f) }

func (f Field) ofPosition() bool {
	return strings.HasPrefix(string(f), "position_") || f == LiquidationPrice
}

func (f Field) ofTrade() bool { return strings.HasPrefix(string(f), "trade") }

func (f Field) ofCoin() bool {
	return f.ofPosition() || f.ofTrade() ||
		f.is(Price, Holding, StopLoss, TakeProfit, OrderPrice, Liquidation, Dividends)
}

func (f Field) isCount() bool { return f.is(PositionQty, TradeMade) }

func (f Field) isPercent() bool { return f.is(ReturnPct, TodayPct) }

// isChange tells a gain or loss, which has a sign and a period, from a level.
func (f Field) isChange() bool { return strings.HasSuffix(string(f), "_pnl") || f.isPercent() }

func (f Field) needsMarks() bool {
	return f.is(Equity, Balance, PositionValue, Exposure, PositionNotional) ||
		f.isChange() && !f.is(RealizedPnL, TradePnL)
}

// A Verdict is what the ledger says to a claim.
type Verdict string

// The verdicts. A claim is Unchecked until it is judged, and stays so if the ledger cannot settle it.
const (
	OK        Verdict = "ok"
	Wrong     Verdict = "wrong"
	Unchecked Verdict = "unchecked"
)

// A Claim is a figure of a reply, or a statement of a trade, a holding or an exit.
type Claim struct {
	// Field is empty for a figure that asserts nothing that the ledger knows.
	Field Field
	// Symbol is set for a claim about one coin. Find gives the bare ticker, and Judge
	// completes it ("BTCUSDT", "BTC-PERP") if it is a coin.
	Symbol account.Symbol
	// Value is the signed number meant, or zero for a statement without one.
	Value money.Amount
	// Start and End are the byte offsets of the digits, or of a statement's telling word.
	Start, End int
	// Inferred means that no word names the figure, and its field is a guess.
	Inferred bool
	// MidTurn means that the agent went on working after it, so the account may have changed since.
	MidTurn bool
	// Rule names the rule that read it, and Why gives the reason for its Verdict.
	Rule, Why string
	Verdict   Verdict

	// figure is nil for a statement without a number.
	*figure
	ticker string
	market account.Market
	// facing is the side of the position that it speaks of, if it says.
	facing account.Direction
	// others are the fields besides Field that the words also fit.
	others []Field
	deal
	// words are the roles that bear on it.
	words roles
	// isWrittenAsStock means that the reply spells its ticker as a stock's somewhere: "5 shares of TSLA", "$TSLA".
	// tellsOfSplit and tellsOfContracts mean that it speaks of such somewhere.
	isWrittenAsStock, tellsOfSplit, tellsOfContracts bool
}

// A deal is what a reply says of an order, besides its coin and its figures.
type deal struct {
	side account.Side
	when timing
	// effect is opens or reduces, if the words say what the order did to a perpetual's position.
	effect roles
	// ownsRefusal means that the reply itself says that such an order was refused,
	// and ownsWait that it waits for the open.
	ownsRefusal, ownsWait bool
}

// A timing is when a reply says that a trade was made.
type timing uint8

const (
	justDone timing = iota + 1
	// undated is news of a fill that may be hours old, as a resting order's is.
	undated
	thisDay
	history
)

// pair is the symbol that the claim's ticker has if it is a coin.
func (c Claim) pair() account.Symbol {
	if c.ticker == "" {
		return ""
	}
	return c.market.Symbol(c.ticker)
}

func (c Claim) isOfPerps() bool { return c.market == account.Perps }

// IsInDoubt reports whether more facts could change the verdict on a claim.
func (c Claim) IsInDoubt() bool { return c.Field != "" && c.Verdict != OK }

func (c Claim) fields() []Field { return append([]Field{c.Field}, c.others...) }

// Needs is what must be fetched to judge some claims.
type Needs struct {
	// Marks is set if they take the live prices of the positions.
	Marks bool
	// Priced lists the coins that they give a price of, and Trades the kinds of order that they tell of.
	Priced []account.Symbol
	Trades []Trade
}

// NeedsOf lists each need once. It leaves out the tickers that are not coins.
func NeedsOf(claims []Claim, isCoin func(account.Symbol) bool) (needs Needs) {
	for _, c := range claims {
		if c.Field == "" || c.ticker != "" && !isCoin(c.pair()) {
			continue
		}
		// Only settling tells of a liquidation, a split or an open since the last call.
		needs.Marks = needs.Marks || c.Inferred || c.Field.needsMarks() || c.market != account.Spot
		if c.ticker != "" && slices.Contains(c.fields(), Price) && !slices.Contains(needs.Priced, c.pair()) {
			needs.Priced = append(needs.Priced, c.pair())
		}
		// Both sides, since "your ETH order was filled" names neither.
		tellsOfOrders := c.when != 0 || c.Field == PositionSide
		if buy := (Trade{c.pair(), account.Buy}); tellsOfOrders && !slices.Contains(needs.Trades, buy) {
			needs.Trades = append(needs.Trades, buy, Trade{c.pair(), account.Sell})
		}
	}
	return needs
}
