package account

import (
	"errors"
	"time"

	"attest/internal/money"
)

// trailingStop is where a stop of this side lies that trails a price by a percentage.
func (side Side) trailingStop(best, percent money.Amount) money.Amount {
	return movedBy(best, side.against(percent))
}

// stopBehind is where a trailing stop would lie if a price were the best so far.
func (r Request) stopBehind(best money.Amount) money.Amount {
	return r.Side.trailingStop(best, r.TrailsByPct)
}

// isMovedBy reports whether a price would tighten a trailing stop.
func (r Request) isMovedBy(price money.Amount) bool {
	return r.Trails() && r.Side.worse(r.StopPrice, r.stopBehind(price))
}

// isMovedIn is isMovedBy for a candle's best price: its high for a long's stop, and its low for a short's.
func (r Request) isMovedIn(candle *Candle) bool {
	best, _ := r.Side.extremes(candle)
	return r.isMovedBy(best)
}

// follows reports whether a candle is one that a trailing stop follows. It
// does even if the candle began too early to fill the order as that now stands.
func (r *Resting) follows(candle *Candle) bool {
	return r.Trails() && candle.traded() && !candle.Time.Before(r.Placed)
}

// trailQuotes tightens the trailing stops that live prices have moved.
func (d *draft) trailQuotes(quotes map[Symbol]Quote, now time.Time) {
	for _, r := range d.Open {
		quote, quoted := quotes[r.Symbol]
		if quoted && quote.Basis == "" && r.isMovedBy(quote.Touch(r.Side)) && !d.isWild(r.Symbol, quote) {
			stop := r.stopBehind(quote.Touch(r.Side))
			d.record(Trailed{OrderID: r.ID, StopPrice: stop, Time: now, MarketData: MarketData{Quote: &quote}})
		}
	}
}

// trailCandle tightens the trailing stops of a coin that its path turns against, at the start of rest.
func (d *draft) trailCandle(symbol Symbol, candle *SourcedCandle, rest Path) {
	for _, r := range d.Open {
		turns := len(rest) == 1 || r.Side.worse(rest[1], rest[0])
		if r.Symbol == symbol && turns && r.follows(&candle.Candle) && r.isMovedBy(rest[0]) {
			d.record(Trailed{
				OrderID: r.ID, StopPrice: r.stopBehind(rest[0]), Time: candle.Time,
				MarketData: MarketData{Candle: candle}, RestOfCandle: rest,
			})
		}
	}
}

// Trailed is a trailing stop following a new best price.
type Trailed struct {
	OrderID   int64        `json:"order_id"`
	StopPrice money.Amount `json:"stop_price"`
	Time      time.Time    `json:"time"`
	MarketData
	// RestOfCandle starts at the best price, if a candle gave that.
	RestOfCandle Path `json:"rest_of_candle,omitempty"`
}

// Kind implements Event.
func (Trailed) Kind() string { return "trailed" }

func (e Trailed) apply(s *State) error {
	i, open := s.findOpen(e.OrderID)
	if !open || !s.Open[i].Trails() {
		return errors.New("it moves a trailing stop that is not open")
	}
	r := &s.Open[i]
	r.StopPrice = e.StopPrice
	// Prices from before the move must not meet the new stop.
	if !e.Time.Before(r.From) {
		r.From, r.RestOfCandle = e.Time, e.RestOfCandle
	}
	return nil
}
