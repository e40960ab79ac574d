package server_test

import (
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"

	"attest/internal/api"
)

const acceptsPages = "text/html,application/xhtml+xml,*/*;q=0.8"

func pasting(text string) string { return url.Values{"token": {text}}.Encode() }

func TestSigningInLeadsOnlyToTheDashboard(t *testing.T) {
	s := onLoopback(t)
	form := pasting(s.agent("alice"))
	for query, want := range map[string]string{
		"":                                   "./",
		"?account=alice&last=7d":             "./?account=alice&last=7d",
		"?//elsewhere.example":               "./?%2F%2Felsewhere.example=",
		"?account=a%0D%0Ab":                  "./?account=a%0D%0Ab",
		"?last=" + strings.Repeat("7", 1019): "./?last=" + strings.Repeat("7", 1019),
		"?last=" + strings.Repeat("7", 1020): "./",
	} {
		got := s.send("POST /sign-in"+query, "", form).expect(http.StatusSeeOther, "").Header.Get("Location")
		if got != want {
			t.Errorf("%.40s leads to %.40s", query, got)
		}
	}
}

func TestATokenIsFoundInWhatWasPasted(t *testing.T) {
	s := onLoopback(t)
	for _, role := range []api.Role{api.Viewer, api.Agent, api.Owner} {
		token := s.token(role, "alice")
		for _, around := range []string{
			`"@"`, `'@'`, "`@`", "“@”", " @\u00a0\r\n", "Bearer @", `-H "Authorization: bearer @"`, "server_token: @",
			`{"token": "@", "id": "k3j5m2x7qa"}`, "@ Keep it safe.",
		} {
			pasted := strings.Replace(around, "@", token.Secret[:20]+"\n "+token.Secret[20:], 1)
			got := s.send("POST /sign-in", "", pasting(pasted)).expect(http.StatusSeeOther, "")
			if cookie := got.Header.Get("Set-Cookie"); !strings.HasPrefix(cookie, s.cookie(token.Secret)+";") {
				t.Errorf("%q sets %s", around, cookie)
			}
		}
		for _, pasted := range []string{"", token.ID, token.Secret[1:], token.Secret[:len(token.Secret)-1]} {
			s.send("POST /sign-in", "", pasting(pasted)).expect(http.StatusUnauthorized, "not a whole token")
		}
		asOwner[api.Done](s, "", "revoke_token", api.Args{"id": token.ID})
		s.send("POST /sign-in", "", pasting(token.Secret)).expect(http.StatusUnauthorized, "has been revoked")
		s.send("GET /", "", "", "Cookie", s.cookie(token.Secret)).expect(http.StatusUnauthorized, "no longer in force")
	}
}

func TestALinkPutsOnlyANameInTheHint(t *testing.T) {
	s := onLoopback(t)
	for name, want := range map[string]string{"bob": "bob", "": "NAME", "bob --role owner": "NAME", `"><b>`: "NAME"} {
		got := s.send("GET /?account="+url.QueryEscape(name), "", "").
			expect(http.StatusUnauthorized, "--account "+want+"<")
		if strings.Contains(got.text, "<b>") {
			t.Errorf("%q became markup", name)
		}
	}
}

func TestAnotherSiteCanOnlyOpenTheDashboard(t *testing.T) {
	s := onLoopback(t)
	cookie := s.cookie(s.agent("alice"))
	for _, site := range []string{"cross-site", "same-site"} {
		for _, line := range []string{"GET /", "GET /api/overview", "GET /openapi.json", "POST /v1/paper_order"} {
			for _, into := range []string{"document", "iframe", "script", "empty"} {
				want := http.StatusUnauthorized
				if line == "GET /" && into == "document" {
					want = http.StatusOK
				}
				s.send(line, "", "", "Cookie", cookie, "Sec-Fetch-Site", site, "Sec-Fetch-Dest", into).expect(want, "")
			}
		}
	}
}

func TestOnlyABrowsersPagesAreHTML(t *testing.T) {
	s := onLoopback(t)
	token := s.agent("alice")
	expect := func(line, token, accept string, status int, kind string) {
		t.Helper()
		got := s.send(line, token, "", "Accept", accept).expect(status, "")
		if !strings.HasPrefix(got.Header.Get("Content-Type"), kind) {
			t.Errorf("%s, for %s: got %s", line, accept, got.Header.Get("Content-Type"))
		}
	}
	const page, data = "text/html", "application/json"
	expect("GET /?account=bob", token, acceptsPages, http.StatusForbidden, page)
	expect("GET /?account=bob", token, "*/*", http.StatusForbidden, data)
	expect("GET /api/overview?account=bob", token, acceptsPages, http.StatusForbidden, data)
	expect("GET /v1/get_pnl", token, acceptsPages, http.StatusMethodNotAllowed, data)
	expect("POST /v1/nothing", token, acceptsPages, http.StatusNotFound, data)
	expect("GET /nothing", "", acceptsPages, http.StatusNotFound, page)
	expect("GET /nothing", "", "*/*", http.StatusUnauthorized, data)
	s.send("POST /sign-in", "", pasting(strings.Repeat("x", 5000)), "Accept", acceptsPages).
		expect(http.StatusRequestEntityTooLarge, "Go to the dashboard")
	forPrograms := []string{"POST /v1/get_pnl", "POST /mcp", "GET /openapi.json", "GET /api/overview"}
	for _, line := range forPrograms {
		expect(line, "", acceptsPages, http.StatusUnauthorized, data)
	}

	must(t, s.Configure("database_url: postgres://attest@/ledger?host="+os.DevNull))
	expect("GET /", token, acceptsPages, http.StatusServiceUnavailable, page)
	for _, line := range append(forPrograms, "GET /healthz") {
		expect(line, token, acceptsPages, http.StatusServiceUnavailable, data)
	}
}
