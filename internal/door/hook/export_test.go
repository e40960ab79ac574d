package hook

import (
	"context"
	"io"
)

// Serve answers one event, and unlike Run returns any fault.
func (d Door) Serve(ctx context.Context, input io.Reader) (*Answer, error) {
	e, err := readEvent(input)
	if err != nil {
		return nil, err
	}
	return d.answer(ctx, e)
}
