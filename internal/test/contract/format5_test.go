package contract

import (
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"attest/internal/diagnose/sandbox"
)

func joinFleet(s *sandbox.Script, id string) (servers []string) {
	books, err := s.Service.Ledger(s.Context)
	if err == nil {
		s.Must(books.JoinFleet(s.Context, id))
		servers, _, err = books.Fleet(s.Context)
	}
	s.Must(err)
	return servers
}

// The fixture has an account of each market, and a server that has not left. It is never made again.
func TestALedgerOfFormat5OpensWhole(t *testing.T) {
	const ledger5 = "testdata/ledger-5.db"
	symbols := map[string]string{"spot": "SOL", "perps": "SOL", "stocks": "ACME"}
	play := func(scenario func(*sandbox.Script)) {
		must(t, sandbox.Play(t.Context(), func(s *sandbox.Script) {
			s.WaitForOpen()
			s.Wait(time.Hour)
			s.PricePerp("SOL", "100", "100", "")
			s.PriceStock("ACME", "100", "100")
			scenario(s)
		}))
	}
	if _, err := os.Stat(ledger5); err != nil && *update {
		play(func(s *sandbox.Script) {
			joinFleet(s, "first")
			for market, symbol := range symbols {
				s.Who.Account = market
				s.Do("create_account", fmt.Sprintf(`"name": %q, "market": %[1]q`, market)).Has("status=done")
				s.Buy(symbol, `"quantity": 2, "stop_loss": 90`).Filled("")
			}
			s.Must(s.Restart())
			copyFile(t, s.Home.Ledger(), ledger5)
		})
	}
	play(func(s *sandbox.Script) {
		copyFile(t, ledger5, s.Home.Ledger())
		servers := joinFleet(s, "second")
		s.Expect(slices.Equal(servers, []string{"first", "second"}), "the servers are %q", servers)
		for market, symbol := range symbols {
			s.Who.Account = market
			s.Portfolio().Has("positions.0.quantity=2 open_orders.0.stop_price=90")
			s.Sell(symbol, `"quantity": 1`).Filled("order_id=3")
			s.Do("verify", "").Has("ok=true fills=2")
		}
	})
}
