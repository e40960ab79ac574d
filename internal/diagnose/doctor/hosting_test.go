package doctor

import (
	"log/slog"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"attest/internal/api"
	"attest/internal/diagnose/sandbox"
	"attest/internal/door/server"
	"attest/internal/test/testkit"
)

func TestAServer(t *testing.T) {
	far, err := sandbox.New(time.Now())
	if err != nil {
		t.Fatal(err)
	}
	defer far.Close()
	options := server.Options{Rate: 100, Log: slog.New(slog.DiscardHandler)}
	web := httptest.NewServer(server.New(far.Service, options).Handler())
	defer web.Close()
	holding := func(role string, more ...string) func(*sandbox.Script) {
		request := api.Request{}.With("create_token", api.Args{"role": role})
		token, _, err := api.Ask[api.NewToken](t.Context(), far, request)
		return func(s *sandbox.Script) {
			if s.Must(err); err == nil {
				s.Settings(append(more, "server_url: "+web.URL, "server_token: "+token.Secret)...)
			}
		}
	}
	agent := holding("agent")
	expect(t, OK, "has the role agent, on account default", agent)
	expect(t, Warning, "Give it an agent token", holding("owner"))
	expect(t, Warning, "database_url is set beside server_url", holding("agent", "database_url: postgres:///ledger"))
	expect(t, Problem, "for the account default alone", func(s *sandbox.Script) { agent(s); s.Who.Account = "other" })
	expect(t, Problem, "token that is in force", func(s *sandbox.Script) {
		s.Settings("server_url: "+web.URL, "server_token: attest_agent_X")
	})
	web.Close()
	expect(t, Problem, "cannot be reached", agent)
}

// With no token, nothing is sent.
func TestPlainHTTPOffLoopback(t *testing.T) {
	for address, warned := range map[string]bool{
		"http://ledger.invalid":  true,
		"https://ledger.invalid": false,
		"http://localhost:8750":  false,
	} {
		if err := sandbox.Play(t.Context(), func(s *sandbox.Script) {
			s.Settings("server_url: " + address)
			first := examineServer(t.Context(), s.Service, s.Service.Settings("").Hosting, "")[0]
			s.Expect(strings.Contains(first.Detail, "in the clear") == warned, "%s: %+v", address, first)
		}); err != nil {
			t.Error(err)
		}
	}
}

func TestADatabase(t *testing.T) {
	database := testkit.StartPostgres(t)
	using := func(s *sandbox.Script) {
		s.Settings("database_url: " + strings.Replace(database.URL, "attest@", "attest:hunter2@", 1))
	}
	expect(t, Warning, "attest.db is not in use", using)
	expect(t, OK, "the PostgreSQL database 127.0.0.1:", func(s *sandbox.Script) {
		using(s)
		s.Must(s.Restart())
		s.Must(os.Remove(s.Home.Ledger()))
	})
	database.Crash()
	expect(t, Problem, "Check that it is running", using)
}
