package account

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"attest/internal/money"
)

// These checks stand between an entry that attest did not write, as in an
// imported journal, and the arithmetic and views that trust what is stored.

const (
	maxStoredName     = 300
	maxPathPoints     = 4
	maxReplayInterval = 366 * 24 * 60 * 60
)

func (o Order) wellFormed() error {
	terms := o.Terms
	negative := slices.ContainsFunc([]money.Amount{
		o.Quantity, o.Notional, o.Percent, o.LimitPrice, o.StopPrice, o.TrailsByPct, o.QueuedAt,
		o.StopLoss, o.TakeProfit, o.StopLossPct, o.TakeProfitPct, o.TrailPct,
		terms.FeeBps, terms.SlippageBps, terms.MaxPositionNotional, terms.MaxDrawdownPct,
		money.Int(terms.MaxOrdersPerDay),
	}, money.Amount.IsNegative)
	overWhole := slices.ContainsFunc([]money.Amount{o.Percent, o.TrailsByPct, o.StopLossPct, o.TrailPct},
		money.Int(100).Below)
	trailsAsStop := !o.Trails() || o.IsStop() && o.OnlyCloses()
	printable := !strings.ContainsFunc(o.ClientOrderID+o.Group, unicode.IsControl)
	named := o.Symbol.wellFormed() && !slices.ContainsFunc(terms.AllowedSymbols, isMalformed)
	if negative || overWhole || !o.hasOneSize() || !trailsAsStop || !printable || !named || !o.hasSoundMargin() {
		return errors.New("its order is malformed")
	}
	return nil
}

// hasOneSize reports whether a request has a side, and exactly one size that suits it.
func (r Request) hasOneSize() bool {
	sizes := 0
	for _, given := range []bool{!r.Quantity.IsZero(), !r.Notional.IsZero(), r.All, !r.Percent.IsZero(), r.AllCash} {
		if given {
			sizes++
		}
	}
	if r.Symbol.Market() == Perps {
		return sizes == 1 && (r.Side == Buy || r.Side == Sell)
	}
	return sizes == 1 && (r.Side == Buy && !r.isShare() || r.Side == Sell && !r.AllCash)
}

// hasSoundMargin reports whether what the margin's formulas divide by is above zero.
func (o Order) hasSoundMargin() bool {
	one, maintenance := money.Int(1), o.MarginTerms.Maintenance
	isLeverage := func(leverage money.Amount) bool { return leverage.IsZero() || !leverage.Below(one) }
	return isLeverage(o.Leverage) && isLeverage(o.MarginTerms.Leverage) &&
		!maintenance.Rate.IsNegative() && maintenance.Rate.Below(one) && !maintenance.Deduction.IsNegative()
}

func (e Funded) wellFormed() error {
	if !e.Mark.IsPositive() || !e.Rate.Abs().Below(money.Int(1)) {
		return errors.New("its mark or its rate is malformed")
	}
	return nil
}

func (e Placed) wellFormed() error {
	isNoPrice := func(price money.Amount) bool { return !price.IsPositive() }
	if len(e.RestOfCandle) > maxPathPoints || slices.ContainsFunc(e.RestOfCandle, isNoPrice) {
		return errors.New("its prices are malformed")
	}
	return cmp.Or(e.Order.wellFormed(), Origin{Source: e.Source}.wellFormed())
}

func isMalformed(s Symbol) bool { return !s.wellFormed() }

func (s Symbol) wellFormed() bool {
	const tickerCharacters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	coin := s.Coin()
	if s.Market() == Stocks {
		coin = strings.Replace(coin, ".", "", 1) // It may have a class, as BRK.B does.
	}
	isTicker := strings.Trim(coin, tickerCharacters) == ""
	return coin != "" && s == s.Market().Symbol(s.Coin()) && len(coin) <= maxStoredName && isTicker
}

func (m MarketData) wellFormed(side Side) error {
	var sound bool
	switch candle, quote := m.Candle, m.Quote; {
	case candle != nil && quote == nil:
		sound = candle.Low.IsPositive() && candle.Open.IsPositive() && !candle.High.Below(candle.Low) &&
			candle.marks().Low.IsPositive() && !candle.marks().High.Below(candle.marks().Low)
	case quote != nil && candle == nil:
		sound = quote.Bid.IsPositive() && !quote.Ask.Below(quote.Bid) && !quote.Mark.IsNegative()
	}
	for i, level := range m.Levels {
		inOrder := i == 0 || !side.worse(m.Levels[i-1].Price, level.Price)
		sound = sound && inOrder && level.Price.IsPositive() && level.Quantity.IsPositive()
	}
	pair := []money.Amount{m.PairRules.Tick, m.PairRules.Lot, m.PairRules.MinQuantity, m.PairRules.MinNotional}
	if !sound || m.Levels != nil && len(m.Levels) == 0 || slices.ContainsFunc(pair, money.Amount.IsNegative) {
		return errors.New("its prices are malformed")
	}
	return m.Origin().wellFormed()
}

func (o Origin) wellFormed() error {
	if !isName(o.Source) || !isName(o.Host) {
		return errors.New("the source of its price is malformed")
	}
	return nil
}

func (r *Replay) wellFormed(m Market) error {
	isForeign := func(s Symbol) bool { return isMalformed(s) || s.Market() != m }
	if r != nil && (r.IntervalSeconds < 1 || r.IntervalSeconds > maxReplayInterval || !isName(r.Recording) ||
		slices.ContainsFunc(slices.Concat(r.Symbols, r.Unfunded), isForeign)) {
		return errors.New("its replay is malformed")
	}
	return nil
}

func wellFormedDate(date string) error {
	if _, err := time.Parse(time.DateOnly, date); err != nil {
		return fmt.Errorf("%.40q is not a date", date)
	}
	return nil
}

func isName(text string) bool {
	return len(text) <= maxStoredName && !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) })
}
