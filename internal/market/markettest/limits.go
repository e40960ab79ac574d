package markettest

import (
	"slices"
	"strings"
	"time"
)

// An arrival is one request as a rate limit counts it.
type arrival struct {
	limit  string
	weight int
	at     time.Time
}

// EnforceLimits has OKX, Hyperliquid and Alpaca answer 429 beyond their documented rate limits.
func (e *Exchange) EnforceLimits() { e.locked(func() { e.limited = true }) }

// Refused counts the requests that were over a limit.
func (e *Exchange) Refused() (n int) {
	e.locked(func() { n = e.refused })
	return n
}

// limit returns the name of a request's limit, its weight, and the weight allowed in a window.
func (r request) limit() (name string, weight, allowed int, window time.Duration) {
	switch name = r.URL.Path; {
	case r.isForAlpaca():
		return "alpaca", 1, 200, time.Minute
	case r.question.Type == "l2Book":
		return name, 2, 1200, time.Minute
	case r.question.Type != "":
		return name, 20, 1200, time.Minute
	case strings.HasSuffix(name, "/books"):
		return name, 1, 40, 2 * time.Second
	case strings.Contains(name, "/public/") && !strings.HasSuffix(name, "/instruments"):
		return name, 1, 10, 2 * time.Second
	}
	return name, 1, 20, 2 * time.Second
}

// admit needs the lock.
func (e *Exchange) admit(r request) bool {
	if !e.limited {
		return true
	}
	name, used, allowed, window := r.limit()
	e.arrivals = slices.DeleteFunc(e.arrivals, func(a arrival) bool {
		return a.limit == name && time.Since(a.at) >= window
	})
	own := arrival{name, used, time.Now()}
	for _, a := range e.arrivals {
		if a.limit == name {
			used += a.weight
		}
	}
	if e.arrivals = append(e.arrivals, own); used > allowed {
		e.refused++
	}
	return used <= allowed
}
