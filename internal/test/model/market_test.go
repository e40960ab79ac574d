package model_test

import (
	"math/big"
	"slices"
	"time"

	"attest/internal/account"
	feed "attest/internal/market"
	"attest/internal/money"
	"attest/internal/test/model"
)

// pairRules are each coin's tick, lot, minimum size and minimum value.
var pairRules = map[string][4]string{
	"BTC": {"0.001", "0.00001", "0.0002", "5"}, "ETH": {"0.0001", "0.0025", "", ""},
	"SOL": {"", "", "0.5", "100"}, "DOGE": {},
}

func amount(n *big.Rat) money.Amount {
	if n == nil {
		return money.Zero
	}
	return money.MustParse(model.Text(n))
}

func (s *simulation) setRules() {
	for coin, r := range pairRules {
		s.setPairRules(coin, model.Rules{
			Tick: model.Number(r[0]), Lot: model.Number(r[1]),
			MinQuantity: model.Number(r[2]), MinNotional: model.Number(r[3]),
		})
	}
}

func (s *simulation) setPairRules(coin string, r model.Rules) {
	s.world.Rules[coin] = r
	for _, exchange := range s.sources() {
		exchange.SetRules(coin, account.PairRules{
			Tick: amount(r.Tick), Lot: amount(r.Lot),
			MinQuantity: amount(r.MinQuantity), MinNotional: amount(r.MinNotional),
		})
	}
}

// levels makes one side of a book, each price between two percentages of the one before.
func (s *simulation) levels(coin string, price *big.Rat, low, high int64) (levels []model.Level) {
	depth := new(big.Rat).Quo(big.NewRat(500, 1), s.usual[coin])
	for range 1 + s.random.IntN(6) {
		levels = append(levels, model.Level{Price: price, Quantity: s.scaled(depth, 10, 100, 8)})
		price = s.scaled(price, low, high, 18)
	}
	return levels
}

func spellLevels(levels []model.Level) (rows [][2]string) {
	for _, level := range levels {
		rows = append(rows, [2]string{model.Text(level.Price), model.Text(level.Quantity)})
	}
	return rows
}

// notablePrice is one of a few, so that orders, quotes and candles often meet exactly.
func (s *simulation) notablePrice(coin string) *big.Rat {
	return s.percentOfUsual(coin, pick(s, s.notablePercents...))
}

func (s *simulation) percentOfUsual(coin string, percent int64) *big.Rat {
	return s.scaled(s.usual[coin], percent, percent, 12)
}

func (s *simulation) failCandles(down bool) {
	if down && s.perps {
		s.relist() // See delist.
	}
	s.note("all candles fail: %t", down)
	s.world.CandlesDown = down
	for _, exchange := range s.sources() {
		if exchange.FailCandlesAfter(-1); down {
			exchange.FailCandlesAfter(0)
		}
	}
}

// failCandlesOf makes one coin's candles fail, and every other's work. An empty coin is none.
func (s *simulation) failCandlesOf(failing string) {
	s.note("the candles of %q fail", failing)
	s.world.CandlesFailOf = failing
	for _, exchange := range s.sources() {
		for _, coin := range s.coins {
			exchange.FailCandlesOf(coin, coin == failing)
		}
	}
}

func (s *simulation) spoilCandles() { s.failCandlesOf(s.likelyHeldCoin()) }

// tradeDuring gives the time that has just passed a few candles. The exchanges lack the rest.
func (s *simulation) tradeDuring(span time.Duration) {
	var minutes []time.Time
	for range min(3, span/time.Minute) {
		minutes = append(minutes, s.world.Now.Add(-time.Duration(s.random.Int64N(int64(span)))).Truncate(time.Minute))
	}
	// The last hour of a day gives the next its start.
	if midnight := s.world.Now.Truncate(day); s.world.Now.Sub(midnight) < span && s.chance(85) {
		late := midnight.Add(-pick(s, time.Minute, time.Minute, time.Hour, time.Hour+time.Minute))
		// An exchange adds no candle to a time that may have been settled.
		minutes = append(minutes, feed.Latest(late, s.world.Now.Add(-span).Truncate(time.Minute)))
	}
	for _, coin := range s.coins {
		if _, listed := s.world.Quotes[coin]; !listed {
			continue
		}
		for _, minute := range minutes {
			if s.chance(90) {
				s.publish(coin, minute)
			}
		}
		s.publishLatest(coin)
	}
}

// publishLatest leaves no gap so recent that settling would wait for it to be filled.
func (s *simulation) publishLatest(coin string) {
	for back := range time.Duration(2) {
		s.publish(coin, s.world.Now.Truncate(time.Minute).Add(-(back+1)*time.Minute))
	}
}

// publish gives a coin a candle for a minute, unless it has one.
func (s *simulation) publish(coin string, minute time.Time) {
	if _, found := model.FindCandle(s.world.Candles[coin], minute); !found {
		s.addCandle(coin, s.randomCandle(coin, minute))
	}
}

// addCandle never replaces a candle, since one that was published may have been settled.
func (s *simulation) addCandle(coin string, c model.Candle) {
	i, found := model.FindCandle(s.world.Candles[coin], c.Time)
	if found {
		return
	}
	s.note("%s at %s: %s, volume %t", coin, c.Time, c, c.HasVolume)
	if s.perps {
		c.Mark = s.randomMarks(c)
	}
	s.world.Candles[coin] = slices.Insert(s.world.Candles[coin], i, c)
	if _, listed := s.world.Quotes[coin]; listed {
		s.serve(coin, c)
	}
}

func (s *simulation) serve(coin string, candles ...model.Candle) {
	for _, c := range candles {
		served := pricesOf(c)
		if c.HasVolume {
			served.Volume = money.Int(1)
		}
		if c.Mark != nil {
			m := pricesOf(*c.Mark)
			served.Mark = &account.MarkCandle{Open: m.Open, High: m.High, Low: m.Low, Close: m.Close}
			s.AddPerpCandles(coin, served)
			continue
		}
		for _, exchange := range s.sources() {
			exchange.AddCandles(coin, served)
		}
	}
}

func pricesOf(c model.Candle) account.Candle {
	open := amount(c.Open)
	if c.High == c.Low { // Most are flat.
		return account.Candle{Time: c.Time, Open: open, High: open, Low: open, Close: open}
	}
	return account.Candle{Time: c.Time, Open: open, High: amount(c.High), Low: amount(c.Low), Close: amount(c.Close)}
}

// randomCandle is often flat, so that orders live a while, and otherwise wild enough for an entry and its exits.
func (s *simulation) randomCandle(coin string, minute time.Time) model.Candle {
	usual := s.usual[coin]
	prices := []*big.Rat{usual}
	if s.chance(25) {
		prices[0] = s.notablePrice(coin)
	}
	for range pick(s, 0, 0, 0, 1, 2, 4, 6) {
		if s.chance(67) {
			prices = append(prices, s.notablePrice(coin))
		} else {
			prices = append(prices, s.around(usual, 10, 12))
		}
	}
	c := model.Candle{
		Time: minute, HasVolume: s.chance(80), Open: prices[0], Close: pick(s, prices[0], pick(s, prices...)),
		High: slices.MaxFunc(prices, (*big.Rat).Cmp), Low: slices.MinFunc(prices, (*big.Rat).Cmp),
	}
	// A minute without a trade cannot be the high of a real hour, but here it would be, and so raise trailing
	// stops. At the lowest price of all it still shows that such a minute fills nothing.
	if c.HasVolume = c.HasVolume || s.perps || s.stocks; !c.HasVolume && c.High.Cmp(c.Low) == 0 {
		lowest := s.scaled(usual, 40, 40, 12)
		c.Open, c.High, c.Low, c.Close = lowest, lowest, lowest, lowest
	}
	return c
}
