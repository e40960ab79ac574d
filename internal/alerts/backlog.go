package alerts

import (
	"context"
	"time"

	"attest/internal/ledger"
)

// WaitingSince returns when an account's oldest alert that is yet to be posted was recorded, or zero if there
// is none. started is false until a watch or a server has seen the account's notify_url. It changes nothing.
func WaitingSince(
	ctx context.Context, books *ledger.Ledger, of ledger.Snapshot,
) (since time.Time, started bool, err error) {
	name := poster(books).name
	standings, err := books.Standings(ctx, name)
	at := standings[of.Name]
	if err != nil || !at.Started {
		return since, false, err
	}
	steps, err := news(ctx, books, name, of, at.Place)
	for _, step := range steps {
		if step.alert != nil {
			return step.recorded, true, nil
		}
	}
	return since, true, err
}
