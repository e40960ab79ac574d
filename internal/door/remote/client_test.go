package remote

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"attest/internal/api"
	"attest/internal/market/markettest"
)

// outcome is an answer or an error, as text, from a server that gives the replies in turn.
func outcome(t *testing.T, request api.Request, replies ...http.HandlerFunc) string {
	t.Helper()
	var sent atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		replies[int(sent.Add(1)-1)%len(replies)](w, r)
	}))
	defer server.Close()
	answer, err := Client{URL: server.URL, Token: "attest_agent_X"}.Call(t.Context(), request)
	if int(sent.Load()) != len(replies) {
		t.Errorf("%d requests were sent, not %d", sent.Load(), len(replies))
	}
	return fmt.Sprintf("%s%v", answer, err)
}

func TestOnlyAnOrderThatMayHaveArrivedHasAnUnknownOutcome(t *testing.T) {
	for name, c := range map[string]struct {
		reply   http.HandlerFunc
		words   string
		unknown bool
	}{
		"dropped": {
			func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, "no answer came", true,
		},
		"cut short":     {markettest.Reply(http.StatusOK, `{"status":`, "Content-Length", "99"), "broke off", true},
		"proxy gave up": {markettest.Reply(http.StatusGatewayTimeout, "<html>"), "HTTP 504", true},
		"fault": {
			markettest.Reply(http.StatusInternalServerError, `{"status":"fault","summary":"No.","reason":"disk full"}`),
			"disk full", true,
		},
		"another server": {markettest.Reply(http.StatusNotFound, "nothing here"), "Check server_url", false},
		"redirect": {
			markettest.Reply(http.StatusTemporaryRedirect, "", "Location", "/elsewhere"), "HTTP 307", false,
		},
		"refused": {
			markettest.Reply(http.StatusForbidden, `{"status":"rejected","summary":"No.","code":"forbidden"}`),
			"forbidden", false,
		},
	} {
		for operation, unknown := range map[string]bool{"paper_order": c.unknown, "get_pnl": false} {
			got := outcome(t, api.Request{}.With(operation, api.Args{"client_order_id": "mine"}), c.reply)
			saysUnknown := strings.Contains(got, "outcome_unknown")
			offersID := strings.Contains(got, `"client_order_id":"mine"`)
			if !strings.Contains(got, c.words) || saysUnknown != unknown || offersID != unknown {
				t.Errorf("%s, %s: got %s", name, operation, got)
			}
		}
	}
}

func TestARequestOverTheRateIsSentAgain(t *testing.T) {
	got := outcome(t, api.Request{Operation: "paper_order"},
		markettest.Reply(http.StatusTooManyRequests, ""), markettest.Reply(http.StatusOK, `{"summary":"Bought."}`))
	if !strings.Contains(got, "Bought.") {
		t.Errorf("got %s", got)
	}
}

func TestASessionStaysText(t *testing.T) {
	request := api.Request{Operation: "get_pnl", Session: "a\r\nAttest-Account: b"}
	got := outcome(t, request, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"summary":"[%s] [%s]"}`, r.Header.Get(SessionHeader), r.Header.Get(AccountHeader))
	})
	if !strings.Contains(got, "[a%0D%0AAttest-Account%3A+b] []") {
		t.Errorf("got %s", got)
	}
}
