package sandbox

import (
	"time"

	"attest/internal/account"
	"attest/internal/money"
	"attest/internal/nyse"
)

// PriceStock sets a stock's bid and ask. While the market is closed, its price is the close of its
// last minute, or this bid if it has no minute in the last week.
func (s *Sandbox) PriceStock(ticker, bid, ask string) { s.Stocks.Set(ticker, bid, ask) }

// StockMinute gives a stock a minute in which it traded at just one price.
func (s *Sandbox) StockMinute(ticker string, opens time.Time, price string) {
	p := money.MustParse(price)
	s.Stocks.AddCandles(ticker, account.Candle{Time: opens, Open: p, High: p, Low: p, Close: p, Volume: money.Int(100)})
}

// CloseStock sets the price at which a stock closes the session under way or, while the market is closed, the last.
func (s *Sandbox) CloseStock(ticker, price string) {
	s.StockMinute(ticker, nyse.Latest(s.Now()).Closes.Add(-time.Minute), price)
}

// WaitForOpen moves the clock to the next session's open, which it returns.
func (s *Sandbox) WaitForOpen() time.Time {
	s.Wait(nyse.From(nyse.Latest(s.Now()).Closes).Opens.Sub(s.Now()))
	return s.Now()
}

// WaitForClose moves the clock to the next closing bell, which it returns.
func (s *Sandbox) WaitForClose() time.Time {
	s.Wait(nyse.From(s.Now()).Closes.Sub(s.Now()))
	return s.Now()
}
