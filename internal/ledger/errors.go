package ledger

import (
	"errors"
	"fmt"
)

// Callers can expect these errors. Any other is a fault, and says what to do.
var (
	ErrNoAccount     = errors.New("no such account")
	ErrAccountExists = errors.New("the account exists")
	// ErrAnswerLost means that a commit was sent and may or may not have happened.
	ErrAnswerLost = errors.New("the ledger did not confirm the write, which may or may not have been kept")
	// ErrUnwritable means that the ledger is read-only, or its disk full. It may still be read.
	ErrUnwritable = errors.New("cannot be written")
)

// These are worded to follow "the ledger is" in a message.
var (
	errForeign = errors.New("not an attest ledger")
	errNewer   = errors.New("from a newer version of attest")
	errDamaged = errors.New("damaged")
	errLocked  = errors.New("locked")
)

// A driverError came from the database or the network, not from attest.
type driverError struct{ error }

func (e driverError) Unwrap() error { return e.error }

// Damaged returns the error for something stored that attest cannot have written.
func Damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %s", errDamaged, fmt.Sprintf(format, args...))
}

// IsUnreadable reports whether an error is about something stored that is damaged, or from a newer attest.
func IsUnreadable(err error) bool { return errors.Is(err, errDamaged) || errors.Is(err, errNewer) }

func unwritable(where, cause, remedy string) error {
	return fmt.Errorf("%s %w, so nothing was changed: %s. %s", where, ErrUnwritable, cause, remedy)
}

func explainStored(where string, err error, remedy string) error {
	if errors.Is(err, errNewer) {
		remedy = "It was left as it is. Upgrade attest to open it"
	}
	return fmt.Errorf("%s is %w. %s", where, err, remedy)
}
