package account

import (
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
	maxReplayInterval = 366 * 24 * 60 * 60
)

func (o Order) wellFormed() error {
	negative := slices.ContainsFunc([]money.Amount{
		o.Quantity, o.Notional, o.LimitPrice, o.StopPrice, o.StopLoss, o.TakeProfit,
		o.Terms.FeeBps, o.Terms.SlippageBps,
	}, money.Amount.IsNegative)
	sized := o.Quantity.IsZero() != o.Notional.IsZero()
	if o.All {
		sized = o.Side == Sell && o.Quantity.IsZero() && o.Notional.IsZero()
	}
	sided := o.Side == Buy || o.Side == Sell
	printableID := !strings.ContainsFunc(o.ClientOrderID, unicode.IsControl)
	if negative || !sized || !sided || !o.Symbol.wellFormed() || !printableID {
		return errors.New("its order is malformed")
	}
	return nil
}

func (s Symbol) wellFormed() bool {
	const tickerCharacters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	coin := s.Coin()
	isTicker := strings.Trim(coin, tickerCharacters) == ""
	return coin != "" && s == SpotSymbol(coin) && len(coin) <= maxStoredName && isTicker
}

func (m MarketData) wellFormed(side Side) error {
	var sound bool
	switch candle, quote := m.Candle, m.Quote; {
	case candle != nil && quote == nil:
		sound = candle.Low.IsPositive() && candle.Open.IsPositive() && !candle.High.Below(candle.Low)
	case quote != nil && candle == nil:
		sound = quote.Bid.IsPositive() && !quote.Ask.Below(quote.Bid)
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

func (r *Replay) wellFormed() error {
	if r != nil && (r.IntervalSeconds < 1 || r.IntervalSeconds > maxReplayInterval || !isName(r.Recording) ||
		slices.ContainsFunc(r.Symbols, func(s Symbol) bool { return !s.wellFormed() })) {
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
