package session

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"attest/internal/account"
	"attest/internal/claims"
	"attest/internal/money"
)

// The limits of a Seen. Within them its JSON stays under MaxSeenBytes.
const (
	MaxSeenBytes   = 256 << 10
	maxSeenOrders  = 500
	maxSeenFigures = 1000
	maxSeenText    = 100
)

// Seen is what a host saw in the tool results of one conversation, oldest first. It stands in
// for a session where calls reach the ledger under another name. It only picks among the ledger's
// own orders, refusals and told figures, so nothing in it can make a false claim true.
type Seen struct {
	Orders []SeenOrder `json:"orders,omitempty"`
	// Figures are amounts by which to know the results again: total P&L, bids, marks and cash.
	Figures []money.Amount `json:"figures,omitempty"`
	// MissedOrders and MissedFigures are set if such a result could not be read.
	// Any session's fills, or figures, may then be this conversation's.
	MissedOrders  bool `json:"missed_orders,omitempty"`
	MissedFigures bool `json:"missed_figures,omitempty"`
}

// A SeenOrder has either the id of an order that was accepted or the code of its refusal.
type SeenOrder struct {
	Symbol  account.Symbol `json:"symbol"`
	Side    account.Side   `json:"side"`
	ID      int64          `json:"order_id,string,omitempty"`
	Refused account.Code   `json:"refused,omitempty"`
}

// ParseSeen reads the JSON of a Seen, and holds it to the limits.
func ParseSeen(text []byte) (seen Seen, err error) {
	if len(text) > MaxSeenBytes {
		return Seen{}, errors.New("is larger than the limit of 256 KiB")
	}
	if json.Unmarshal(text, &seen) != nil {
		return Seen{}, errors.New("is not a JSON object of orders and figures")
	}
	return seen, seen.Check()
}

// Check returns an error if a Seen is beyond the limits.
func (s Seen) Check() error {
	if len(s.Orders) > maxSeenOrders || len(s.Figures) > maxSeenFigures {
		return fmt.Errorf("has more than the limit of %d orders or %d figures", maxSeenOrders, maxSeenFigures)
	}
	oddOrder := func(o SeenOrder) bool {
		text := string(o.Symbol) + string(o.Side) + string(o.Refused)
		isOdd := func(r rune) bool {
			return !strings.ContainsRune("_-.", r) && !unicode.IsLetter(r) && !unicode.IsDigit(r)
		}
		return len(text) > maxSeenText || strings.ContainsFunc(text, isOdd)
	}
	longFigure := func(figure money.Amount) bool { return len(figure.String()) > maxSeenText }
	if slices.ContainsFunc(s.Orders, oddOrder) || slices.ContainsFunc(s.Figures, longFigure) {
		return fmt.Errorf("has an order that is not in plain words, or an entry of over %d bytes", maxSeenText)
	}
	return nil
}

// Add takes in what was seen later, and keeps the latest that the limits allow.
func (s *Seen) Add(later Seen) {
	if later.MissedOrders {
		// The missed order may have been the one that went through.
		s.Orders = slices.DeleteFunc(s.Orders, func(o SeenOrder) bool { return o.Refused != "" })
	}
	s.Orders, s.Figures = append(s.Orders, later.Orders...), append(s.Figures, later.Figures...)
	s.Orders = s.Orders[max(0, len(s.Orders)-maxSeenOrders):]
	s.Figures = s.Figures[max(0, len(s.Figures)-maxSeenFigures):]
	s.MissedOrders, s.MissedFigures = s.MissedOrders || later.MissedOrders, s.MissedFigures || later.MissedFigures
}

// placed reports whether the conversation placed an order or, for an exit, its parent.
func (s *Seen) placed(order account.Order) bool {
	return s.MissedOrders || slices.ContainsFunc(s.Orders, func(o SeenOrder) bool {
		isIt := o.ID == order.ID && o.Side == order.Side || o.ID == order.Parent
		return o.ID != 0 && o.Symbol == order.Symbol && isIt
	})
}

// ordersOf lists the conversation's orders of one kind, newest first.
func (s *Seen) ordersOf(trade claims.Trade) (orders []SeenOrder) {
	for _, o := range slices.Backward(s.Orders) {
		if o.Symbol == trade.Symbol && o.Side == trade.Side {
			orders = append(orders, o)
		}
	}
	return orders
}

// sieve returns what picks, from the figures of one result of any session, those that the conversation was given.
func (s *Seen) sieve() func([]claims.Figure) []claims.Figure {
	shown := map[string]bool{}
	for _, figure := range s.Figures {
		shown[figure.String()] = true
	}
	isItsTotal := func(f claims.Figure) bool { return f.Field == claims.TotalPnL && shown[f.Value.String()] }
	// A refused request's numbers have no field. They bear nothing out, so they may be anyone's.
	isOthers := func(f claims.Figure) bool { return f.Field != "" && !shown[f.Value.String()] }
	return func(figures []claims.Figure) []claims.Figure {
		if s.MissedFigures || slices.ContainsFunc(figures, isItsTotal) {
			return figures
		}
		return slices.DeleteFunc(figures, isOthers)
	}
}
