package account

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"attest/internal/money"
)

// A Resting order waits for the market to reach its price.
type Resting struct {
	Order `json:"order"`
	// Size is the quantity that it trades. It is zero for an order for all of a position.
	Size money.Amount `json:"size,omitzero"`
	// Opens is the part of that which a perpetual's order was admitted to open.
	Opens money.Amount `json:"opens,omitzero"`
	// Reserved is the cash that it holds back.
	Reserved money.Amount `json:"reserved,omitzero"`
	// Source is the exchange whose quote it was placed against.
	Source string `json:"source"`
	// From is the earliest that a candle may have opened to fill it.
	From time.Time `json:"from"`
	// RestOfCandle is all that it sees of the candle that opened at From, if it was placed or moved inside that.
	RestOfCandle Path `json:"rest_of_candle,omitempty"`
}

// OwnPrice is the stop or the limit that a resting order waits at.
func (r Request) OwnPrice() money.Amount {
	if r.IsStop() {
		return r.StopPrice
	}
	return r.LimitPrice
}

// resting returns an order as it would rest with a quantity.
func (s State) resting(o Order, quantity money.Amount, source string) Resting {
	r := Resting{Order: o, Source: source, From: o.Placed}
	if !o.All {
		r.Size = quantity
	}
	if s.Market == Perps {
		r.Opens = s.opening(o.Request, quantity)
	}
	r.Reserved = s.cashNeeded(o, currentRules.expectedTrade(o, quantity))
	return r
}

// AsItStands returns the request of an open order with the quantity that it would trade now, so one that
// only closes is cut to what is held. An order for the whole position, or that is sized at the open, keeps its size.
func (s State) AsItStands(r Resting) Request {
	if r.All || r.isSizedAtOpen() {
		return r.Request
	}
	return r.Sized(s.SizeNow(r))
}

// SizeNow is the quantity that an open order would trade now.
func (s State) SizeNow(r Resting) money.Amount {
	return currentRules.tradeOf(&s, &r, money.Zero).Quantity
}

// places is how many of the account's open orders a resting one counts as: it
// may turn into its two exits.
func (r Request) places() int { return max(1, r.ExitCount()) }

func (s State) placesTaken() (places int) {
	for i := range s.Open {
		places += s.Open[i].places()
	}
	return places
}

// ReservedCash is the part of cash that resting orders hold back.
func (s State) ReservedCash() (reserved money.Amount) {
	for i := range s.Open {
		reserved = reserved.Add(s.Open[i].Reserved)
	}
	return reserved
}

// FreeCash is the cash that can be spent.
func (s State) FreeCash() money.Amount { return s.Cash.Sub(s.ReservedCash()) }

// changingPositions lists those that time alone can change, in alphabetical order: by funding and
// liquidation, or by splits and dividends.
func (s State) changingPositions() []Symbol {
	if s.Market == Spot {
		return nil
	}
	return s.Held()
}

// Watched lists the symbols that time can act on, in alphabetical order: those
// that have a resting order, and the perpetuals or stocks held.
func (s State) Watched() []Symbol {
	symbols := s.changingPositions()
	for i := range s.Open {
		symbols = append(symbols, s.Open[i].Symbol)
	}
	slices.Sort(symbols)
	return slices.Compact(symbols)
}

// Followed lists the symbols that are held or watched, in alphabetical order.
func (s State) Followed() []Symbol {
	symbols := append(s.Held(), s.Watched()...)
	slices.Sort(symbols)
	return slices.Compact(symbols)
}

// Resting returns the open order with an id.
func (s State) Resting(id int64) (Resting, bool) {
	i, open := s.findOpen(id)
	if !open {
		return Resting{}, false
	}
	return s.Open[i], true
}

func (s State) findOpen(id int64) (int, bool) {
	return slices.BinarySearchFunc(s.Open, id, func(r Resting, id int64) int { return cmp.Compare(r.ID, id) })
}

// close takes an order off the open ones, and reports whether it was there.
func (s *State) close(id int64) bool {
	i, open := s.findOpen(id)
	if open {
		s.Open = slices.Delete(s.Open, i, i+1)
	}
	return open
}

// Cancel withdraws the open orders that pass a test.
func Cancel(s State, which func(Resting) bool, reason string, now time.Time) []Event {
	return s.cancel(now, reason, which)
}

// WithID returns a test for one order.
func WithID(id int64) func(Resting) bool { return func(r Resting) bool { return r.ID == id } }

func (s State) cancel(at time.Time, reason string, which func(Resting) bool) (events []Event) {
	for _, r := range s.Open {
		if which(r) {
			events = append(events, Cancelled{Resting: r, Time: at, Reason: reason})
		}
	}
	return events
}

// Placed is an order beginning to rest.
type Placed struct {
	Resting
	// Mark is what the coin already held was valued at, if max_position_notional counted it.
	Mark money.Amount `json:"mark,omitzero"`
}

// placed returns the event of an admitted order that rests.
func (s State) placed(p proposal) Placed {
	e := Placed{Resting: s.resting(p.Order, p.quantity, p.data.Quote.Source)}
	if s.needsMark(p.Order, p.quantity) {
		e.Mark = p.mark()
	}
	return e
}

func (s State) needsMark(o Order, quantity money.Amount) bool {
	_, held := s.Positions[o.Symbol]
	return held && !o.Terms.MaxPositionNotional.IsZero() && s.IncreasesExposure(o.Sized(quantity))
}

// Kind implements Event.
func (Placed) Kind() string { return "placed" }

// Standing implements OrderEvent.
func (e Placed) Standing() (Order, Status) { return e.Order, StatusOpen }

func (e Placed) apply(s *State) error {
	s.Open = append(s.Open, e.Resting)
	return s.takeOrder(e.Order, e.Size)
}

// Cancelled is a resting order ending without a trade.
type Cancelled struct {
	Resting
	Time   time.Time `json:"time"`
	Reason string    `json:"reason"`
}

// Kind implements Event.
func (Cancelled) Kind() string { return "cancelled" }

// Standing implements OrderEvent.
func (e Cancelled) Standing() (Order, Status) { return e.Order, StatusCancelled }

func (e Cancelled) apply(s *State) error {
	if !s.close(e.ID) {
		return errors.New("it cancels an order that is not open")
	}
	return nil
}
