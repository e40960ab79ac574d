package market

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"attest/internal/account"
	"attest/internal/money"
)

const (
	// jumpPercent is how far a price may move before a second source has to confirm it.
	jumpPercent = 20
	// agreementPercent is how far apart two sources may be and still confirm each other.
	agreementPercent = 5
)

// An offer is one venue's sound quote, with the rest of its book if that was asked for.
type offer struct {
	from *venue
	account.Book
}

// An inquiry weighs the offers for one pair, so that one absurd tick is not traded.
//
// The coin may have two last accepted prices, and an offer has to be near both. The
// account's may be a jump that nobody could confirm, and the home's may be a first
// quote that had nothing to be compared with.
type inquiry struct {
	Pair
	// remembered is the home's last accepted price, or the zero value.
	remembered acceptedPrice

	// doubted are the offers that jumped, in the order in which they came.
	doubted []offer
	// agreed is the offer to go by, once there is one.
	agreed *offer
	// causes say why venues made no offer.
	causes map[*venue]error
}

func (f *Feed) inquire(pair Pair) *inquiry {
	return &inquiry{Pair: pair, remembered: f.remembered(pair)}
}

// admit refuses an offer that may be for another coin. One that confirms a jump
// cannot be, however far the price has moved.
func (q *inquiry) admit(o offer) error {
	err := q.checkSameCoin(o.Source, "bid", o.Bid)
	if err == nil || len(q.doubted) == 0 {
		return err
	}
	if q.confirmedBy(o) != nil || q.remembered.Bid.IsPositive() && isHalfToTwice(o.Bid, q.remembered.Bid) {
		return nil
	}
	return err
}

// hear takes in an offer that was admitted.
func (q *inquiry) hear(o offer) {
	if q.agreed = q.confirmedBy(o); q.agreed != nil {
		return
	}
	if _, jumped := q.jumpedFrom(o); jumped {
		q.doubted = append(q.doubted, o)
	} else {
		q.agreed = &o
	}
}

// confirmedBy returns the first doubted offer that a later one agrees with, or nil.
func (q *inquiry) confirmedBy(later offer) *offer {
	for i, o := range q.doubted {
		if isWithin(agreementPercent, o.Bid, later.Bid) && isWithin(agreementPercent, o.Ask, later.Ask) &&
			isWithin(agreementPercent, o.Mark, later.Mark) {
			return &q.doubted[i]
		}
	}
	return nil
}

// jumpedFrom returns a last accepted price that either side of an offer, or its mark, is too far from.
func (q *inquiry) jumpedFrom(o offer) (last money.Amount, jumped bool) {
	for _, last := range [...]money.Amount{q.remembered.Bid, q.LastPrice} {
		isFar := func(price money.Amount) bool { return !price.IsZero() && !isWithin(jumpPercent, price, last) }
		if last.IsPositive() && (isFar(o.Bid) || isFar(o.Ask) || isFar(o.Mark)) {
			return last, true
		}
	}
	return money.Zero, false
}

func isWithin(percent int64, price, reference money.Amount) bool {
	return price.Equal(reference) || !price.Sub(reference).Abs().Above(reference.Mul(money.New(percent, -2)))
}

// isDoneWith reports whether a venue has had its say.
func (q *inquiry) isDoneWith(v *venue) bool {
	return slices.ContainsFunc(q.doubted, func(o offer) bool { return o.from == v }) ||
		q.causes[v] != nil && !errors.As(q.causes[v], new(otherCoin))
}

// noteCauses keeps each venue's first reason for making no offer.
func (q *inquiry) noteCauses(causes map[*venue]error) {
	maps.Copy(causes, q.causes)
	q.causes = causes
}

// clone returns a copy that stays as it is while q hears more.
func (q *inquiry) clone() *inquiry {
	clone := *q
	clone.doubted = slices.Clone(q.doubted)
	return &clone
}

func (q *inquiry) warning() string {
	o := q.doubted[0]
	last, _ := q.jumpedFrom(o)
	return fmt.Sprintf("The price of %s on %s (%s) is over %d%% from the last accepted price of %s, "+
		"and no other source could confirm it.", q.Symbol.Coin(), o.Source, o.sides(), jumpPercent, last.Price())
}

func (q *inquiry) disagreement() error {
	last, _ := q.jumpedFrom(q.doubted[0])
	figures := make([]string, len(q.doubted))
	for i, o := range q.doubted {
		figures[i] = o.Source + ": " + o.sides()
	}
	return unusable("the price is over %d%% from the last accepted price of %s, and no two sources agree "+
		"within %d%%; %s", jumpPercent, last.Price(), agreementPercent, strings.Join(figures, "; "))
}

func (o offer) sides() string {
	sides := fmt.Sprintf("bid %s, ask %s", o.Bid.Price(), o.Ask.Price())
	if o.Mark.IsPositive() {
		sides += ", mark " + o.Mark.Price()
	}
	return sides
}
