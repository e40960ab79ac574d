package selfcheck

import (
	"os"
	"path/filepath"

	"attest/internal/service"
)

// fourMinutes has a price that jumps from 100 to 90 between two candles.
const fourMinutes = `time,open,high,low,close,volume
2024-01-01 00:00,100,100,100,100,1
2024-01-01 00:01,100,101,99,100,1
2024-01-01 00:02,90,92,88,91,1
2024-01-01 00:03,91,93,91,92,1
`

// openReplay switches the script to a replay account whose file is already gone.
func openReplay(s *script, agentClock bool) {
	s.Frictionless()
	s.Who.Account = "history"
	path := filepath.Join(string(s.Home), "candles.csv")
	s.Must(os.WriteFile(path, []byte(fourMinutes), 0o600))
	_, rejection, err := s.Service.CreateReplay(s.Context, service.NewReplay{
		Name: s.Who.Account, Files: []service.ReplayFile{{Coin: "SOL", Path: path}}, AgentClock: agentClock,
	})
	s.Must(err)
	s.Expect(rejection == nil, "the candles were refused: %v", rejection)
	s.Must(os.Remove(path))
}

func replay() []check {
	return []check{
		{"replay: shows nothing past its clock, and asks no exchange", func(s *script) {
			openReplay(s, false)
			s.Do("get_quote", `"symbol": "SOL"`).Has("bid=100 ask=100 now=2024-01-01T00:01:00Z finished=false")
			s.Do("get_candles", `"symbol": "SOL", "to": "2030-01-01T00:00:00Z"`).Has("candles.#=1")
			s.Buy("BTC", `"notional": 5`).Rejected("no_quote")
			s.Do("advance_time", `"minutes": 1`).Rejected("clock_locked")
			s.Expect(s.Requests() == 0, "an exchange was asked")
		}},
		{"replay: a stop that the price jumps over fills at the worse price", func(s *script) {
			openReplay(s, true)
			s.Buy("SOL", `"quantity": 1, "stop_loss": 95`).Filled("price=100")
			s.Do("advance_time", `"minutes": 60`).
				Has("orders.0.price=90 orders.0.time=2024-01-01T00:02:00Z now=2024-01-01T00:04:00Z finished=true")
		}},
	}
}
