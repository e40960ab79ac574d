package hermes

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"attest/internal/session"
)

// With these limits a task's name stays within the 500 characters that a server takes.
const (
	maxSessionBytes = 200
	maxTaskDepth    = 8
)

// sessions names, as the ledger knows them, the conversation and then each delegated task on the
// way to the request's own. Hermes' ids are opaque, so an empty one gets a default and a long
// or unprintable one is hashed.
func (r request) sessions() []string {
	ids := slices.Concat(r.Parents[:min(len(r.Parents), maxTaskDepth)], []string{r.Session})
	name := cmp.Or(ids[0], "hermes")
	if len(name) > maxSessionBytes || strings.ContainsFunc(name, unicode.IsControl) {
		name = fmt.Sprintf("hermes-%x", sha256.Sum256([]byte(name)))
	}
	names := []string{name}
	for _, id := range ids[1:] {
		name = session.Task(name, fmt.Sprintf("%.8x", sha256.Sum256([]byte(id))))
		names = append(names, name)
	}
	return names
}
