package server

import (
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"time"

	"attest/internal/api"
	"attest/internal/service"
)

const maxFormBytes = 4 << 10

// A signInForm is the page that asks for a token.
type signInForm struct {
	Problem string
	// OwnAccount is set for a visitor who is signed in to another account than their link's.
	OwnAccount string
	// Account is the one that the link names, and Action is where the form goes.
	Account, Action string
}

func showSignInForm(w http.ResponseWriter, r *http.Request, status int, form signInForm) {
	// The name goes into a command to copy, so a link may not put other text there.
	if name := r.URL.Query().Get("account"); service.CheckAccountName(name) == nil {
		form.Account = name
	}
	form.Action = "sign-in" + queryOf(r)
	showPage(w, status, "signin.html", form)
}

func showSignIn(w http.ResponseWriter, r *http.Request) {
	showSignInForm(w, r, http.StatusOK, signInForm{})
}

// askToSignIn stands in for the dashboard when a visitor has no token in force.
func askToSignIn(w http.ResponseWriter, r *http.Request, hadToken bool) {
	var form signInForm
	if hadToken {
		form.Problem = "The token that you signed in with is no longer in force. Ask the server's owner for a new one."
	}
	showSignInForm(w, r, http.StatusUnauthorized, form)
}

var tokenPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(api.TokenMark + "(" + strings.Join(api.RoleNames(), "|") + ")_[A-Z2-7]{26}")
})

// tokenIn finds a token among what was copied with it, such as quotes, "Bearer" or a line break.
func tokenIn(pasted string) string {
	return tokenPattern().FindString(strings.Join(strings.Fields(pasted), ""))
}

func (s *Server) signIn(w http.ResponseWriter, r *http.Request) {
	body, ok := readBody(w, r, maxFormBytes)
	if !ok {
		return
	}
	form, _ := url.ParseQuery(string(body)) // A malformed form has no token.
	secret := tokenIn(form.Get("token"))
	askAgain := func(status int, problem string) { showSignInForm(w, r, status, signInForm{Problem: problem}) }
	switch _, err := s.authenticate(r.Context(), secret); {
	case secret == "":
		askAgain(http.StatusUnauthorized, "That is not a whole token. One starts with attest_ and ends with "+
			"26 capital letters and digits. Copy all of it, and paste it again.")
	case errors.Is(err, errUnauthorized):
		askAgain(http.StatusUnauthorized, "That token is unknown or has been revoked. Copy it again, and check "+
			"that it is for this server. If it still fails, ask the server's owner for a new one.")
	case err != nil:
		visitOf(r.Context()).fault = err
		askAgain(http.StatusServiceUnavailable,
			"The server cannot reach its ledger, so it could not check the token. Try again shortly.")
	default:
		s.setCookie(w, r, secret, cookieLife)
		goToDashboard(w, r)
	}
}

// showSignOut asks first, so that no link on another site can sign a visitor out.
func showSignOut(w http.ResponseWriter, _ *http.Request) {
	showPage(w, http.StatusOK, "signout.html", nil)
}

func (s *Server) signOut(w http.ResponseWriter, r *http.Request) {
	s.setCookie(w, r, "", -time.Second)
	goToDashboard(w, r)
}

// goToDashboard does without http.Redirect, which would make the address absolute and so lose a proxy's path.
func goToDashboard(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Location", dashboardAddress(r))
	w.WriteHeader(http.StatusSeeOther)
}
