package cli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"attest/internal/api"
)

// A lengthFlag is a length of time, written as for "advance". It is zero unless it was given.
type lengthFlag struct{ time.Duration }

func (f *lengthFlag) Set(text string) error {
	var ok bool
	if f.Duration, ok = parseLength(text); !ok {
		return errors.New("it is not a length of time from a second to 100 years. Write it like 90s, 4h, 14d or 1d12h")
	}
	return nil
}

func (f *lengthFlag) String() string {
	if f.Duration == 0 {
		return ""
	}
	return f.Duration.String()
}

func (*lengthFlag) Type() string { return "length" }

// parseLength reads a Go duration with an optional count of days before it. Only
// lower case will do, since a chart's 1M is a month.
func parseLength(text string) (length time.Duration, ok bool) {
	if days, rest, found := strings.Cut(text, "d"); found {
		n, err := strconv.ParseUint(days, 10, 16)
		if err != nil {
			return 0, false
		}
		text = fmt.Sprintf("%dh%s", 24*n, rest)
	}
	length, err := time.ParseDuration(text)
	return length, err == nil && length > 0 && length <= api.MaxAdvance && length%time.Second == 0
}
