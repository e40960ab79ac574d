package patrol_test

import (
	"bytes"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/diagnose/sandbox"
	"attest/internal/ledger"
	"attest/internal/money"
	"attest/internal/patrol"
)

// A scene is a sandbox with one server's patrol.
type scene struct {
	*sandbox.Script
	patrol *patrol.Patrol
	log    bytes.Buffer
}

func play(t *testing.T, settings string, scenario func(*scene)) {
	t.Helper()
	if err := sandbox.Play(t.Context(), func(script *sandbox.Script) {
		s := &scene{Script: script}
		s.Frictionless(settings)
		s.patrol = s.newPatrol()
		scenario(s)
		s.Expect(!strings.Contains(s.log.String(), "ERROR"), "it logged %s", &s.log)
	}); err != nil {
		t.Fatal(err)
	}
}

func (s *scene) newPatrol() *patrol.Patrol {
	return patrol.New(s.Service, slog.New(slog.NewTextHandler(&s.log, nil)))
}

func (s *scene) open(name string) {
	s.Who.Account = name
	s.Do("create_account", fmt.Sprintf(`"name": %q`, name)).Has("status=done")
}

// expectVisits makes a round five seconds on.
func (s *scene) expectVisits(when string, want ...string) {
	s.Wait(5 * time.Second)
	got := s.patrol.Round(s.Context)
	slices.Sort(got)
	s.Expect(slices.Equal(got, want), "%s it visited %v, want %v", when, got, want)
}

// stored reads an account without settling it.
func (s *scene) stored(name string) ledger.Snapshot {
	store, err := s.Service.Ledger(s.Context)
	s.Must(err)
	snapshot, err := store.Snapshot(s.Context, name)
	s.Must(err)
	return snapshot
}

func (s *scene) addMinute(coin string, opens time.Time, open, high, low, last string) {
	candle := account.Candle{
		Time: opens, Open: money.MustParse(open), High: money.MustParse(high), Low: money.MustParse(low),
		Close: money.MustParse(last), Volume: money.Int(1),
	}
	for _, exchange := range s.Exchanges {
		exchange.AddCandles(coin, candle)
	}
	s.AddPerpCandles(coin, candle)
	s.Stocks.AddCandles(coin, candle)
}

func TestOnlyWhatMayHaveBeenReachedIsVisited(t *testing.T) {
	play(t, "", func(s *scene) {
		s.open("idle")
		for name, stop := range map[string]int{"near": 95, "far": 90} {
			s.open(name)
			s.Buy("SOL", fmt.Sprintf(`"quantity": 1, "stop_loss": %d`, stop)).Filled("")
		}
		s.expectVisits("at first", "far", "idle", "near")
		s.Price("SOL", "95.01", "95.01")
		s.expectVisits("just above the stop")
		s.Price("SOL", "95", "95")
		s.expectVisits("at the stop", "near")
		s.Expect(len(s.stored("near").State.Positions) == 0, "the stop did not fill")

		// No quote shows this dip.
		minute := s.Now().Truncate(time.Minute).Add(time.Minute)
		s.addMinute("SOL", minute, "95", "95", "89", "95")
		s.Wait(time.Minute)
		s.expectVisits("before the dip's candle has closed")
		s.Wait(time.Minute)
		s.expectVisits("after it", "far")
		s.Expect(len(s.stored("far").State.Positions) == 0, "the stop did not fill")

		s.Who.Account = "idle"
		s.Buy("SOL", `"quantity": 1, "stop_loss": 50`).Filled("")
		s.expectVisits("after an order", "idle")
		s.Wait(29 * time.Minute)
		s.expectVisits("within half an hour")
		s.Wait(31 * time.Minute)
		s.expectVisits("after an hour", "idle")
		s.Wait(-10 * time.Minute)
		s.expectVisits("with the clock turned back", "idle")
	})
}

func TestAStricterLimitAppliesAtOnce(t *testing.T) {
	play(t, "", func(s *scene) {
		s.Buy("SOL", `"quantity": 10, "stop_loss": 50`).Filled("")
		s.Price("SOL", "90", "90")
		s.expectVisits("at first", "default")
		s.expectVisits("next")
		s.Frictionless("max_daily_loss: 100")
		s.expectVisits("after the change", "default")
		s.Expect(s.stored("default").State.IsTripped(s.Now()), "the switch is off")
	})
}

func TestAPositionAloneIsWatchedOnlyIfItsTripIsPosted(t *testing.T) {
	for settings, trips := range map[string]bool{"": false, "\nnotify_url: http://127.0.0.1:1/": true} {
		play(t, "max_daily_loss: 100"+settings, func(s *scene) {
			s.Buy("SOL", `"quantity": 10`).Filled("")
			s.expectVisits("at first", "default")
			s.Price("SOL", "90", "90")
			s.patrol.Round(s.Context)
			s.Expect(s.stored("default").State.IsTripped(s.Now()) == trips, "tripped is not %v", trips)
		})
	}
}

func TestAnAccountThatLagsIsTriedEachRoundAndLoggedOnce(t *testing.T) {
	play(t, "", func(s *scene) {
		s.Buy("SOL", `"quantity": 1, "stop_loss": 50`).Filled("")
		s.Delist("SOL")
		s.expectVisits("at first", "default")
		s.expectVisits("next", "default")
		s.Expect(strings.Count(s.log.String(), "account=default") == 1, "it logged %s", &s.log)
		s.log.Reset()
		s.Price("SOL", "100", "100")
		s.Wait(time.Hour)
		s.expectVisits("with the coin back", "default")
		s.expectVisits("once it has caught up")
	})
}

func TestOneServerOfAFleetSettlesEachAccount(t *testing.T) {
	const accounts = 60
	play(t, "", func(s *scene) {
		for n := range accounts {
			s.open(fmt.Sprint("agent-", n))
			s.Buy("SOL", `"quantity": 1, "trail_pct": 10`).Filled("")
		}
		price := 100
		// A higher price reaches every account.
		expectShared := func(when string, fleet ...*patrol.Patrol) {
			price++
			s.Price("SOL", fmt.Sprint(price), fmt.Sprint(price))
			var all []string
			for _, server := range fleet {
				visited := server.Round(s.Context)
				s.Expect(len(visited) > 0, "%s a server did nothing", when)
				all = append(all, visited...)
			}
			visits := len(all)
			slices.Sort(all)
			s.Expect(visits == accounts && len(slices.Compact(all)) == accounts, "%s %d visits", when, visits)
		}
		a, b, c := s.patrol, s.newPatrol(), s.newPatrol()
		expectShared("alone,", a)
		b.Round(s.Context)
		c.Round(s.Context)
		expectShared("among three,", a, b, c)

		stopped, stop := context.WithCancel(s.Context)
		stop()
		c.Run(stopped)
		expectShared("after one has left,", a, b)
		s.Wait(31 * time.Second)
		expectShared("after another has died,", a)
	})
}
