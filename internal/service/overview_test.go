package service_test

import (
	"fmt"
	"testing"
	"time"

	"attest/internal/diagnose/sandbox"
	"attest/internal/test/testkit"
)

func onBothDatabases(t *testing.T, scenario func(*sandbox.Script)) {
	for _, database := range []string{"SQLite", "PostgreSQL"} {
		t.Run(database, func(t *testing.T) {
			var settings []string
			if database == "PostgreSQL" {
				settings = []string{"database_url: " + testkit.StartPostgres(t).URL}
			}
			err := sandbox.Play(t.Context(), func(s *sandbox.Script) {
				// PostgreSQL goes by its own clock.
				s.Wait(time.Since(s.Now()))
				s.Frictionless(append(settings, "max_quote_age_seconds: 300")...)
				scenario(s)
			})
			if err != nil {
				t.Fatal(err)
			}
		})
	}
}

func TestAnOverviewListsTheTradesOfTheRunsAskedFor(t *testing.T) {
	onBothDatabases(t, func(s *sandbox.Script) {
		s.Do("overview", `"runs": "earlier"`).Has("fills.#=0")
		for run := range 3 {
			if run > 0 {
				s.Do("reset", "").Has("status=done")
			}
			s.Buy("SOL", fmt.Sprintf(`"quantity": %d`, run+1)).Filled("")
		}
		s.Delist("SOL")
		s.Do("write_off", `"symbol": "SOL"`).Has("status=done")
		s.Do("overview", "").Has("fills.#=1 fills.0.quantity=3 write_offs.0.cost=300 marks.#=1")
		s.Do("overview", `"runs": "earlier"`).Has("fills.#=2 fills.0.quantity=2 write_offs.#=0")
		s.Do("overview", `"runs": "all"`).Has("fills.#=3 write_offs.#=1")
		s.Do("overview", `"runs": "some"`).Rejected("invalid_argument")
	})
}

func TestTheLatestRefusalsKeepTheirWordsAndAreListedOnce(t *testing.T) {
	onBothDatabases(t, func(s *sandbox.Script) {
		s.Buy("SOL", `"quantity": 1`).Filled("")
		for quantity := 2; quantity <= 8; quantity++ {
			s.Sell("SOL", fmt.Sprintf(`"quantity": %d`, quantity)).Rejected("insufficient_position")
		}
		s.Do("report", "").Has("refusals.total=7 refusals.latest.#=7").
			Says("refusals.latest.0.request", "sell 8 SOL").Says("refusals.latest.4.request", "sell 4 SOL").
			Says("refusals.latest.0.reason", "SOL")

		s.Do("reset", "").Has("status=done")
		s.Do("report", "").Has("refusals.latest.#=0")
	})
}

func TestARefusalsWordsAreForgottenWithIt(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		s.Sell("SOL", `"quantity": 1`).Rejected("insufficient_position")
		s.Wait(91 * 24 * time.Hour)
		s.Buy("SOL", `"quantity": 1`).Filled("")
		s.Do("report", `"from": "2026-01-01T00:00:00Z"`).Has("refusals.total=0 refusals.latest.#=0")
	})
}
