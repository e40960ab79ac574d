// Package lazy puts work off until it is needed. Most of attest's processes live for a few milliseconds,
// and each would pay for every package's variables.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp is regexp.MustCompile, on first use.
func Regexp(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
