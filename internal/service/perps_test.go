package service_test

import (
	"testing"

	"attest/internal/diagnose/sandbox"
)

func playPerps(t *testing.T, scenario func(*sandbox.Script)) {
	t.Helper()
	must(t, sandbox.Play(t.Context(), func(s *sandbox.Script) {
		s.Frictionless()
		s.PricePerp("SOL", "100", "100", "")
		s.Do("create_account", `"name": "desk", "market": "perps"`).Says("summary", "Opened perps account desk")
		s.Who.Account = "desk"
		scenario(s)
	}))
}

func TestAPerpetualsOrderSaysWhatItDidToThePosition(t *testing.T) {
	playPerps(t, func(s *sandbox.Script) {
		short := `"symbol": "SOLUSDT.P", "side": "SHORT", "notional": 1000, "leverage": "5x"`
		s.Do("paper_order", short+`, "dry_run": true`).Says("summary", "leave the account short 10 SOL at 5x")
		s.Do("paper_order", short+`, "stop_loss": "+3%", "take_profit": "-10%"`).
			Filled("market=perps symbol=SOL-PERP side=sell leverage=5 exits.0.stop_price=103 exits.1.limit_price=90").
			Says("summary", "now short 10 SOL at 5x (margin 200.00, liquidation price 119.40)")
		s.Portfolio().Has("positions.0.side=short positions.0.quantity=10 positions.0.entry_price=100").
			Has("positions.0.value=200 limits.max_leverage=10 funding_paid=0")
		s.Do("set_exits", `"symbol": "SOL", "stop_loss": 125`).Says("warnings.0", "beyond the liquidation price")
		s.Do("amend_order", `"order_id": 4, "stop_price": 110`).Has("status=open warnings.#=0")
		s.Buy("SOL", `"notional": "50%"`).Filled("closed_quantity=5 reduce_only=true")
		s.Buy("SOL", `"quantity": 7`).Filled("closed_quantity=5").
			Says("summary", "That closed the SOL short, and the account is now long 2 SOL at 5x")
		s.Sell("SOL", `"quantity": 9, "reduce_only": true`).Filled("quantity=2 cash=10000 liquidation_price=absent")
	})
}

func TestAWaitingEntryTellsItsLiquidationPrice(t *testing.T) {
	playPerps(t, func(s *sandbox.Script) {
		s.Buy("SOL", `"quantity": 10, "leverage": 10, "limit_price": 99.5, "time_in_force": "gtc", "stop_loss": 90`).
			Has("status=open reserved_cash=99.5 liquidation_price=90").
			Says("warnings.0", "beyond the liquidation price")
	})
}

func TestAStopThatCanDoHarmGetsAWarning(t *testing.T) {
	playPerps(t, func(s *sandbox.Script) {
		s.Settings("slippage_bps: 5", "dedupe_window_seconds: 0")
		s.Buy("SOL", `"quantity": 9, "leverage": 10`).Says("summary", "liquidation price 90.4975")
		s.Sell("SOL", `"quantity": 9, "stop_price": 90.52`).
			Says("warnings", "would fill beyond the liquidation price").Says("warnings", "not reduce_only")
		s.Sell("SOL", `"quantity": 1`).Has("warnings.#=1")
		s.Sell("SOL", `"quantity": "all"`).Says("warnings.0", "Order 2 (sell 9 SOL, stop 90.52) is still open")

		s.Buy("SOL", `"quantity": 9`).Filled("")
		s.Buy("SOL", `"quantity": 1, "limit_price": 50, "time_in_force": "gtc"`).Has("status=open")
		s.Do("paper_order", `"symbol": "SOL", "close_position": true, "cancel_leftovers": true`).
			Filled("warnings.#=1").Says("warnings.0", "cancelled: 1")
		s.Portfolio().Has("open_orders.#=1 open_orders.0.side=buy")
	})
}

func TestAPerpetualsBadArgumentsAreRefused(t *testing.T) {
	playPerps(t, func(s *sandbox.Script) {
		for _, leverage := range []string{`0`, `0.5`, `-2`, `1001`, `2.555`, `"high"`, `"x"`} {
			s.Buy("SOL", `"quantity": 1, "leverage": `+leverage).Rejected("invalid_order")
		}
		s.Buy("SOL", `"quantity": 1, "leverage": 10.01`).Rejected("leverage_too_high")
		s.Buy("1000PEPE", `"quantity": 1`).Rejected("unsupported_symbol").Says("reason", "use PEPE")
		s.Sell("SOL", `"quantity": 1, "take_profit": "100%"`).Rejected("invalid_order")
		s.Sell("SOL", `"quantity": 1, "stop_loss": 90`).Rejected("invalid_order").Says("reason", "Set it above 100")
		s.Sell("SOL", `"notional": "all", "leverage": 3`).Filled("quantity=300 cash=0")
		s.Buy("SOL", `"notional": "all"`).Rejected("invalid_order").Says("reason", `send quantity "all"`)
		s.Buy("SOL", `"quantity": 1, "stop_loss": 90`).Rejected("invalid_order").Says("reason", "set_exits")
	})
}

func TestASpotAccountSaysHowToGetAPerpsOne(t *testing.T) {
	playPerps(t, func(s *sandbox.Script) {
		s.Who.Account = ""
		for _, refused := range []sandbox.Answer{
			s.Sell("SOL", `"quantity": 1`).Rejected("insufficient_position"),
			s.Do("paper_order", `"symbol": "SOL", "side": "short", "quantity": 1`).Rejected("invalid_order"),
			s.Buy("SOL", `"quantity": 1, "leverage": 2`).Rejected("invalid_order"),
			s.Buy("SOL-PERP", `"quantity": 1`).Rejected("unsupported_symbol"),
		} {
			refused.Has("market=absent").Says("reason", "--market perps")
		}
	})
}

func TestTheSettingMarketNeverChangesAnAccount(t *testing.T) {
	playPerps(t, func(s *sandbox.Script) {
		s.Who.Account = ""
		s.Buy("SOL", `"quantity": 1`).Filled("symbol=SOLUSDT")
		s.Frictionless("market: perps", "allowed_symbols: [SOL-PERP]")
		s.Must(s.Restart())
		s.Buy("SOL", `"quantity": 1`).Filled("symbol=SOLUSDT")
		s.Do("create_account", `"name": "new"`)
		s.Who.Account = "new"
		s.Do("reset", "")
		s.Sell("SOL", `"quantity": 1`).Filled("symbol=SOL-PERP")
		s.Sell("BTC", `"quantity": 1`).Rejected("symbol_not_allowed")
	})
}

func TestAMissingAccountIsNotCalledASpotOne(t *testing.T) {
	playPerps(t, func(s *sandbox.Script) {
		s.Who.Account = "dsek"
		for _, c := range [][2]string{
			{"paper_order", `"symbol": "SOL", "side": "short", "quantity": 1`},
			{"paper_order", `"symbol": "SOL", "side": "buy", "quantity": 1, "leverage": 2`},
			{"get_quote", `"symbol": "SOL-PERP"`},
			{"set_leverage", `"symbol": "SOL", "leverage": 2`},
			{"get_clock", ""},
			{"close_all_positions", ""},
		} {
			s.Do(c[0], c[1]).Rejected("unknown_account")
		}
		s.Who.Market = "stocks"
		s.Portfolio().Rejected("unknown_account")
	})
}
