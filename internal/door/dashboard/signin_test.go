package dashboard_test

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"attest/internal/api"
	"attest/internal/diagnose/sandbox"
	"attest/internal/door/server"
	"attest/internal/service"
)

func TestSigningInWithChromium(t *testing.T) {
	t.Parallel()
	tab := openWindow(t)
	for name, scenario := range map[string]func(browser, *sandbox.Script){
		"the link survives": linkSurvivesSigningIn, "a link from another site": linkFromAnotherSite,
		"a mistyped token": mistypedToken, "another account's link": anotherAccountsLink,
		"other addresses": otherAddresses, "the ledger is down": signedInWithLedgerDown,
		"two servers": twoServersOnOneHost, "a fleet": fleetBehindOneAddress,
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(s *sandbox.Script) {
				s.Do("create_account", `"name": "alice"`)
				s.Do("create_account", `"name": "bob"`)
				scenario(browser{t, tab}, s)
			})
		})
	}
}

func serverOn(local *service.Service) http.Handler {
	options := server.Options{Rate: 1000, LoopbackOnly: true, Log: slog.New(slog.DiscardHandler)}
	return server.New(local, options).Handler()
}

// listen serves a handler on a port of its own until stop is called.
func (b browser) listen(handler http.Handler) (url string, stop func()) {
	listening := httptest.NewServer(handler)
	return listening.URL, func() {
		b.do(chromedp.Navigate("about:blank"))
		listening.Close()
	}
}

func (b browser) tokenFor(caller api.Caller, role, account string) string {
	b.Helper()
	request := api.Request{Account: account}.With("create_token", api.Args{"role": role})
	token, rejection, err := api.Ask[api.NewToken](b.Context(), caller, request)
	if token == nil {
		b.Fatal(rejection, err)
	}
	return token.Secret
}

func (b browser) pasteToken(text string) {
	b.Helper()
	b.holds(fmt.Sprintf(`document.getElementById("token").value = %q`, text))
	b.press("#token", kb.Enter)
}

// signInAt leaves the browser on the token's account.
func (b browser) signInAt(url, token, account string) {
	b.Helper()
	b.do(chromedp.Navigate(url))
	b.pasteToken(token)
	b.shows("identity", account)
}

func (b browser) pageSays(texts ...string) {
	b.Helper()
	for _, text := range texts {
		b.holds(fmt.Sprintf("document.body.innerText.includes(%q)", text))
	}
}

func linkSurvivesSigningIn(b browser, s *sandbox.Script) {
	url, stop := b.listen(http.StripPrefix("/mounted", serverOn(s.Service)))
	defer stop()
	link := url + "/mounted/?account=bob&last=7d"
	b.do(chromedp.Navigate(link))
	b.pasteToken("a slip")
	b.pageSays("not a whole token")
	b.pasteToken(b.tokenFor(s, "owner", ""))
	b.shows("identity", "bob")
	b.holds(fmt.Sprintf("location.href === %q", link))
}

func linkFromAnotherSite(b browser, s *sandbox.Script) {
	var statuses sync.Map
	handler := serverOn(s.Service)
	url, stop := b.listen(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if by := r.URL.Query().Get("by"); by != "" {
			answer := httptest.NewRecorder()
			handler.ServeHTTP(answer, r.Clone(r.Context()))
			statuses.Store(by, answer.Code)
		}
		handler.ServeHTTP(w, r)
	}))
	defer stop()
	elsewhere, stopElsewhere := b.listen(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><a href="%[1]s/?account=bob">bob</a>
			<script src="%[1]s/api/overview?by=script"></script><iframe src="%[1]s/?by=frame"></iframe>
			<form method="post" action="%[1]s/sign-out?by=form"><button>Go</button></form>`, url)
	}))
	defer stopElsewhere()
	b.signInAt(url, b.tokenFor(s, "owner", ""), "alice")

	// To a browser, another port is the same site and another name is not.
	for _, page := range []string{elsewhere, strings.Replace(elsewhere, "127.0.0.1", "localhost", 1)} {
		statuses.Clear()
		b.do(chromedp.Navigate(page))
		b.press("button", kb.Enter)
		b.pageSays("another origin")
		for by, want := range map[string]int{"script": 401, "frame": 401, "form": 403} {
			got, _ := statuses.Load(by)
			s.Expect(got == want, "the %s of %s got %v", by, page, got)
		}
		b.do(chromedp.Navigate(page))
		b.press("a", kb.Enter)
		b.shows("identity", "bob")
	}
}

func mistypedToken(b browser, s *sandbox.Script) {
	url, stop := b.listen(serverOn(s.Service))
	defer stop()
	b.do(chromedp.Navigate(url + "/?account=bob"))
	b.pasteToken(api.TokenPrefix(api.Viewer) + strings.Repeat("A", 26))
	b.pageSays("Copy it again", "attest tokens create --role viewer --account bob")
	b.fitsAPhone()
	b.pasteToken(` "Bearer ` + b.tokenFor(s, "viewer", "bob") + `" `)
	b.shows("identity", "bob")
}

func anotherAccountsLink(b browser, s *sandbox.Script) {
	url, stop := b.listen(serverOn(s.Service))
	defer stop()
	b.signInAt(url, b.tokenFor(s, "viewer", "alice"), "alice")
	b.do(chromedp.Navigate(url + "/?account=bob"))
	b.pageSays("This link is for another account")
	b.press("form p a", kb.Enter)
	b.shows("identity", "alice")
	b.signInAt(url+"/?account=bob", b.tokenFor(s, "viewer", "bob"), "bob")
}

func otherAddresses(b browser, s *sandbox.Script) {
	url, stop := b.listen(http.StripPrefix("/mounted", serverOn(s.Service)))
	defer stop()
	b.signInAt(url+"/mounted/sign-in", b.tokenFor(s, "viewer", "bob"), "bob")
	for _, path := range []string{"/login", "/sign-in/", "/accounts/bob/trades"} {
		b.do(chromedp.Navigate(url + "/mounted" + path))
		b.pageSays("There is no such page")
		b.press("a", kb.Enter)
		b.shows("identity", "bob")
	}
}

func signedInWithLedgerDown(b browser, s *sandbox.Script) {
	url, stop := b.listen(serverOn(s.Service))
	defer stop()
	token := b.tokenFor(s, "owner", "")
	b.signInAt(url, token, "alice")
	s.Settings("database_url: postgres://attest@/ledger?host=" + os.DevNull)
	b.do(chromedp.Navigate(url + "/sign-in"))
	b.pasteToken(token)
	b.pageSays("could not check the token")
	b.do(chromedp.Navigate(url + "/?account=bob"))
	b.pageSays("cannot reach its ledger")
	s.Settings()
	b.press("a", kb.Enter)
	b.shows("identity", "bob")
}

func twoServersOnOneHost(b browser, s *sandbox.Script) {
	play(b.T, func(other *sandbox.Script) {
		other.Do("create_account", `"name": "carol"`)
		first, stopFirst := b.listen(serverOn(s.Service))
		defer stopFirst()
		second, stopSecond := b.listen(serverOn(other.Service))
		defer stopSecond()
		b.signInAt(first, b.tokenFor(s, "viewer", "bob"), "bob")
		b.signInAt(second, b.tokenFor(other, "viewer", "carol"), "carol")
		b.do(chromedp.Navigate(first))
		b.shows("identity", "bob")
		b.press("#sign-out", kb.Enter)
		b.press("form button", kb.Enter)
		b.pageSays("Paste a token")
		b.do(chromedp.Navigate(second))
		b.shows("identity", "carol")
	})
}

func fleetBehindOneAddress(b browser, s *sandbox.Script) {
	second := s.NewService()
	defer second.Close()
	fleet := []http.Handler{serverOn(s.Service), serverOn(second)}
	var requests atomic.Int64
	url, stop := b.listen(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fleet[requests.Add(1)%2].ServeHTTP(w, r)
	}))
	defer stop()
	b.signInAt(url, b.tokenFor(s, "viewer", "bob"), "bob")
	b.shows("seal", "verified")
}
