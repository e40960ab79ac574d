package desk_test

import (
	"context"
	"encoding/json"
	"sync"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/diagnose/sandbox"
	"attest/internal/market"
	"attest/internal/market/synthetic"
	"attest/internal/service"
	"attest/internal/settings"
)

// A slowSource lets something happen while its answer is on the way.
type slowSource struct {
	*synthetic.Source
	meanwhile func()
}

func (s slowSource) Tickers(ctx context.Context, symbols []account.Symbol) (map[account.Symbol]market.Ticker, error) {
	defer s.meanwhile()
	return s.Source.Tickers(ctx, symbols)
}

// buyWhile buys one SOL through a second service on the script's ledger, and
// calls meanwhile during each of that service's requests for prices.
func buyWhile(s *sandbox.Script, meanwhile func()) sandbox.Answer {
	local := service.New(s.Home, service.World{Now: s.Now, Source: func(name string, _ settings.Market) market.Source {
		return slowSource{s.Exchanges[name], meanwhile}
	}})
	defer func() { s.Must(local.Close()) }()
	request := s.Who
	request.Operation = "paper_order"
	request.Arguments = json.RawMessage(`{"symbol": "SOL", "side": "buy", "quantity": 1}`)
	return s.Read(local.Call(s.Context, request))
}

func play(t *testing.T, scenario func(*sandbox.Script)) {
	t.Helper()
	if err := sandbox.Play(t.Context(), func(s *sandbox.Script) {
		s.Settings("sources: okx", "fee_bps: 0", "slippage_bps: 0", "max_order_notional: 10000")
		scenario(s)
	}); err != nil {
		t.Fatal(err)
	}
}

func TestTheChecksAreMadeAgainUnderTheLock(t *testing.T) {
	for code, size := range map[string]string{
		"possible_duplicate": `"quantity": 1`,
		"insufficient_cash":  `"quantity": 99.5`,
	} {
		play(t, func(s *sandbox.Script) {
			buyWhile(s, sync.OnceFunc(func() { s.Buy("SOL", size).Filled("") })).Rejected(code)
			s.Portfolio().Has("trades=1")
		})
	}
}

func TestACoinBoughtMeanwhileIsPricedToo(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		buyWhile(s, sync.OnceFunc(func() {
			s.Buy("BTC", `"notional": 5000`).Filled("")
			s.Price("BTC", "40000", "40000")
		})).Rejected("kill_switch").Says("reason", "1,000.00")
	})
}

func TestFetchingAgainComesToAnEnd(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		coin := "COIN"
		buyWhile(s, func() {
			coin += "X"
			s.Price(coin, "1", "1")
			s.Buy(coin, `"quantity": 1`).Filled("")
		}).Rejected("risk_unknown")
	})
}

func TestAQuoteThatAgedOnTheWayDoesNotFill(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		buyWhile(s, func() { s.Wait(11 * time.Second) }).Rejected("no_quote").Says("reason", "old")
	})
}

func TestACallerWhoLeftDuringTheFetchTradesNothing(t *testing.T) {
	ctx, leave := context.WithCancel(t.Context())
	defer leave()
	play(t, func(s *sandbox.Script) {
		leaver := &sandbox.Script{Sandbox: s.Sandbox, Context: ctx}
		buyWhile(leaver, leave).Has("status=absent")
		s.Portfolio().Has("trades=0")
	})
}
