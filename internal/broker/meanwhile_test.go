package broker_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/broker"
	"attest/internal/diagnose/sandbox"
	"attest/internal/ledger"
	"attest/internal/money"
	"attest/internal/ops"
	"attest/internal/replay"
)

func brokerOf(s *sandbox.Script, name string) *broker.Broker {
	books, err := s.Service.Ledger(s.Context)
	s.Must(err)
	config := s.Service.Settings(name)
	return &broker.Broker{Ledger: books, Feed: s.Service.Feed(config), Settings: config, Account: name}
}

func TestACallerWhoLeftTradesNothingOnAQuoteAtHand(t *testing.T) {
	left, leave := context.WithCancel(t.Context())
	leave()
	play(t, func(s *sandbox.Script) {
		s.Frictionless("quote_cache_seconds: 2")
		s.Do("get_quote", `"symbol": "SOL"`)
		request := s.Who
		request.Operation, request.Arguments = "paper_order", json.RawMessage(`{"symbol": "SOL", "side": "buy", "quantity": 1}`)
		// The ledger may notice first, by chance, so once would prove little.
		for range 30 {
			_, err := s.Call(left, request)
			s.Expect(errors.Is(err, context.Canceled), "the call ended with %v", err)
		}
		s.Portfolio().Has("trades=0")
	})
}

func TestAFillThatWasNotStoredIsNotAnnounced(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		s.Buy("SOL", `"quantity": 1, "limit_price": 90, "time_in_force": "gtc"`).Has("status=open")
		s.Price("SOL", "80", "80")
		b := brokerOf(s, broker.DefaultAccount)
		s.Must(b.Look(s.Context))
		prices := b.Quotes(s.Context, []account.Symbol{"SOLUSDT"})
		fillThen := func(ending error) error {
			return b.Update(s.Context, func(tx *ledger.Tx) error {
				_, err := tx.Append(account.SettleLive(tx.State, prices, b.Settings.Terms, tx.Now)...)
				return errors.Join(err, ending)
			})
		}

		s.Expect(errors.Is(fillThen(os.ErrClosed), os.ErrClosed), "the failure was not passed on")
		s.Expect(len(b.Triggered) == 0 && b.Seen.State.Buys == 0, "the broker saw a fill that was taken back")
		s.Must(fillThen(nil))
		s.Expect(len(b.Triggered) == 1 && b.Seen.State.Buys == 1, "the broker announces %d fills, not 1", len(b.Triggered))
	})
}

func TestAnOrderWaitsForTheCandlesOfAClockThatMovedWhileItSettled(t *testing.T) {
	const candles = `time,open,high,low,close,volume
2024-01-01 00:00,100,100,100,100,1
2024-01-01 00:01,100,100,100,100,1
2024-01-01 00:02,100,100,90,100,1
2024-01-01 00:03,100,100,100,100,1
`
	play(t, func(s *sandbox.Script) {
		s.Who.Account = "history"
		path := filepath.Join(t.TempDir(), "candles.csv")
		s.Must(os.WriteFile(path, []byte(candles), 0o600))
		_, _, err := s.Service.CreateReplay(s.Context, ops.NewReplay{Name: s.Who.Account, Files: []ops.ReplayFile{{Coin: "SOL", Path: path}}})
		s.Must(err)
		s.Buy("SOL", `"quantity": 1, "stop_loss": 95`).Filled("price=100")

		// Whoever moves the clock settles only afterwards, and may die before that.
		b := brokerOf(s, s.Who.Account)
		tick := func() {
			s.Must(b.Ledger.Update(s.Context, b.Account, func(tx *ledger.Tx) error {
				tx.SetClock(tx.Now.Add(time.Minute))
				return nil
			}))
		}
		tick()
		meanwhile := sync.OnceFunc(tick)
		b.Replay = func(r account.Replay, now time.Time) broker.Market {
			meanwhile()
			return replay.Feed{Ledger: b.Ledger, Replay: r, Now: now}
		}
		_, err = b.Place(s.Context, broker.Ticket{Request: account.Request{Symbol: "SOLUSDT", Side: account.Buy, Quantity: money.Int(2)}})
		s.Must(err)
		s.Do("get_orders", `"order_id": 2`).Has("orders.0.status=filled orders.0.price=95")
	})
}
