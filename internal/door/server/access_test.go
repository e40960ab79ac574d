package server_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"attest/internal/api"
	"attest/internal/door/remote"
)

// A holder is someone who asks about the account alice.
type holder struct {
	name, token string
	role        api.Role
	// barred is the status of every request, if none is let in.
	barred int
}

func (h holder) status(needed api.Role) int {
	switch {
	case h.barred != 0:
		return h.barred
	case h.role < needed:
		return http.StatusForbidden
	}
	return http.StatusOK
}

func everyHolder(s *site) []holder {
	revoked := s.token(api.Owner, "alice")
	asOwner[api.Done](s, "", "revoke_token", api.Args{"id": revoked.ID})
	viewer := s.token(api.Viewer, "alice").Secret
	return []holder{
		{"no token", "", 0, http.StatusUnauthorized},
		{"a revoked token", revoked.Secret, 0, http.StatusUnauthorized},
		{"a viewer's token renamed", strings.Replace(viewer, "viewer", "owner", 1), 0, http.StatusUnauthorized},
		{"another account's viewer", s.token(api.Viewer, "bob").Secret, 0, http.StatusForbidden},
		{"another account's agent", s.agent("bob"), 0, http.StatusForbidden},
		{"viewer", viewer, api.Viewer, 0},
		{"agent", s.agent("alice"), api.Agent, 0},
		{"owner", s.token(api.Owner, "bob").Secret, api.Owner, 0},
	}
}

// The matrix takes roles from the table, so the table's own are pinned here.
func TestWhatAnAgentAndAViewerMayDo(t *testing.T) {
	for _, op := range api.Table() {
		trades := slices.Contains([]string{
			"paper_order", "amend_order", "set_exits", "cancel_order", "advance_time", "set_leverage",
			"close_all_positions",
		}, op.Name)
		spansAccounts := slices.Contains([]string{"list_accounts", "list_tokens", "report_all"}, op.Name)
		needsOwner := op.Writes && !trades || spansAccounts
		if trades && op.Role != api.Agent || needsOwner && op.Role != api.Owner || op.Tool && op.Role == api.Owner {
			t.Errorf("%s needs the role %s", op.Name, op.Role)
		}
	}
}

func TestEveryOperationWithEveryToken(t *testing.T) {
	s := onLoopback(t)
	words := map[int]string{
		http.StatusOK:           `"account":"alice"`,
		http.StatusUnauthorized: `"code":"unauthorized"`,
		http.StatusForbidden:    `"code":"forbidden"`,
	}
	for _, h := range everyHolder(s) {
		t.Run(h.name, func(t *testing.T) {
			s.t = t
			before := asOwner[api.Verified](s, "alice", "verify", nil).Entries
			for _, op := range api.Table() {
				arguments, status := "{}", h.status(op.Role)
				if op.Name == "paper_order" {
					arguments = buySOL
				}
				s.send("POST /v1/"+op.Name, h.token, arguments, remote.AccountHeader, "alice").
					expect(status, words[status])
				s.send("POST /v1/"+op.Name+"?account=alice", h.token, arguments).expect(status, words[status])
				overMCP := s.send("POST /mcp", h.token, toolCall(op.Name, arguments), remote.AccountHeader, "alice")
				if status == http.StatusOK && !op.Tool {
					overMCP.expect(status, "unknown tool")
				} else {
					overMCP.expect(status, words[status])
				}
			}
			after := asOwner[api.Verified](s, "alice", "verify", nil).Entries
			if (after > before) != (h.status(api.Agent) == http.StatusOK) {
				t.Errorf("the journal went from %d entries to %d", before, after)
			}
		})
	}
}

func TestTheDashboardWithEveryToken(t *testing.T) {
	s := onLoopback(t)
	for _, h := range slices.Backward(everyHolder(s)) { // The owner's visit fills the dashboard's memory.
		for path, shown := range map[string]string{
			"/": "<main>", "/assets/main.js": "import",
			"/api/accounts": `"alice"`, "/api/overview": `"cash"`, "/api/report": `"alice"`, "/api/verify": `"ok":true`,
		} {
			got := s.send("GET "+path+"?account=alice", "", "", "Cookie", s.cookie(h.token))
			status := h.status(api.Viewer)
			if got.StatusCode != status || strings.Contains(got.text, shown) != (status == http.StatusOK) {
				t.Errorf("%s, %s: got %d %.200s", h.name, path, got.StatusCode, got.text)
			}
			if status == http.StatusOK && h.role < api.Owner && strings.Contains(got.text, "bob") {
				t.Errorf("%s, %s: another account shows in %s", h.name, path, got.text)
			}
		}
	}
}

// A batch passes the check that gives a refusal its HTTP status, but not the bearer.
func TestAViewerCannotTradeInABatch(t *testing.T) {
	s := onLoopback(t)
	batch := "[" + toolCall("paper_order", buySOL) + "]"
	s.send("POST /mcp", s.token(api.Viewer, "alice").Secret, batch).expect(http.StatusOK, `"code":"forbidden"`)
}

func TestATokenActsOnItsOwnAccountUntilRevoked(t *testing.T) {
	s := onLoopback(t)
	token := s.token(api.Agent, "bob")
	s.send("POST /v1/paper_order", token.Secret, buySOL).expect(http.StatusOK, `"account":"bob"`)
	s.send("POST /v1/paper_order", token.Secret, `{"symbol": "SOL", "side": "buy", "quantity": 1, "price": 1}`).
		expect(http.StatusOK, "invalid_order")
	s.send("POST /v1/revoke_token", s.token(api.Owner, "alice").Secret, `{"id": "`+token.ID+`"}`).
		expect(http.StatusOK, "is revoked")
	s.send("POST /v1/get_pnl", token.Secret, "").expect(http.StatusUnauthorized, "unauthorized")
}

func TestASessionIsATokenAndTheIDItSends(t *testing.T) {
	s := onLoopback(t)
	first, second := s.agent("alice"), s.agent("alice")
	for _, step := range []struct{ token, session, want string }{
		{first, "", "filled"}, {first, "", "possible_duplicate"}, {second, "", "filled"},
		{first, "chat", "filled"}, {first, "chat", "possible_duplicate"}, {first, "%00", "printable"},
	} {
		s.send("POST /v1/paper_order", step.token, buySOL, remote.SessionHeader, step.session).
			expect(http.StatusOK, step.want)
	}
}

func TestForeignOriginsAndHosts(t *testing.T) {
	s := onLoopback(t)
	token := s.agent("alice")
	lines := []string{"POST /mcp", "POST /v1/paper_order", "POST /sign-in", "POST /sign-out", "GET /", "GET /healthz"}
	for _, line := range lines {
		for _, origin := range []string{"https://elsewhere.example", "null", "http://127.0.0.1:1"} {
			s.send(line, token, buySOL, "Origin", origin).expect(http.StatusForbidden, "another origin")
		}
		s.send(line, token, buySOL, "Host", "rebound.example", "Origin", "http://rebound.example").
			expect(http.StatusForbidden, "only to localhost")
	}
	s.send("POST /v1/paper_order", token, buySOL, "Origin", s.url).expect(http.StatusOK, `"order_id":"1"`)
}

func TestSigningInAndOut(t *testing.T) {
	s := onLoopback(t)
	s.send("GET /", "", "").expect(http.StatusUnauthorized, "Sign in")
	s.send("POST /sign-in", "", "token=attest_%3Cb%3E").expect(http.StatusUnauthorized, "not a whole token")
	cookie := s.send("POST /sign-in", "", "token=+"+s.agent("alice")+"%0A").expect(http.StatusSeeOther, "").Cookies()[0]
	if !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode {
		t.Errorf("the cookie is %s", cookie)
	}
	signedIn := []string{"Cookie", cookie.Name + "=" + cookie.Value}
	s.send("GET /api/overview", "", "", signedIn...).expect(http.StatusOK, `"account":"alice"`)
	s.send("POST /v1/paper_order", "", buySOL, signedIn...).expect(http.StatusUnauthorized, "unauthorized")

	s.send("GET /sign-out", "", "", signedIn...).expect(http.StatusOK, `action="sign-out"`)
	ended := s.send("POST /sign-out", "", "", signedIn...).expect(http.StatusSeeOther, "").Cookies()[0]
	if ended.Name != cookie.Name || ended.MaxAge >= 0 {
		t.Errorf("the cookie is now %s", ended)
	}
}
