package server

import (
	"errors"
	"io"
	"net/http"
	"os"
	"sync"
	"sync/atomic"

	"golang.org/x/time/rate"

	"attest/internal/account"
)

const (
	// burstSeconds is how many seconds' worth of its rate a token may use at once.
	burstSeconds = 5
	// maxInFlight bounds the memory and connections that one token can hold.
	maxInFlight  = 128
	maxBodyBytes = 1 << 20
	// largeBodyBytes is the size above which a token's requests take turns, since
	// checking a reply can take hundreds of times its size in memory.
	largeBodyBytes = 16 << 10
)

type limits struct {
	rate    int
	byToken sync.Map
}

type allowance struct {
	rate     *rate.Limiter
	inFlight atomic.Int32
	// largeTurn is full while a large request is served.
	largeTurn chan struct{}
}

func (l *limits) of(tokenID string) *allowance {
	known, ok := l.byToken.Load(tokenID)
	if !ok {
		fresh := &allowance{
			rate:      rate.NewLimiter(rate.Limit(l.rate), burstSeconds*l.rate),
			largeTurn: make(chan struct{}, 1),
		}
		known, _ = l.byToken.LoadOrStore(tokenID, fresh)
	}
	return known.(*allowance)
}

// limited keeps one token from crowding out the others.
func (s *Server) limited(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		allowed := s.limits.of(visitOf(r.Context()).bearer.token.ID)
		defer allowed.inFlight.Add(-1)
		if allowed.inFlight.Add(1) > maxInFlight || !allowed.rate.Allow() {
			w.Header().Set("Retry-After", "1")
			refuse(w, r, http.StatusTooManyRequests, account.Refuse(account.RateLimited,
				"A token may make %d requests a second, %d at once. Nothing was done; try again in a second.",
				s.limits.rate, maxInFlight))
			return
		}
		if mayBeLarge(r) {
			allowed.largeTurn <- struct{}{}
			defer func() { <-allowed.largeTurn }()
		}
		next.ServeHTTP(w, r)
	})
}

// mayBeLarge reports whether a body may exceed largeBodyBytes. An unstated length counts only for
// check_claims: otherwise a client that never states one would have its orders served one at a time.
func mayBeLarge(r *http.Request) bool {
	return r.ContentLength > largeBodyBytes || r.ContentLength < 0 && r.URL.Path == "/v1/check_claims"
}

// readBody returns a request's body. If it cannot, it sends the refusal itself and ok is false.
func readBody(w http.ResponseWriter, r *http.Request, limit int64) (body []byte, ok bool) {
	var err error = &http.MaxBytesError{Limit: limit}
	if r.ContentLength <= limit {
		if body, err = io.ReadAll(http.MaxBytesReader(w, r.Body, limit)); err == nil {
			return body, true
		}
	}
	w.Header().Set("Connection", "close")
	switch {
	case errors.As(err, new(*http.MaxBytesError)):
		refuse(w, r, http.StatusRequestEntityTooLarge,
			account.Refuse(account.InvalidArgument, "The body is larger than the limit of %d bytes.", limit))
	case errors.Is(err, os.ErrDeadlineExceeded):
		refuse(w, r, http.StatusRequestTimeout,
			account.Refuse(account.InvalidArgument, "The request did not arrive within %s.", requestWait))
	default:
		refuse(w, r, http.StatusBadRequest, account.Refuse(account.InvalidArgument, "The body broke off."))
	}
	return nil, false
}
