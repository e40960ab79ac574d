package audit_test

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"strings"
)

// This verifier follows docs/reference/journal.md and shares no code with attest. It
// checks the chain and the money.

type object map[string]any

func (o object) in(key string) object { inner, _ := o[key].(map[string]any); return inner }

// num is an amount, and 0 if the field is left out.
func (o object) num(key string) *big.Rat {
	if amount, ok := new(big.Rat).SetString(fmt.Sprint(o[key])); ok {
		return amount
	}
	return new(big.Rat)
}

func add(a, b *big.Rat) *big.Rat { return new(big.Rat).Add(a, b) }
func sub(a, b *big.Rat) *big.Rat { return new(big.Rat).Sub(a, b) }
func mul(a, b *big.Rat) *big.Rat { return new(big.Rat).Mul(a, b) }
func div(a, b *big.Rat) *big.Rat { return new(big.Rat).Quo(a, b) }

func down(a, step *big.Rat) *big.Rat {
	steps := div(a, step)
	return mul(new(big.Rat).SetInt(new(big.Int).Quo(steps.Num(), steps.Denom())), step)
}

func same(figure string, data object, worked *big.Rat) error {
	if data.num(figure).Cmp(worked) != 0 {
		return fmt.Errorf("%s is %v, not %s", figure, data[figure], worked.FloatString(30))
	}
	return nil
}

type strangersBooks struct {
	cash       *big.Rat
	held, cost map[any]*big.Rat
	open       map[any]object
}

// strangerVerifies returns an export's head hash and final cash.
func strangerVerifies(export string) (head string, cash *big.Rat, err error) {
	lines := strings.Split(strings.TrimSpace(export), "\n")
	var books interface {
		apply(kind any, data object) error
		balance() *big.Rat
	} = new(strangersBooks)
	if strings.Contains(lines[1], `"market":"perps"`) {
		books = new(strangersPerps)
	} else if strings.Contains(lines[1], `"market":"stocks"`) {
		books = &strangersStocks{atMidnight: map[any]*strangersBooks{}}
	}
	for i, line := range lines[1 : len(lines)-1] {
		text, entry := []byte(line[83:len(line)-1]), object{}
		hash := fmt.Sprintf("%x", sha256.Sum256(text))
		readable := json.Unmarshal(text, &entry) == nil
		if !readable || line[9:73] != hash || entry["prev"] != head || entry["seq"] != float64(i+1) {
			return "", nil, fmt.Errorf("entry %d breaks the chain", i+1)
		}
		if err := books.apply(entry["kind"], entry.in("data")); err != nil {
			return "", nil, fmt.Errorf("entry %d: %w", i+1, err)
		}
		head = hash
	}
	closing := fmt.Sprintf(`{"entries":%d,"head":%q}`, len(lines)-2, head)
	if lines[0] != `{"attest_export":1}` || lines[len(lines)-1] != closing {
		return "", nil, errors.New("the export is not whole")
	}
	return head, books.balance(), nil
}

func (b *strangersBooks) balance() *big.Rat { return b.cash }

func (b *strangersBooks) apply(kind any, data object) error {
	switch order := data.in("order"); kind {
	case "opened", "reset":
		*b = strangersBooks{data.num("balance"), map[any]*big.Rat{}, map[any]*big.Rat{}, map[any]object{}}
	case "trailed":
		stop := b.open[data["order_id"]]
		if stop == nil {
			return errors.New("no such order is open")
		}
		best := data.in("quote").num("bid")
		if data["candle"] != nil {
			best = firstOfRest(data)
		}
		if fmt.Sprint(data["time"]) >= fmt.Sprint(stop["from"]) {
			stop["from"], stop["rest_of_candle"] = data["time"], data["rest_of_candle"]
		}
		return same("stop_price", data, sub(best, percent(best, stop.in("order").num("trails_by_pct"))))
	case "day_started", "peaked", "drawdown_tripped":
		if data["marks"] != nil {
			return same("equity", data, b.equity(data.in("marks")))
		}
	case "placed", "amended":
		if b.open[order["id"]] = data; order["side"] == "buy" {
			notional := mul(data.num("size"), slip(order, add(order.num("stop_price"), order.num("limit_price"))))
			return same("reserved", data, add(notional, bps(order, "fee_bps", notional)))
		}
	case "cancelled":
		delete(b.open, order["id"])
	case "written_off":
		held, cost := b.position(data["symbol"])
		b.held[data["symbol"]], b.cost[data["symbol"]] = nil, nil
		return errors.Join(same("quantity", data, held), same("cost", data, cost))
	case "filled":
		return b.fill(order, data)
	}
	return nil
}

func (b *strangersBooks) equity(marks object) *big.Rat {
	equity := b.cash
	for symbol := range b.held {
		held, _ := b.position(symbol)
		equity = add(equity, mul(held, marks.num(fmt.Sprint(symbol))))
	}
	return equity
}

func firstOfRest(data object) *big.Rat {
	return object{"first": data["rest_of_candle"].([]any)[0]}.num("first")
}

func percent(amount, share *big.Rat) *big.Rat { return div(mul(amount, share), big.NewRat(100, 1)) }

func (b *strangersBooks) position(symbol any) (held, cost *big.Rat) {
	return cmp.Or(b.held[symbol], new(big.Rat)), cmp.Or(b.cost[symbol], new(big.Rat))
}

func (b *strangersBooks) fill(order, data object) error {
	held, _ := b.position(order["symbol"])
	var quantity, price, notional *big.Rat
	placed := b.open[order["id"]]
	delete(b.open, order["id"])
	if placed != nil && placed.in("order")["limit_price"] == order["limit_price"] {
		quantity, price = fromOpenOrder(order, data, placed, held)
		notional = mul(quantity, price)
	} else {
		quantity, price, notional = atOnce(order, data, held, b.freeCash())
	}
	return b.book(order, data, quantity, price, notional)
}

func (b *strangersBooks) book(order, data object, quantity, price, notional *big.Rat) error {
	symbol := order["symbol"]
	held, cost := b.position(symbol)
	fee, realized := bps(order, "fee_bps", notional), new(big.Rat)
	if order["side"] == "buy" {
		b.cash = sub(b.cash, add(notional, fee))
		b.held[symbol], b.cost[symbol] = add(held, quantity), add(cost, add(notional, fee))
	} else {
		released := cost
		if quantity.Cmp(held) < 0 {
			released = down(div(mul(cost, quantity), held), big.NewRat(1, 1e18))
		}
		realized = sub(sub(notional, fee), released)
		b.cash = add(b.cash, sub(notional, fee))
		b.held[symbol], b.cost[symbol] = sub(held, quantity), sub(cost, released)
	}
	return errors.Join(same("quantity", data, quantity), same("price", data, price), same("notional", data, notional),
		same("fee", data, fee), same("realized_pnl", data, realized), same("cash", data, b.cash))
}

func (b *strangersBooks) freeCash() *big.Rat {
	free := b.cash
	for _, placed := range b.open {
		free = sub(free, placed.num("reserved"))
	}
	return free
}

func atOnce(order, data object, held, freeCash *big.Rat) (quantity, price, notional *big.Rat) {
	switch quantity = order.num("quantity"); {
	case order["all"] == true:
		quantity = held
	case order["all_cash"] == true && data["levels"] != nil:
		quantity = data.num("quantity")
	case order["all_cash"] == true:
		each := slip(order, touch(order, data))
		quantity = down(div(freeCash, add(each, bps(order, "fee_bps", each))), big.NewRat(1, 1e8))
	case order.num("percent").Sign() > 0:
		quantity = down(percent(held, order.num("percent")), big.NewRat(1, 1e8))
	case quantity.Sign() == 0:
		quantity = down(div(order.num("notional"), touch(order, data)), big.NewRat(1, 1e8))
	}
	if lot := data.in("pair_rules").num("lot"); lot.Sign() > 0 && (order["side"] == "buy" || quantity.Cmp(held) != 0) {
		quantity = down(quantity, lot)
	}
	levels, walked := data["levels"].([]any)
	if !walked {
		price = slip(order, touch(order, data))
		return quantity, price, mul(quantity, price)
	}
	notional = new(big.Rat)
	for _, item := range levels {
		level := object(item.(map[string]any))
		notional = add(notional, mul(level.num("price"), level.num("quantity")))
	}
	return quantity, down(add(div(notional, quantity), big.NewRat(1, 2e18)), big.NewRat(1, 1e18)), notional
}

func fromOpenOrder(order, data, placed object, held *big.Rat) (quantity, price *big.Rat) {
	size, open := placed.num("size"), data.in("candle").num("open")
	if rest, _ := placed["rest_of_candle"].([]any); len(rest) > 0 && placed["from"] == data["time"] {
		open = firstOfRest(placed)
	}
	if quantity = size; order["side"] == "sell" && (order["all"] == true || held.Cmp(size) < 0) {
		quantity = held
	}
	switch stop, candle := order.num("stop_price"), data.in("candle"); {
	case stop.Sign() == 0:
		return quantity, order.num("limit_price")
	case candle == nil:
		return quantity, slip(order, touch(order, data))
	case worse(order, open, stop):
		return quantity, slip(order, open)
	default:
		return quantity, slip(order, stop)
	}
}

func touch(order, data object) *big.Rat {
	return data.in("quote").num(map[any]string{"buy": "ask", "sell": "bid"}[order["side"]])
}

func worse(order object, a, b *big.Rat) bool {
	return a.Cmp(b) == map[any]int{"buy": 1, "sell": -1}[order["side"]]
}

func bps(order object, term string, amount *big.Rat) *big.Rat {
	return div(mul(amount, order.in("terms").num(term)), big.NewRat(10_000, 1))
}

func slip(order object, price *big.Rat) *big.Rat {
	slipped := add(price, bps(order, "slippage_bps", price))
	if order["side"] == "sell" {
		slipped = sub(price, bps(order, "slippage_bps", price))
	}
	if limit := order.num("limit_price"); limit.Sign() > 0 && worse(order, slipped, limit) {
		return limit
	}
	return slipped
}
