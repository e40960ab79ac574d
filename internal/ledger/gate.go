package ledger

import (
	"context"
	"time"
)

// A gate lets in as many callers at once as its capacity. Sending on it enters.
type gate chan struct{}

func (g gate) tryEnter() bool {
	select {
	case g <- struct{}{}:
		return true
	default:
		return false
	}
}

// enter returns errLocked if the gate stays full for the whole wait.
func (g gate) enter(ctx context.Context, wait time.Duration) error {
	if g.tryEnter() {
		return nil
	}
	select {
	case g <- struct{}{}:
		return nil
	case <-time.After(wait):
		return errLocked
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (g gate) leave() { <-g }
