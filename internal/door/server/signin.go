package server

import (
	_ "embed"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const (
	cookieName   = "attest_token"
	cookieLife   = 12 * time.Hour
	maxFormBytes = 4 << 10
)

var (
	//go:embed pages/frame.html
	frame string
	//go:embed pages/signin.html
	signInForm string
	//go:embed pages/signout.html
	signOutForm string
)

// showSignIn answers 401 with the form. The problem is not escaped, so it must never be a visitor's text.
func showSignIn(w http.ResponseWriter, problem string) {
	showForm(w, http.StatusUnauthorized, strings.Replace(signInForm, "<!-- problem -->", problem, 1))
}

// showSignOut asks first, so that no link on another site can sign a visitor out.
func showSignOut(w http.ResponseWriter, _ *http.Request) { showForm(w, http.StatusOK, signOutForm) }

func showForm(w http.ResponseWriter, status int, form string) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy",
		"default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'")
	w.WriteHeader(status)
	fmt.Fprint(w, frame, form)
}

func (s *Server) signIn(w http.ResponseWriter, r *http.Request) {
	body, ok := readBody(w, r, maxFormBytes)
	if !ok {
		return
	}
	form, _ := url.ParseQuery(string(body)) // A malformed form has no token.
	secret := strings.TrimSpace(form.Get("token"))
	switch _, err := s.authenticate(r.Context(), secret); {
	case errors.Is(err, errUnauthorized):
		showSignIn(w, "That token is unknown or has been revoked.")
	case err != nil:
		visitOf(r.Context()).fault = err
		showSignIn(w, "The server cannot reach its ledger. Try again shortly.")
	default:
		s.setCookie(w, secret, cookieLife)
	}
}

func (s *Server) signOut(w http.ResponseWriter, _ *http.Request) { s.setCookie(w, "", -time.Second) }

func (s *Server) setCookie(w http.ResponseWriter, secret string, life time.Duration) {
	http.SetCookie(w, &http.Cookie{
		Name: cookieName, Value: secret, MaxAge: int(life.Seconds()),
		HttpOnly: true, Secure: s.options.Secure, SameSite: http.SameSiteStrictMode,
	})
	// A relative address also works under a proxy's path.
	w.Header().Set("Location", "./")
	w.WriteHeader(http.StatusSeeOther)
}
