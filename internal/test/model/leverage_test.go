package model_test

import (
	"fmt"
	"math/big"
	"time"

	"attest/internal/api"
	"attest/internal/test/model"
)

// randomLeverage is mostly left out when an order adds, since another would be refused.
func (s *simulation) randomLeverage(o model.Order) *big.Rat {
	switch adds := s.account().Held(o.Coin).Sign() > 0 && !s.closes(o.Coin, o.Side); {
	case adds && s.chance(85):
		return nil
	case s.chance(3):
		return model.Number(pick(s, "0.5", "2.125", "101"))
	}
	return model.Number(pick(s, "", "", "1", "3", "7.77", "10", "20", "20", "33.3", "50", "100"))
}

// courtLiquidation opens a position on little margin, perhaps with a stop near its
// liquidation price, and then takes the market to that price or past it.
func (s *simulation) courtLiquidation() {
	lenient := s.world.Settings
	lenient.MaxLeverage, lenient.WalkBook = model.Number("50"), false
	lenient.AllowedCoins, lenient.MaxOrdersPerDay = nil, 0
	defer s.configure(s.world.Settings)
	s.configure(lenient)
	entry := s.openAfresh("20")
	coin, usual := entry.Coin, s.usual[entry.Coin]
	price := s.account().LiquidationPriceOf(coin)
	if price == nil || s.account().HeldSide(coin) != entry.Side || !s.isWithinSwing(coin, price) {
		return
	}
	// at is the price that lies so many hundredths of the way from the usual one to liquidation.
	at := func(hundredths int64) *big.Rat {
		way := s.scaled(new(big.Rat).Sub(price, usual), hundredths, hundredths, 20)
		return way.Add(way, usual)
	}
	if s.chance(65) {
		s.setExitsOf(coin, model.Exits{StopLoss: at(pick[int64](s, 30, 60, 90, 99, 100, 110))})
	}
	worst := at(pick[int64](s, 100, 100, 120, 99))
	if s.chance(35) {
		touch := pick(s, worst, at(95), usual)
		s.list(coin, touch, touch)
		for _, venue := range s.venues {
			s.setMark(venue, coin, worst)
		}
	} else {
		s.swingAndReturn(coin, usual, worst)
	}
	s.readPortfolio()
	s.list(coin, usual, usual)
}

// closePosition writes off one that the book is too thin for.
func (s *simulation) closePosition(coin string) {
	o := model.Order{Session: "a", Coin: coin, Side: model.Opposite(s.account().HeldSide(coin))}
	o.All, o.ClientID = true, fmt.Sprint("close-", s.random.Uint64())
	if s.sendOnce(o); s.account().Held(coin).Sign() > 0 {
		s.compare("write_off", api.Args{"symbol": coin}, s.caughtUp().WriteOff(coin))
	}
}

func (s *simulation) isWithinSwing(coin string, price *big.Rat) bool {
	usual := s.usual[coin]
	return price.Cmp(s.scaled(usual, 100-s.swing, 100-s.swing, 18)) > 0 &&
		price.Cmp(s.scaled(usual, 100+s.swing, 100+s.swing, 18)) < 0
}

// swingAndReturn lets one minute reach a price while nothing is running.
func (s *simulation) swingAndReturn(coin string, usual, worst *big.Rat) {
	c := model.Candle{
		Time: s.world.Now.Truncate(time.Minute).Add(time.Minute), HasVolume: true,
		Open: pick(s, usual, usual, usual, worst), High: usual, Low: worst, Close: usual,
	}
	if worst.Cmp(usual) > 0 {
		c.High, c.Low = worst, usual
	}
	s.addCandle(coin, c)
	s.moveClock(pick(s, 2*time.Minute, 2*time.Minute, time.Hour, 7*time.Hour))
}
