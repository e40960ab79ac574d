package model_test

import (
	"math/big"
	"time"

	"attest/internal/test/model"
)

// These steps take a position past zero, in ways that chance alone seldom comes to.

// flipAtOnce may first add to the position, or trip the switch, which must refuse the flip and pass the close.
func (s *simulation) flipAtOnce() {
	entry, usual := s.openAfresh(pick(s, "1", "5")), s.world.Settings
	if more := entry; s.chance(50) {
		more.Leverage = model.Number(pick(s, "", "1", "5"))
		s.sendOnce(more)
		entry.Notional = s.scaled(entry.Notional, 200, 200, 2)
	}
	if s.chance(30) {
		strict := usual
		strict.MaxDailyLoss = model.Number("0.01")
		s.configure(strict)
	}
	s.send(s.against(entry, 180))
	s.send(s.against(entry, 40))
	s.configure(usual)
}

// flipFromACandle rests an order against a position. That may shrink or go meanwhile, so that the order opens more.
func (s *simulation) flipFromACandle() {
	entry := s.openAfresh(pick(s, "1", "5"))
	usual, percent := s.usual[entry.Coin], pick[int64](s, 98, 102)
	waiting, price := s.against(entry, pick[int64](s, 90, 180, 180)), s.scaled(usual, percent, percent, 12)
	if (percent > 100) == (waiting.Side == model.Buy) {
		waiting.Stop = price
	} else {
		waiting.Limit, waiting.GTC = price, true
	}
	s.sendOnce(waiting)
	switch s.random.IntN(4) {
	case 0:
		s.closePosition(entry.Coin)
	case 1:
		s.sendOnce(s.against(entry, 50))
	}
	s.swingAndReturn(entry.Coin, usual, s.scaled(price, 100+(percent-100)/2, 100+(percent-100)/2, 14))
	s.readPortfolio()
}

// against is an order for a percentage of an entry's notional, on the other side.
func (s *simulation) against(entry model.Order, percent int64) model.Order {
	o := model.Order{Session: "a", Coin: entry.Coin, Side: model.Opposite(entry.Side)}
	o.Notional = s.scaled(entry.Notional, percent, percent, 2)
	if percent > 100 {
		o.Leverage, o.StopLossPct = model.Number(pick(s, "", "3")), model.Number(pick(s, "", "5"))
	}
	return o
}

// openAfresh replaces some coin's position with a small one at the usual price, and returns the order.
func (s *simulation) openAfresh(leverage string) model.Order {
	s.endOutages()
	s.resume()
	s.moveClock(time.Minute)
	entry := model.Order{Session: "a", Coin: pick(s, s.coins...), Side: pick(s, model.Buy, model.Sell)}
	entry.Notional, entry.Leverage = s.scaled(big.NewRat(300, 1), 60, 100, 2), model.Number(leverage)
	usual := s.usual[entry.Coin]
	s.list(entry.Coin, usual, usual)
	s.closePosition(entry.Coin)
	s.sendOnce(entry)
	return entry
}
