package dashboard_test

import (
	"context"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/diagnose/sandbox"
	"attest/internal/door/dashboard"
)

func play(t *testing.T, scenario func(*sandbox.Script)) {
	t.Helper()
	must(t, sandbox.Play(t.Context(), scenario))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func always(caller api.Caller, name string) dashboard.Resolver {
	return func(*http.Request) (api.Caller, string) { return caller, name }
}

func send(handler http.Handler, method, url string) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, httptest.NewRequest(method, url, nil))
	return response
}

// A viewer may read one account and nothing else.
type viewer struct {
	api.Caller
	account string
}

func newViewer(caller api.Caller, name string) *viewer {
	return &viewer{Caller: caller, account: name}
}

func (v *viewer) Call(ctx context.Context, request api.Request) (json.RawMessage, error) {
	if op, _ := api.Lookup(request.Operation); op.Role != api.Viewer || request.Account != v.account {
		return api.Encode(api.Reject(account.Refuse("forbidden", "This token may not do that.")))
	}
	return v.Caller.Call(ctx, request)
}

func TestAForeignHostIsRefused(t *testing.T) {
	t.Parallel()
	handler := dashboard.LoopbackOnly(dashboard.Handler(nil, dashboard.Options{}))
	for host, want := range map[string]int{
		"127.0.0.1:7878": 200, "localhost:7878": 200, "LOCALHOST": 200, "[::1]:7878": 200,
		"example.com": 403, "localhost.example.com:7878": 403, "127.0.0.1.example.com": 403,
		"192.0.2.1:7878": 403, "0.0.0.0:7878": 403,
	} {
		if got := send(handler, "GET", "http://"+host+"/").Code; got != want {
			t.Errorf("Host %s gets %d, not %d", host, got, want)
		}
	}
}

func TestItOnlyReads(t *testing.T) {
	t.Parallel()
	play(t, func(s *sandbox.Script) {
		handler := dashboard.Handler(always(s, ""), dashboard.Options{})
		policy := send(handler, "GET", "/").Header().Get("Content-Security-Policy")
		s.Expect(strings.HasPrefix(policy, "default-src 'none'") && !strings.Contains(policy, "unsafe"),
			"a lax policy: %s", policy)
		s.Expect(send(handler, "POST", "/api/overview").Code == http.StatusMethodNotAllowed, "a POST is taken")
		s.Expect(send(handler, "GET", "/api/reset").Code == http.StatusNotFound, "another operation is reachable")
		s.Read(send(handler, "GET", "/api/report?last=5y").Body.Bytes(), nil).Rejected("invalid_argument")
		s.Read(send(handler, "GET", "/api/verify?account=typo").Body.Bytes(), nil).Rejected("unknown_account")
	})
}

func TestWhatOneVisitorWasShownIsNotShownToAStranger(t *testing.T) {
	t.Parallel()
	play(t, func(s *sandbox.Script) {
		s.Buy("BTC", `"notional": 500`).Filled("")
		s.Do("create_account", `"name": "other"`)
		own, stranger := newViewer(s, "default"), newViewer(s, "other")
		visitor := own
		resolve := func(*http.Request) (api.Caller, string) { return visitor, visitor.account }
		handler := dashboard.Handler(resolve, dashboard.Options{})
		get := func(url string) sandbox.Answer { return s.Read(send(handler, "GET", url).Body.Bytes(), nil) }
		get("/api/report").Has("trades=1")
		get("/api/verify").Has("result.ok=true")

		visitor = stranger
		get("/api/report?account=default").Rejected("forbidden")
		get("/api/verify?account=default").Rejected("forbidden")
		get("/api/report").Has("trades=0")
		get("/api/accounts").Has("account=other accounts=null")
	})
}
