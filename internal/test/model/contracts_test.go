package model_test

import (
	"math/big"
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/test/model"
)

// listContracts gives each coin three tiers: by quantity at OKX, and by notional with deductions at Hyperliquid.
func (s *simulation) listContracts() {
	s.world.Contracts = map[model.Listing]*model.Contract{}
	s.world.TradedAt = map[string]string{}
	n := model.Number
	for i, coin := range s.coins {
		s.tradeAt(s.venues[i%2], coin)
		worth := func(sum string) *big.Rat {
			return n(new(big.Rat).Quo(n(sum), n(usualPrices[coin])).FloatString(4))
		}
		s.setTiers(model.OKX, coin,
			model.Tier{MaxQuantity: worth("600"), MaxLeverage: n("100"), Maintenance: n("0.004"), Deduction: n("0")},
			model.Tier{MaxQuantity: worth("1500"), MaxLeverage: n("40"), Maintenance: n("0.01"), Deduction: n("0")},
			model.Tier{MaxLeverage: n("20"), Maintenance: n("0.02"), Deduction: n("0")})
		s.setTiers(model.Hyperliquid, coin,
			model.Tier{MaxNotional: n("500"), MaxLeverage: n("40"), Maintenance: n("0.0125"), Deduction: n("0")},
			model.Tier{MaxNotional: n("2000"), MaxLeverage: n("25"), Maintenance: n("0.02"), Deduction: n("3.75")},
			model.Tier{MaxLeverage: n("10"), Maintenance: n("0.05"), Deduction: n("63.75")})
	}
	s.announceFunding(s.world.Now)
}

func (s *simulation) tradeAt(home, coin string) {
	s.note("%s is traded at %s", coin, home)
	s.world.TradedAt[coin] = home
	for _, venue := range s.venues {
		s.source(venue).Halt(coin, venue != home)
	}
	s.forgetMarket()
}

// changeVenue moves the trading of a coin while it may be held. A position stays behind, and can only be closed.
func (s *simulation) changeVenue() {
	s.endOutages()
	coin := s.likelyHeldCoin()
	s.inEachAccount(func() {
		s.compare("cancel_order", api.Args{"all": true, "symbol": coin}, s.caughtUp().CancelAll(coin))
	})
	s.tradeAt(s.venues[1-slices.Index(s.venues, s.world.TradedAt[coin])], coin)
	s.moveClock(pick(s, time.Second, time.Hour, 9*time.Hour))
	s.inEachAccount(func() {
		s.readPortfolio()
		if s.account().Held(coin).Sign() > 0 {
			more := model.Size{Notional: s.scaled(big.NewRat(200, 1), 60, 100, 2)}
			s.sendOnce(model.Order{Session: "a", Coin: coin, Side: s.account().HeldSide(coin), Size: more})
			s.closePosition(coin)
			s.tally["position outlasted its venue's trading"]++
		}
	})
}

func (s *simulation) setTiers(venue, coin string, tiers ...model.Tier) {
	s.world.Contracts[model.Listing{Venue: venue, Coin: coin}] = &model.Contract{Tiers: tiers}
	var served []account.Tier
	for _, t := range tiers {
		served = append(served, account.Tier{
			MaxQuantity: amount(t.MaxQuantity), MaxNotional: amount(t.MaxNotional), MaxLeverage: amount(t.MaxLeverage),
			Maintenance: account.Maintenance{Rate: amount(t.Maintenance), Deduction: amount(t.Deduction)},
		})
	}
	s.Venues[venue].SetTiers(coin, served...)
}

func (s *simulation) contract(venue, coin string) *model.Contract {
	return s.world.Contracts[model.Listing{Venue: venue, Coin: coin}]
}

// moveMark gives each venue a mark of its own, near the ask.
func (s *simulation) moveMark(coin string) {
	for _, venue := range s.venues {
		ask := s.world.Quotes[coin].Ask
		s.setMark(venue, coin, pick(s, ask, s.scaled(ask, 99, 101, 14)))
	}
}

func (s *simulation) setMark(venue, coin string, mark *big.Rat) {
	s.note("%s marks %s at %s", venue, coin, mark)
	s.contract(venue, coin).Mark = mark
	s.Venues[venue].SetMark(coin, model.Text(mark))
}

// randomMarks follow a candle's trades exactly, or with a shorter or a longer wick on each side.
func (s *simulation) randomMarks(c model.Candle) *model.Candle {
	bodyLow, bodyHigh := c.Open, c.Close
	if bodyLow.Cmp(bodyHigh) > 0 {
		bodyLow, bodyHigh = bodyHigh, bodyLow
	}
	marks := c
	marks.Low = pick(s, c.Low, c.Low, bodyLow, s.scaled(c.Low, 99, 100, 18))
	marks.High = pick(s, c.High, c.High, bodyHigh, s.scaled(c.High, 100, 101, 18))
	marks.Close = pick(s, c.Close, marks.Low, marks.High)
	s.note("  with marks %s", marks)
	return &marks
}

// announceFunding gives each contract its rates up to the first after a time. OKX's come at irregular
// times. Hyperliquid announces none, so an irregular one would be waited for where it does not come.
func (s *simulation) announceFunding(until time.Time) {
	for _, coin := range s.coins {
		for _, venue := range s.venues {
			contract, last := s.contract(venue, coin), s.world.Now.Truncate(day)
			if n := len(contract.Funding); n > 0 {
				last = contract.Funding[n-1].Time
			}
			for !last.After(until) {
				next := last.Add(8 * time.Hour)
				if venue == model.OKX {
					next = last.Add(pick(s, 8*time.Hour, 4*time.Hour, time.Hour, 37*time.Minute))
					next = pick(s, next, next.Truncate(8*time.Hour).Add(8*time.Hour))
				}
				s.addFunding(venue, coin, next)
				last = next
			}
		}
	}
}

func (s *simulation) addFunding(venue, coin string, at time.Time) {
	rate := model.Number(pick(s, "0.0001", "-0.0001", "0.00003217", "-0.00071", "0", "0.0075", "-0.02", "0.03"))
	s.note("%s funds %s at %s with %s", venue, coin, at, rate)
	contract := s.contract(venue, coin)
	contract.Funding = append(contract.Funding, model.Funding{Time: at, Rate: rate})
	s.Venues[venue].AddFunding(coin, account.FundingRate{Time: at, Rate: amount(rate)})
	s.publish(coin, at.Add(-pick(s, time.Minute, time.Minute, 20*time.Minute)))
}
