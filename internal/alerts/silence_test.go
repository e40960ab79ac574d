package alerts

import (
	"database/sql"
	"strings"
	"testing"
	"time"
)

func TestAMistypedURLIsNotSilent(t *testing.T) {
	const url = "http://127.0.0.1:1/" + secret
	for setting, advice := range map[string]string{
		"notify_url: 127.0.0.1/" + secret:               "Run attest doctor",
		"notify_ulr: " + url:                            "Run attest doctor",
		"accounts: {a: {notify_url:" + url + "}}":       "Run attest doctor --account a",
		"accounts: {a: {notify_url: [" + secret + "]}}": "Run attest doctor --account a",
	} {
		play(t, func(s *scene) {
			s.Frictionless(setting)
			s.once()
			expectLines(t, s.warnings, "notify_url is mistyped in config.yaml")
			if warning := s.warnings[0]; !strings.HasSuffix(warning, advice) || strings.Contains(warning, secret) {
				t.Errorf("%s gave %q", setting, warning)
			}
		})
	}
}

func TestADamagedAccountSilencesNoOther(t *testing.T) {
	play(t, func(s *scene) {
		s.open("alice")
		s.open("bob")
		s.once()
		s.Buy("SOL", `"quantity": 1`).Filled("")
		db, err := sql.Open("sqlite", s.Home.Ledger())
		must(t, err)
		defer db.Close()
		_, err = db.Exec(`UPDATE accounts SET state = '{' WHERE name = 'alice'`)
		must(t, err)

		s.once("SOL")
		expectLines(t, s.warnings, "the alerts of alice wait")
		w := s.watcher()
		w.Account = "alice"
		if w.Once(s.Context) == nil {
			t.Error("a watch of the damaged account alone did not fail")
		}
	})
}

func TestAnOutageIsToldWithTheSummary(t *testing.T) {
	for arguments, warning := range map[string]string{
		`"quantity": 1`:                  "a position of default has no live price",
		`"quantity": 1, "stop_loss": 90`: "the open orders of default are not settled",
	} {
		play(t, func(s *scene) {
			s.Buy("SOL", arguments).Filled("")
			for _, exchange := range s.Exchanges {
				exchange.Fail(true)
			}
			s.Wait(5 * time.Minute)
			s.once()
			expectLines(t, s.warnings)
			w := s.watcher()
			w.Daily = true
			s.onceWith(w, "equity unknown")
			expectLines(t, s.warnings, warning)
		})
	}
}

// A pager, a full pipe or Ctrl-S in a terminal holds up a write for as long as it likes.
func TestStalledPrintingHoldsUpNoPost(t *testing.T) {
	play(t, func(s *scene) {
		chat, stalled, release := newChat(t), make(chan struct{}, 2), make(chan struct{})
		s.Frictionless("notify_url: " + chat.url)
		w := s.watcher()
		w.Print = func([]Alert) error {
			stalled <- struct{}{}
			<-release
			return nil
		}
		defer s.run(w)()
		defer close(release)
		s.Buy("SOL", `"quantity": 1`).Filled("")
		<-stalled
		eventually(t, "the first post", func() bool { return len(chat.lines()) == 1 })
		s.Buy("SOL", `"quantity": 2`).Filled("")
		eventually(t, "the second post", func() bool { return len(chat.lines()) == 2 })
	})
}
