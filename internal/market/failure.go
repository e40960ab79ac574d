package market

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"
)

// A Kind of failure decides whether the source is asked again soon.
type Kind int

// Only Down and RateLimited pause a source; the others concern a single pair.
const (
	Down Kind = iota
	RateLimited
	NoSuchPair
	// Unusable means not trading, broken, stale or another coin.
	Unusable
)

// A Failure is why a source gave no answer.
type Failure struct {
	Kind Kind
	// Reason reads well after the source's name and a colon.
	Reason string
	// CutShort is set if the caller's time ran out before any source had used up its own.
	CutShort bool
	// RetryAfter is how long the source asked to be left alone, if it did.
	RetryAfter time.Duration
	// Halted is set if the source said that the pair does not trade.
	Halted bool
	// Lasting is set if the source is Down in a way that waiting does not mend, such as a blocked country.
	Lasting bool
}

func (f *Failure) Error() string { return f.Reason }

// Unlisted returns the failure of a source that does not have the pair.
func Unlisted() *Failure { return &Failure{Kind: NoSuchPair, Reason: "no such pair"} }

// NotTrading returns the failure of a pair that is listed in the given state.
func NotTrading(state string) error {
	if state == "" {
		return unusable("broken reply (the pair has no state)")
	}
	return Halted(fmt.Sprintf("not trading (its state is %q)", Excerpt(state)))
}

// Halted returns the failure of a pair on which no order can fill.
func Halted(reason string) error { return &Failure{Kind: Unusable, Reason: reason, Halted: true} }

// UnknownTicker returns the failure of a source that does not have a stock.
func UnknownTicker() *Failure { return &Failure{Kind: NoSuchPair, Reason: "no such ticker"} }

func unusable(format string, args ...any) error {
	return &Failure{Kind: Unusable, Reason: fmt.Sprintf(format, args...)}
}

// FailureIn returns the Failure that an error wraps. Without one it is the zero value, whose Kind is Down.
func FailureIn(err error) Failure {
	if failure, ok := errors.AsType[*Failure](err); ok {
		return *failure
	}
	return Failure{}
}

// KindOf classifies an error. Whatever is not a Failure counts as Down.
func KindOf(err error) Kind { return FailureIn(err).Kind }

// IsLasting reports whether a source is down in a way that waiting will not mend.
func IsLasting(err error) bool { return FailureIn(err).Lasting }

// isForGood reports whether asking again would bring the same failure.
func isForGood(err error) bool {
	failure := FailureIn(err)
	return failure.RetryAfter == 0 && (failure.Lasting || failure.Kind == NoSuchPair || failure.Kind == Unusable)
}

// failure sums up why no source answered. Its kind is the one that they share, or Down.
func (f *Feed) failure(causes map[*venue]error) error { return failureOf(f.venues, causes) }

func failureOf(venues []*venue, causes map[*venue]error) *Failure {
	failure := &Failure{Kind: Down, Reason: explain(venues, causes)}
	all := errors.Join(slices.Collect(maps.Values(causes))...)
	failure.CutShort = errors.Is(all, errCancelled) && !errors.Is(all, errDeadline)
	for i, v := range venues {
		if kind := KindOf(causes[v]); i == 0 {
			failure.Kind = kind
		} else if kind != failure.Kind {
			failure.Kind = Down
			break
		}
	}
	return failure
}

func explain(venues []*venue, causes map[*venue]error) string {
	if len(venues) == 0 {
		return "no price source is configured"
	}
	clauses := make([]string, len(venues))
	for i, v := range venues {
		clauses[i] = v.Source + ": " + causes[v].Error()
	}
	return strings.Join(clauses, "; ")
}

// Excerpt makes text from a server short and safe to show in a terminal.
func Excerpt(text string) string {
	const limit = 100
	var kept []rune
	for _, r := range text {
		if len(kept) == limit {
			return string(kept) + "…"
		}
		if unicode.IsSpace(r) {
			r = ' '
		}
		if unicode.IsPrint(r) {
			kept = append(kept, r)
		}
	}
	return strings.TrimSpace(string(kept))
}
