package service_test

import (
	"fmt"
	"testing"

	"attest/internal/account"
	"attest/internal/diagnose/sandbox"
)

const waitingBuy = `"quantity": 0.1, "limit_price": 90, "time_in_force": "gtc"`

func TestAtMost200OrdersRest(t *testing.T) {
	const exits = `, "stop_loss": 50, "take_profit": 150`
	play(t, func(s *sandbox.Script) {
		s.Frictionless()
		for range account.MaxOpenOrders - 1 {
			s.Buy("SOL", waitingBuy).Has("status=open")
		}
		s.Buy("SOL", waitingBuy+exits).Rejected("too_many_orders").Says("reason", "would make 201")
		s.Buy("SOL", `"quantity": 1`+exits).Rejected("too_many_orders")
		s.Buy("SOL", waitingBuy).Has("status=open order_id=200")
		s.Buy("SOL", waitingBuy).Rejected("too_many_orders")
		s.Buy("SOL", `"quantity": 1`).Filled("")
		s.Sell("SOL", `"quantity": 1, "stop_price": 50`).Rejected("too_many_orders")

		// A waiting buy keeps room for both of its exits.
		s.Do("cancel_order", `"order_id": 1`).Has("status=cancelled")
		s.Do("cancel_order", `"order_id": 2`).Has("status=cancelled")
		s.Buy("SOL", `"quantity": 1, "stop_price": 110`+exits).Has("status=open")
		s.Buy("SOL", waitingBuy).Rejected("too_many_orders")
		s.Price("SOL", "110", "110")
		s.Portfolio().Has("open_orders.#=200")
		s.Do("verify", "").Has("ok=true")
	})
}

func TestOrdersComeInPagesAndByFilter(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		s.Frictionless()
		for range 8 {
			s.Buy("BTC", `"notional": 10`).Filled("")
			s.Buy("SOL", `"notional": 10`).Filled("")
			s.Buy("SOL", waitingBuy).Has("status=open")
		}
		s.Do("cancel_order", `"order_id": "#3"`).Has("status=cancelled")
		for _, c := range []struct{ arguments, want string }{
			{``, "orders.#=20 orders.0.order_id=24 next_cursor=5"},
			{`"cursor": "5"`, "orders.#=4 orders.0.order_id=4 orders.1.status=cancelled next_cursor=null"},
			{`"limit": 24`, "orders.#=24 next_cursor=null"},
			{`"limit": 500`, "orders.#=24"},
			{`"status": "OPEN"`, "orders.#=7 orders.0.reserved_cash=9 orders.0.price=null"},
			{`"status": "canceled"`, "orders.#=1 orders.0.order_id=3 orders.0.reserved_cash=absent"},
			{`"symbol": "btc/usdt"`, "orders.#=8 orders.0.order_id=22"},
			{`"symbol": "BTC", "status": "open"`, "orders.#=0 next_cursor=null"},
			{`"order_id": 7`, "orders.#=1 orders.0.price=50000"},
			{`"status": "pending"`, "code=invalid_argument"},
			{`"limit": 501`, "code=invalid_argument"},
			{`"cursor": "the next one"`, "code=invalid_argument"},
			{`"status": "filled", "symbol": "SOL", "limit": 3, "cursor": 17`,
				"orders.#=3 orders.0.order_id=14 next_cursor=8"},
		} {
			s.Do("get_orders", c.arguments).Has(c.want)
		}
		s.Do("reset", "").Has("status=done")
		s.Do("get_orders", "").Has("orders.#=0")
	})
}

func TestOnlyAnOpenOrderIsCancelled(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		s.Buy("SOL", `"quantity": 1, "stop_loss": 90, "take_profit": 110, "client_order_id": "entry"`).
			Filled("exits.#=2 exits.0.parent_order_id=1")
		s.Do("cancel_order", `"client_order_id": "entry"`).Rejected("order_not_open").Has("original.status=filled")
		s.Do("cancel_order", `"order_id": 4`).Rejected("unknown_order")
		s.Do("cancel_order", "").Rejected("invalid_argument")
		s.Do("cancel_order", `"order_id": 2`).Has("status=cancelled")
		s.Do("cancel_order", `"order_id": 2`).Rejected("order_not_open")
		s.Portfolio().Has("open_orders.#=1 open_orders.0.limit_price=110")
	})
}

func TestAListOfQuotes(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		quote := func(list string) sandbox.Answer { return s.Do("get_quote", fmt.Sprintf(`"symbol": %q`, list)) }
		quote("sol, BTC/USDT,SOL").Has("quotes.#=2 quotes.0.symbol=SOLUSDT quotes.1.ask=50000 bid=absent")
		quote("BTC,").Has("quotes.#=1")
		quote("BTC").Has("quotes=absent bid=49990")
		quote("BTC,NOPE").Has("quotes.#=1 unquoted.0=NOPEUSDT").Says("warnings.0", "NOPEUSDT has no live price")
		quote("NOPE,NADA").Rejected("no_quote")
		quote("BTC,ETH/BTC").Rejected("unsupported_symbol")
		quote(" , ").Rejected("invalid_argument")

		hundred := "BTC"
		for i := range 99 {
			hundred += fmt.Sprint(",COIN", i)
		}
		quote(hundred).Has("quotes.#=1 unquoted.#=99")
		quote(hundred+",SOL").Rejected("invalid_argument").Says("reason", "100")
	})
}
