package audit_test

import (
	"errors"
	"fmt"
	"maps"
	"math/big"
	"strings"
)

// strangersStocks is the stranger's verifier of a stocks account: that of coins, with what format 4 adds.
type strangersStocks struct {
	strangersBooks
	// atMidnight are the books before the first fill, split or dividend of a date.
	atMidnight map[any]*strangersBooks
}

func (b *strangersStocks) apply(kind any, data object) error {
	order := data.in("order")
	date, _, _ := strings.Cut(fmt.Sprint(data["time"]), "T")
	if b.atMidnight[date] == nil && (kind == "filled" || kind == "split" || kind == "dividend") {
		b.atMidnight[date] = &strangersBooks{cash: b.cash, held: maps.Clone(b.held)}
	}
	switch queuedAt := order.num("queued_at"); {
	case data["basis"] == "midnight" && b.atMidnight[data["date"]] != nil:
		return b.atMidnight[data["date"]].apply(kind, data)
	case kind == "split":
		return b.split(data)
	case kind == "dividend":
		held, _ := b.position(data["symbol"])
		b.cash = add(b.cash, mul(held, data.num("rate")))
		return errors.Join(same("quantity", data, held), same("cash", data, b.cash))
	case (kind == "placed" || kind == "amended") && order["side"] == "buy" && queuedAt.Sign() > 0:
		b.open[order["id"]] = data
		notional := mul(data.num("size"), slip(order, queuedAt))
		return same("reserved", data, add(notional, bps(order, "fee_bps", notional)))
	case kind == "filled" && data["candle"] != nil && b.open[order["id"]] != nil:
		return b.fillInCandle(order, data)
	}
	return b.strangersBooks.apply(kind, data)
}

func (b *strangersStocks) split(data object) error {
	scaled := func(quantity *big.Rat) *big.Rat {
		return down(div(mul(quantity, data.num("new")), data.num("old")), big.NewRat(1, 1e8))
	}
	symbol := data["symbol"]
	before, _ := b.position(symbol)
	b.held[symbol] = scaled(before)
	for _, placed := range b.open {
		if placed.in("order")["symbol"] == symbol {
			placed["size"] = scaled(placed.num("size")).FloatString(8)
		}
	}
	return errors.Join(same("before", data, before), same("quantity", data, b.held[symbol]))
}

func (b *strangersStocks) fillInCandle(order, data object) error {
	held, _ := b.position(order["symbol"])
	quantity, price := fromOpenOrder(order, data, b.open[order["id"]], held)
	delete(b.open, order["id"])
	open, opensSession := data.in("candle").num("open"), data.in("candle")["opens_session"] == true
	switch {
	case order["queued_at"] != nil && (order["gtc"] != true || opensSession && !worse(order, open, price)):
		if price = slip(order, open); order["notional"] != nil && order["limit_price"] == nil {
			quantity = down(div(order.num("notional"), open), big.NewRat(1, 1e8))
		}
	case opensSession && order["stop_price"] == nil && worse(order, price, open):
		price = open
	}
	return b.book(order, data, quantity, price, mul(quantity, price))
}
