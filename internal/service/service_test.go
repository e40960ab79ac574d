package service_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"attest/internal/api"
	"attest/internal/diagnose/sandbox"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func play(t *testing.T, scenario func(*sandbox.Script)) {
	t.Helper()
	must(t, sandbox.Play(t.Context(), scenario))
}

func TestBadArgumentsNameTheirCauseAndChangeNothing(t *testing.T) {
	const buy = `"symbol": "SOL", "side": "buy", `
	play(t, func(s *sandbox.Script) {
		s.Buy("SOL", `"quantity": 3`).Filled("")
		before, requests := s.Portfolio(), s.Requests()
		for arguments, cause := range map[string]string{
			`"side": "buy", "quantity": 1`:                    "symbol is required",
			`"symbol": "SOL", "quantity": 1`:                  "side is required",
			`"symbol": "SOL", "side": "short", "quantity": 1`: "side must be buy or sell",
			buy + `"note": "no size"`:                         "Give a size",
			buy + `"quantity": 0`:                             "Give a size above zero",
			buy + `"quantity": 1, "notional": 100`:            "not both",
			buy + `"quantity": -1`:                            "quantity must be above zero",
			buy + `"quantity": "NaN"`:                         `quantity "NaN" is not a number`,
			buy + `"quantity": true`:                          `quantity "true" is not a number`,
			buy + `"quantity": [1]`:                           "quantity must be a single value",
			buy + `"quantity": "0,001"`:                       "write decimals with a point",
			buy + `"quantity": 1e-9`:                          "smallest quantity",
			buy + `"quantity": "all"`:                         "for sells only",
			buy + `"quantity": "$500"`:                        "is a sum of money",
			buy + `"notional": 1.1e18`:                        "limit of 1e18",
			buy + `"notional": 1e999999999`:                   "too many digits",
			buy + `"quantity": 1, "limit_price": 0`:           "limit_price must be above zero",
			buy + `"quantity": 1, "dry_run": "maybe"`:         "dry_run must be true or false",
			buy + `"quantity": 1, "leverage": 10`:             "takes no leverage",
			buy + `"quantity": 1, "post_only": true`:          `no argument "post_only"`,
			buy + `"quantity": 1,`:                            "must be a JSON object",

			buy + `"quantity": 1, "client_order_id": "` + strings.Repeat("x", 129) + `"`:       "at most 128",
			buy + `"quantity": 1, "note": "` + strings.Repeat("x", api.MaxArgumentBytes) + `"`: "8 MiB",
		} {
			s.Do("paper_order", arguments).Rejected("invalid_order").Says("reason", cause)
		}
		s.Buy("ETH/BTC", `"quantity": 1`).Rejected("unsupported_symbol").Says("reason", "USDT")
		s.Do("reset", `"amount": 0`).Rejected("invalid_argument").Says("reason", "above zero")
		s.Do("reset", `"amount": 2e12`).Rejected("invalid_argument").Says("reason", "at most")
		s.Do("reset", `"balance": 5`).Rejected("invalid_argument").Says("reason", "It takes: amount")
		s.Expect(s.Requests() == requests, "an exchange was asked")
		after := s.Portfolio()
		s.Expect(string(after.JSON) == string(before.JSON), "%s became %s", before.JSON, after.JSON)
	})
}

func TestSizesAsModelsSendThem(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		s.Frictionless()
		for _, size := range []string{
			`"notional": 1000.5`, `"notional": "$1,000.50"`, `"notional": "1000.5 USDT"`,
			`"notional": 1.0005e3, "quantity": 0`,
			`"quantity": "10.005 SOL", "notional": null`,
			`"quantity": 10.005000009, "limit_price": "", "leverage": null`,
		} {
			s.Buy("SOL", size).Filled("quantity=10.005 notional=1000.5")
		}
	})
}

func TestANoteIsCutBetweenCharacters(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		s.Buy("SOL", fmt.Sprintf(`"quantity": 1, "note": %q`, strings.Repeat("é", 501))).Filled("")
		s.Portfolio().Has("recent_fills.0.note=" + strings.Repeat("é", 500))
	})
}

func TestAReadWarnsOfAnUnknownArgument(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		s.Do("get_pnl", `"period": "week"`).Has("total_pnl=0").Says("warnings.0", `"period"`)
	})
}

func TestAccountNames(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		create := func(name string) sandbox.Answer { return s.Do("create_account", fmt.Sprintf(`"name": %q`, name)) }
		for _, name := range []string{"my account", "../up", "-flag", "café", strings.Repeat("a", 65)} {
			create(name).Rejected("invalid_argument").Says("reason", "letters, digits")
		}
		create("momentum").Has("status=done")
		create("momentum").Rejected("account_exists")
		// config.yaml could not tell these two apart.
		create("Momentum").Rejected("account_exists")
	})
}

func TestARetryIDReturnsTheFirstOrderButLeavesTheDuplicateGuardOn(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		s.Who.RetryID = "call-1"
		s.Buy("SOL", `"quantity": 1`).Filled("replayed=false")
		s.Buy("SOL", `"quantity": 1`).Filled("replayed=true order_id=1")
		s.Who.RetryID = "call-2"
		s.Buy("SOL", `"quantity": 1`).Rejected("possible_duplicate")
	})
}

func TestBrokenSettingsOpenNoAccount(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		s.Settings("starting_balance: 50", "  fee_bps: 1")
		s.Buy("SOL", `"quantity": 1`).Rejected("bad_config").Says("reason", "line 3")
		s.Portfolio().Rejected("bad_config")
		s.Settings("starting_balance: 50")
		s.Portfolio().Has("cash=50")
	})
}

func TestTurningTheClockBackLiftsNothing(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		s.Buy("SOL", `"quantity": 9`).Filled("")
		s.Price("SOL", "1", "1")
		s.Portfolio().Has("kill_switch.tripped=true")
		s.Wait(-48 * time.Hour)
		s.Buy("BTC", `"notional": 5`).Rejected("kill_switch").Says("warnings.0", "clock is behind")
	})
}

func TestToolsOfferNothingOfTheOwners(t *testing.T) {
	text := api.Instructions
	for _, tool := range api.Tools() {
		schema, err := json.Marshal(tool.Schema(api.TextOrNumber()))
		must(t, err)
		if text += tool.Description + string(schema); tool.Role == api.Owner {
			t.Errorf("%s is offered to the model", tool.Name)
		}
	}
	for _, command := range []string{"attest resume", "attest reset", "write-off"} {
		if strings.Contains(text, command) {
			t.Errorf("the model is told of %q", command)
		}
	}
}
