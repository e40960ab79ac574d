package desk_test

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/desk"
	"attest/internal/diagnose/sandbox"
	"attest/internal/ledger"
	"attest/internal/market"
	"attest/internal/money"
	"attest/internal/replay"
	"attest/internal/service"
)

func deskOf(s *sandbox.Script, name string) desk.Desk {
	books, err := s.Service.Ledger(s.Context)
	s.Must(err)
	config := s.Service.Settings(name)
	return desk.Desk{Ledger: books, Feed: s.Service.Feed(config), Settings: config, Account: name}
}

func TestACallerWhoLeftTradesNothingOnAQuoteAtHand(t *testing.T) {
	left, leave := context.WithCancel(t.Context())
	leave()
	play(t, func(s *sandbox.Script) {
		s.Frictionless("quote_cache_seconds: 2")
		s.Do("get_quote", `"symbol": "SOL"`)
		request := s.Who
		request.Operation = "paper_order"
		request.Arguments = json.RawMessage(`{"symbol": "SOL", "side": "buy", "quantity": 1}`)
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
		store, err := sql.Open("sqlite", s.Home.Ledger())
		s.Must(err)
		defer store.Close()
		_, err = store.Exec(`CREATE TRIGGER fail BEFORE UPDATE ON accounts BEGIN SELECT RAISE(ABORT, 'no room'); END`)
		s.Must(err)

		d := deskOf(s, desk.DefaultAccount)
		books, err := d.Settle(s.Context)
		s.Expect(err != nil, "the failure was not passed on")
		s.Expect(len(books.RestingFills) == 0 && books.State.Buys == 0, "the books show a fill that was taken back")

		_, err = store.Exec(`DROP TRIGGER fail`)
		s.Must(err)
		books, err = d.Settle(s.Context)
		s.Must(err)
		s.Expect(len(books.RestingFills) == 1 && books.State.Buys == 1,
			"%d fills are announced", len(books.RestingFills))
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
		files := []service.ReplayFile{{Coin: "SOL", Path: path}}
		_, _, err := s.Service.CreateReplay(s.Context, service.NewReplay{Name: s.Who.Account, Files: files})
		s.Must(err)
		s.Buy("SOL", `"quantity": 1, "stop_loss": 95`).Filled("price=100")

		// Whoever moves the clock settles only afterwards, and may die before that.
		d := deskOf(s, s.Who.Account)
		tick := func() {
			s.Must(d.Ledger.Update(s.Context, d.Account, func(tx *ledger.Tx) error {
				tx.SetClock(tx.Now.Add(time.Minute))
				return nil
			}))
		}
		tick()
		meanwhile := sync.OnceFunc(tick)
		d.Recording = func(r account.Replay, now time.Time) market.Provider {
			meanwhile()
			return replay.Feed{Ledger: d.Ledger, Replay: r, Now: now}
		}
		request := account.Request{Symbol: "SOLUSDT", Side: account.Buy, Quantity: money.Int(2)}
		_, _, err = d.Place(s.Context, desk.Ticket{Request: request})
		s.Must(err)
		s.Do("get_orders", `"order_id": 2`).Has("orders.0.status=filled orders.0.price=95")
	})
}
