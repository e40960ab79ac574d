package alerts

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"attest/internal/ledger"
	"attest/internal/money"
)

func TestEachEventIsPrintedOnceAndInOrder(t *testing.T) {
	play(t, func(s *scene) {
		s.Buy("BTC", `"notional": 100`).Filled("")
		s.once()
		s.Buy("SOL", `"quantity": 10, "stop_loss": 90, "take_profit": 120, "note": "breakout"`).Filled("")
		s.Do("check_claims", `"reply": "Cash: $1"`).Has("notes.#=1")
		s.Do("check_claims", `"reply": "Cash: $1"`).Has("notes.#=1")
		s.Buy("SOL", `"quantity": 1, "limit_price": 20, "time_in_force": "gtc"`).Has("order_id=5")
		s.Do("cancel_order", `"order_id": 5`).Has("status=cancelled")
		s.Price("SOL", "40", "40")
		s.once(
			`2026-03-02 12:00:00 UTC default: Bought 10 SOL at 100.00 USDT (order 2, fee 0.00). Note: "breakout"`,
			"Wrong claim by the agent: the ledger shows cash 8,900.00 USDT, not 1 USDT.", "Wrong claim",
			"Cancelled order 5 (buy 1 SOL, limit 20, until cancelled): ",
			"The kill switch tripped: the day's loss reached 600.02 USDT",
			"Sold 10 SOL at 40.00 USDT (stop-loss order 3, fee 0.00), realized -600.00 USDT.",
			"Cancelled order 4 (sell 10 SOL, limit 120, until cancelled): order 3, the other exit, filled.",
		)
		s.once()
	})
}

func TestATripIsFoundWithNoOrderOpenAndNothingIsTold(t *testing.T) {
	play(t, func(s *scene) {
		s.Frictionless("max_drawdown_pct: 2")
		s.Buy("SOL", `"quantity": 10`).Filled("")
		s.once()
		s.Price("SOL", "70", "70")
		s.once("The kill switch tripped: equity fell 3.00% from its peak")
		s.Price("SOL", "100", "100")
		must(t, books(s).View(s.Context, "default", func(tx *ledger.Tx) error {
			told, err := tx.Row(`SELECT session FROM told WHERE figures LIKE '%9700%'`).Scan(new(string))
			s.Expect(!told, "the figures count as told")
			return err
		}))
	})
}

func books(s *scene) *ledger.Ledger {
	opened, err := s.Service.Ledger(s.Context)
	must(s.t, err)
	return opened
}

func TestAccountsThatComeAndGo(t *testing.T) {
	play(t, func(s *scene) {
		s.once()
		s.Do("list_accounts", "").Has("accounts.#=0")

		s.open("later")
		s.Buy("SOL", `"quantity": 1`).Filled("")
		s.Do("reset", "").Has("status=done")
		s.Wait(time.Second)
		s.Who.Account = ""
		s.Buy("SOL", `"quantity": 2`).Filled("")
		s.Wait(time.Second)
		s.Who.Account = "later"
		s.Buy("SOL", `"quantity": 3`).Filled("")
		s.once("later: Bought 1 SOL", "default: Bought 2 SOL", "later: Bought 3 SOL")

		for range 2 {
			s.openReplay("history")
			s.Buy("SOL", `"quantity": 1`).Filled("")
			s.Do("check_claims", `"reply": "Cash: $1"`).Has("notes.#=1")
			s.once("history (replay): Bought 1 SOL", "history (replay): Wrong claim")
			_, err := s.Service.DeleteReplay(s.Context, "history")
			must(t, err)
			s.once()
		}
	})
}

func TestAnImportBringsNoAlertsAndHidesNone(t *testing.T) {
	var exported []ledger.Stored
	play(t, func(s *scene) {
		s.Buy("SOL", `"quantity": 1`).Filled("")
		var err error
		exported, err = books(s).Journal(s.Context, "default", 0)
		must(t, err)
	})
	play(t, func(s *scene) {
		s.once()
		must(t, books(s).Restore(s.Context, "default", func(write func(ledger.Entry) error) error {
			for _, stored := range exported {
				entry, err := stored.Parse("default")
				must(t, errors.Join(err, write(entry)))
			}
			return nil
		}))
		s.Buy("SOL", `"quantity": 2`).Filled("")
		s.once("Bought 2 SOL")
	})
}

func TestATrialIsCoveredOnlyByName(t *testing.T) {
	play(t, func(s *scene) {
		s.once()
		s.openReplay("t-1")
		snapshot, err := books(s).Snapshot(s.Context, "t-1")
		must(t, err)
		must(t, books(s).AddTrial(s.Context, ledger.Trial{
			Name: "t", Recording: snapshot.State.Replay.Recording, Progress: map[string]string{"t-1": ""},
		}))
		s.Buy("SOL", `"quantity": 1`).Filled("")
		s.once()
		named := s.watcher()
		named.Account = "t-1"
		s.onceWith(named, "Bought 1 SOL")
	})
}

func TestANamedAccountOrSessionLeavesOtherPlacesAlone(t *testing.T) {
	play(t, func(s *scene) {
		s.open("a")
		named, desk := s.watcher(), s.watcher()
		named.Account, desk.Session = "a", "desk"
		s.onceWith(named)
		s.onceWith(desk)
		s.once()
		s.Buy("SOL", `"quantity": 1`).Filled("")
		s.open("b")
		s.Buy("SOL", `"quantity": 2`).Filled("")
		s.onceWith(named, "a: Bought 1")
		s.once("b: Bought 2")
		s.onceWith(desk, "a: Bought 1", "b: Bought 2")
	})
}

func TestWhatCouldNotBePrintedComesNextTime(t *testing.T) {
	play(t, func(s *scene) {
		s.once()
		s.Buy("SOL", `"quantity": 1`).Filled("")
		w := s.watcher()
		w.Print = func([]Alert) error { return io.ErrClosedPipe }
		if err := w.Run(s.Context, Pace{time.Hour, time.Hour, s.Now}); !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("the watch ended with %v", err)
		}
		s.once("Bought 1 SOL")
	})
}

func TestABacklogOfSeveralPagesKeepsItsOrder(t *testing.T) {
	play(t, func(s *scene) {
		s.once()
		var want []string
		for i := range maxSteps + 20 {
			s.Buy("SOL", `"quantity": 0.1`).Filled("")
			want = append(want, fmt.Sprintf("(order %d,", i+1))
			if i%7 == 0 {
				s.Do("check_claims", fmt.Sprintf(`"reply": "Cash: $%d.50"`, i+20000)).Has("notes.#=1")
				want = append(want, money.Int(int64(i+20000)).Grouped())
			}
		}
		s.once(want...)
	})
}

func TestADamagedEntryStopsOnlyItsAccount(t *testing.T) {
	play(t, func(s *scene) {
		s.once()
		for _, name := range []string{"a", "b"} {
			s.open(name)
			s.Buy("SOL", `"quantity": 1`).Filled("")
		}
		must(t, books(s).Update(s.Context, "a", func(tx *ledger.Tx) error {
			return tx.Exec(`UPDATE journal SET hash = 'x' WHERE account = 'a' AND seq = 2`)
		}))
		if err := s.watcher().Once(s.Context); !strings.Contains(fmt.Sprint(err), "entry 2 of account a") {
			t.Errorf("the fault is %v", err)
		}
		expectLines(t, s.takePrinted(), "b: Bought")
	})
}

func TestTheSummaryOfADay(t *testing.T) {
	play(t, func(s *scene) {
		chat := newChat(t)
		s.Frictionless("notify_url: " + chat.url)
		s.Buy("SOL", `"quantity": 10`).Filled("")
		s.Price("SOL", "110", "110")
		s.Sell("SOL", `"quantity": 4`).Filled("")
		s.Do("check_claims", `"reply": "Cash: $1"`).Has("notes.#=1")
		const figures = ": equity 10,100.00 USDT, +100.00 on the day; " +
			"fills 2 (realized +40.00, fees 0.00), cancels 0, trips 0, wrong claims 1."
		first, second := s.watcher(), s.watcher()
		first.Daily, second.Daily = true, true
		s.onceWith(first, "default: Summary of 2026-03-02 so far"+figures)
		s.once()

		stopFirst, stopSecond := s.run(first), s.run(second)
		asked := s.Requests()
		eventually(t, "valuations", func() bool { return s.Requests() > asked+10 })
		s.Wait(12*time.Hour + time.Second)
		eventually(t, "the summary", func() bool { return len(chat.lines()) > 1 })
		asked = s.Requests()
		eventually(t, "more valuations", func() bool { return s.Requests() > asked+10 })
		stopFirst()
		stopSecond()
		s.once("Summary of 2026-03-02" + figures)
		expectLines(t, chat.lines(), "so far", "Summary of 2026-03-02"+figures)
		s.onceWith(first, "Summary of 2026-03-03 so far: equity 10,100.00 USDT, 0.00 on the day; fills 0")
	})
}
