package alerts

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"attest/internal/ledger"
	"attest/internal/market/markettest"
)

func TestAFailedPostIsKeptAndNamesNoURL(t *testing.T) {
	elsewhere := newChat(t)
	hangUp := func(int, http.ResponseWriter) bool { panic(http.ErrAbortHandler) }
	for cause, answer := range map[string]func(int, http.ResponseWriter) bool{
		"it answered 500 Internal Server Error": refusing(500),
		"it answered 404 Not Found":             refusing(404),
		"it answered 307":                       refusing(307, "Location", elsewhere.url),
		"the connection failed":                 hangUp,
	} {
		play(t, func(s *scene) {
			chat := newChat(t)
			s.Frictionless("notify_url: " + chat.url)
			s.once()
			chat.answerWith(answer)
			s.Buy("SOL", `"quantity": 1`).Filled("")
			s.once("Bought 1 SOL")
			expectLines(t, s.warnings, cause)
			if warning := s.warnings[0]; strings.Contains(warning, secret) || strings.Contains(warning, "127.0") {
				t.Errorf("the URL is in %q", warning)
			}
			chat.answerWith(nil)
			s.Do("check_claims", `"reply": "Realized P&L: $777"`).Has("notes.#=1")
			s.once("realized P&L 0.00")
			s.once()
			expectLines(t, chat.lines(), "Bought 1 SOL", "realized P&L 0.00")
		})
	}
	if elsewhere.tried() > 0 {
		t.Error("a redirect was followed")
	}
}

func TestAnUntrustedCertificateIsNamed(t *testing.T) {
	server := httptest.NewTLSServer(http.NotFoundHandler())
	defer server.Close()
	err := post(t.Context(), server.URL+"/"+secret, []Alert{{Text: "a"}})
	if !strings.HasSuffix(fmt.Sprint(err), ": its certificate is not trusted") {
		t.Error(err)
	}
}

func TestRetryAfterHoldsEveryProcessAndAccount(t *testing.T) {
	play(t, func(s *scene) {
		chat := newChat(t)
		s.Frictionless("notify_url: " + chat.url)
		s.once()
		chat.answerWith(refusing(429, "Retry-After", "120"))
		s.Buy("SOL", `"quantity": 1`).Filled("")
		s.once("Bought 1")
		chat.answerWith(nil)
		s.Wait(119 * time.Second)
		s.open("other")
		s.Buy("SOL", `"quantity": 2`).Filled("")
		s.once("Bought 2")
		expectLines(t, chat.lines())
		s.Wait(time.Second)
		s.once()
		expectLines(t, chat.lines(), "Bought 1", "Bought 2")
	})
}

func TestAPauseMayBeAFractionAndIsAtMostAnHour(t *testing.T) {
	for header, want := range map[string]time.Duration{
		"": 0, "NaN": 0, "0.25": time.Second / 4, "1e300": time.Hour, "Fri, 01 Jan 2999 00:00:00 GMT": time.Hour,
	} {
		chat := httptest.NewServer(markettest.Reply(http.StatusTooManyRequests, "", "Retry-After", header))
		if got := pauseAskedBy(post(t.Context(), chat.URL, nil)); got != want {
			t.Errorf("%q is read as %v", header, got)
		}
		chat.Close()
	}
}

func TestAFleetPostsABacklogOnceThroughFailures(t *testing.T) {
	play(t, func(s *scene) {
		chat := newChat(t)
		s.Frictionless("notify_url: " + chat.url)
		chat.answerWith(func(try int, w http.ResponseWriter) bool { return try%3 != 0 && refusing(503)(try, w) })
		for range 3 {
			server := s.watcher()
			server.Print = nil
			defer s.run(server)()
		}
		var want []string
		for i := range 40 {
			s.Buy("SOL", `"quantity": 0.1, "note": "`+strings.Repeat("😀&", 40)+`"`).Filled("")
			want = append(want, fmt.Sprintf("(order %d,", i+1))
		}
		eventually(t, "every post", func() bool { return len(chat.lines()) >= len(want) })
		expectLines(t, chat.lines(), want...)
	})
}

func TestAHungReceiverHoldsUpNothingElse(t *testing.T) {
	play(t, func(s *scene) {
		hung, sound, release := newChat(t), newChat(t), make(chan struct{})
		hung.answerWith(func(int, http.ResponseWriter) bool { <-release; return false })
		s.Frictionless("notify_url: "+hung.url,
			"accounts:", "  B: {notify_url: '"+sound.url+"'}", "  c: {notify_url: off}")
		stop := s.run(s.watcher())
		s.Buy("SOL", `"quantity": 1`).Filled("")
		eventually(t, "a post", func() bool { return hung.tried() == 1 })
		s.Buy("SOL", `"quantity": 2`).Filled("")
		for _, name := range []string{"c", "b"} {
			s.Wait(time.Second)
			s.open(name)
			s.Buy("SOL", `"quantity": 3`).Filled("")
		}
		eventually(t, "the other post", func() bool { return len(sound.lines()) == 1 })
		close(release)
		stop()
		s.once("Bought 1", "Bought 2", "Bought 3", "Bought 3")
		expectLines(t, hung.lines(), "default: Bought 1", "default: Bought 2")
		expectLines(t, sound.lines(), "b: Bought 3")
	})
}

func TestTheLeaseOfAKilledProcessRunsOut(t *testing.T) {
	play(t, func(s *scene) {
		chat := newChat(t)
		s.Frictionless("notify_url: " + chat.url)
		s.Portfolio()
		s.once()
		s.Buy("SOL", `"quantity": 1`).Filled("")
		stale, err := books(s).Lease(s.Context, "post", []string{"default"}, leaseLength)
		must(t, err)
		s.once("Bought 1")
		expectLines(t, chat.lines())
		s.Wait(leaseLength)
		s.once()

		// If it was only asleep, it cannot put the place back.
		stale.Places["default"] = ledger.Place{}
		must(t, books(s).Release(s.Context, stale, 0))
		s.once()
		expectLines(t, chat.lines(), "Bought 1")
	})
}

func TestPostingStartsWhenAnAccountGetsItsURL(t *testing.T) {
	play(t, func(s *scene) {
		chat := newChat(t)
		s.Frictionless("accounts: {other: {notify_url: '" + chat.url + "'}}")
		s.once()
		s.Buy("SOL", `"quantity": 1`).Filled("")
		s.once("Bought 1")
		s.Frictionless("notify_url: " + chat.url)
		s.once()
		s.Buy("SOL", `"quantity": 2`).Filled("")

		s.Settings("notify_url: [" + chat.url)
		if err := s.watcher().Once(s.Context); err == nil || strings.Contains(err.Error(), secret) {
			t.Errorf("broken settings gave %v", err)
		}
		s.Frictionless("notify_url: " + chat.url)
		s.once("Bought 2")
		expectLines(t, chat.lines(), "Bought 2")
	})
}
