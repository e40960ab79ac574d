package report_test

import (
	"database/sql"
	"fmt"
	"testing"
	"time"

	"attest/internal/diagnose/sandbox"
)

func TestNoAccountIsRankedOverTimeInWhichItDidNotRun(t *testing.T) {
	t.Parallel()
	play(t, func(s *sandbox.Script) {
		s.Frictionless(noLossLimit)
		replay := func(name string, year int, hours time.Duration, notional int) {
			first := time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC)
			openReplay(s, recording(t, name, "BTC", first, time.Hour, 100, 90, 80, 70))
			if notional > 0 {
				s.Buy("BTC", fmt.Sprint(`"notional": `, notional)).Filled("")
			}
			if hours > 0 {
				advance(s, hours*time.Hour)
			}
		}
		replay("x-2020", 2020, 3, 1000)
		replay("x-2021", 2021, 3, 1000)
		replay("y-2021", 2021, 2, 2000)
		replay("y-idle", 2021, 3, 0)
		replay("y-still", 2021, 0, 1000)

		s.Do("report_all", `"match": "?-*"`).
			Has("compared=4 replay_accounts.#=2 replay_accounts.0.name=x-2021 replay_accounts.0.return_pct=-2 "+
				"replay_accounts.0.to=2021-01-01T03:00:00Z replay_accounts.1.to=2021-01-01T03:00:00Z "+
				"unranked_accounts.#=3 unranked_accounts.0.name=x-2020 unranked_accounts.0.to=2020-01-01T04:00:00Z").
			Says("unranked_accounts.0.reason", "another time").
			Says("unranked_accounts.1.reason", "not traded").
			Says("unranked_accounts.2.reason", "clock has not moved")
		s.Do("report_all", `"match": "x-*"`).Has("replay_accounts.#=0 unranked_accounts.#=2")
		s.Do("report_all", `"match": "X-2020"`).Has("replay_accounts.#=1 unranked_accounts.#=0")
		s.Do("report_all", `"match": "*-2021", "to": "2021-01-01T04:00:00Z"`).
			Has("replay_accounts.#=1 replay_accounts.0.return_pct=-3 unranked_accounts.0.name=y-2021").
			Says("unranked_accounts.0.reason", "only part")
		s.Do("report_all", `"match": "z*"`).Rejected("invalid_argument")
		s.Do("report_all", `"match": "[x"`).Rejected("invalid_argument")
	})
}

func TestTheBestOfManyNeedsMoreEvidence(t *testing.T) {
	t.Parallel()
	prices := realCloses(t, hourlyBTC)[:100]
	play(t, func(s *sandbox.Script) {
		s.Frictionless(noLossLimit)
		openHourly(t, s, "try-best")
		follow(s, rightThreeInFour, prices, 1, hourly(s))
		alone := s.Do("report", "").Has("verdict.evidence=edge verdict.compared=absent")
		for i := range 9 {
			openHourly(t, s, fmt.Sprint("try-", i))
			s.Buy("BTC", `"notional": 100`).Filled("")
			advance(s, 99*time.Hour)
		}
		s.Do("report_all", `"match": "try-*"`).
			Has("replay_accounts.0.name=try-best replay_accounts.0.verdict.evidence=no_edge "+
				"replay_accounts.0.verdict.compared=10 "+
				"replay_accounts.0.verdict.luck_p_alone="+alone.Field("verdict.luck_p")).
			Says("replay_accounts.0.summary", "No evidence of skill: with 10 compared").
			Says("summary", "try-best, but it shows no edge, allowing for the 10 accounts")
		s.Do("report_all", `"match": "try-[b0]*"`).Says("summary", "try-best, and it shows evidence of skill")
	})
}

func TestADamagedJournalIsLeftOutOfTheRanking(t *testing.T) {
	t.Parallel()
	for _, damage := range []string{
		`UPDATE journal SET entry = entry || ' ' WHERE account = 'alice' AND seq = 1`,
		`DELETE FROM journal WHERE account = 'alice' AND seq = 1`,
		`UPDATE journal SET entry = entry || ' ' WHERE account = 'alice' AND seq = 3`,
	} {
		play(t, func(s *sandbox.Script) {
			for _, name := range []string{"alice", "bob"} {
				s.Do("create_account", `"name": "`+name+`"`)
				s.Who.Account = name
				s.Buy("SOL", `"notional": 500`).Filled("")
			}
			db, err := sql.Open("sqlite", s.Home.Ledger())
			must(t, err)
			defer db.Close()
			_, err = db.Exec(damage)
			must(t, err)
			for _, period := range []string{"", since(s.Now().Add(-time.Hour))} {
				s.Do("report_all", period).Has("live_accounts.#=1 live_accounts.0.name=bob").
					Says("warnings.0", "Account alice is left out")
			}
		})
	}
}
