package model_test

import (
	"fmt"
	"math/big"
	"strings"

	"attest/internal/test/model"
)

// A note is an event of the trail. It is put into words only after a difference.
type note struct {
	format string
	args   []any
}

func (s *simulation) note(format string, args ...any) {
	s.trail = append(s.trail[max(0, len(s.trail)-*trailLength+1):], note{format, args})
}

func (n note) String() string {
	for i, arg := range n.args {
		switch arg := arg.(type) {
		case *big.Rat:
			n.args[i] = model.Text(arg)
		case model.Candle:
			n.args[i] = note{"%s %s %s %s", []any{arg.Open, arg.High, arg.Low, arg.Close}}
		}
	}
	return fmt.Sprintf(n.format, n.args...)
}

func (s *simulation) fail(format string, args ...any) {
	var trail strings.Builder
	for _, n := range s.trail {
		fmt.Fprintln(&trail, n)
	}
	s.t.Fatalf("-seed %d, step %d: %s\nthe last steps:\n%s", s.seed, s.step, fmt.Sprintf(format, args...), &trail)
}
