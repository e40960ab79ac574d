package account

import (
	"errors"
	"time"

	"attest/internal/money"
)

// trailingStop is where a stop lies that trails a price by a percentage.
func trailingStop(best, percent money.Amount) money.Amount { return movedBy(best, percent.Neg()) }

// isMovedBy reports whether a price would raise a trailing stop.
func (r Request) isMovedBy(price money.Amount) bool {
	return r.Trails() && trailingStop(price, r.TrailsByPct).Above(r.StopPrice)
}

// follows reports whether a candle's high is one that a trailing stop follows. It
// does even if the candle began too early to fill the order as that now stands.
func (r *Resting) follows(candle *Candle) bool {
	return r.Trails() && candle.traded() && !candle.Time.Before(r.Placed)
}

// trailQuotes raises the trailing stops that live prices have moved.
func (d *draft) trailQuotes(quotes map[Symbol]Quote, now time.Time) {
	for _, r := range d.Open {
		quote, quoted := quotes[r.Symbol]
		if quoted && r.isMovedBy(quote.Touch(r.Side)) && !d.isWild(r.Symbol, quote) {
			stop := trailingStop(quote.Touch(r.Side), r.TrailsByPct)
			d.record(Trailed{OrderID: r.ID, StopPrice: stop, Time: now, MarketData: MarketData{Quote: &quote}})
		}
	}
}

// trailCandle raises the trailing stops of a coin as its path turns down, at the start of rest.
func (d *draft) trailCandle(symbol Symbol, candle *SourcedCandle, rest Path) {
	for _, r := range d.Open {
		if r.Symbol == symbol && r.follows(&candle.Candle) && r.isMovedBy(rest[0]) {
			d.record(Trailed{
				OrderID: r.ID, StopPrice: trailingStop(rest[0], r.TrailsByPct), Time: candle.Time,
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
