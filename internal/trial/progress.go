package trial

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"time"

	"attest/internal/ledger"
)

// progress is what a period's account does not say of its steps.
type progress struct {
	// Begun is the time of the last step that the agent was given, and Stepped of the last that
	// came to an end. The clock may not have moved on yet.
	Begun   time.Time `json:"begun,omitzero"`
	Stepped time.Time `json:"stepped,omitzero"`
	Steps   int       `json:"steps"`
	// Repeated counts the steps that were made again after the agent had traded in them.
	Repeated int `json:"repeated,omitempty"`
	// Place numbers this period's last step among the steps of all periods. FailuresInARow is
	// how many of those had failed in a row by then.
	Place          int `json:"place,omitempty"`
	FailuresInARow int `json:"failures_in_a_row,omitempty"`
	// Fills is the account's count when the last step began or, once it has, when the period ended.
	Fills    int64 `json:"fills,omitempty"`
	HasEnded bool  `json:"has_ended,omitempty"`
	// Agents lists who has made a step that did not fail.
	Agents   []Identity `json:"agents,omitempty"`
	Failed   int        `json:"failed,omitempty"`
	TimedOut int        `json:"timed_out,omitempty"`
	Checked  int        `json:"checked,omitempty"`
	Wrong    int        `json:"wrong,omitempty"`
	LastNote string     `json:"last_note,omitempty"`

	// stored is the text that the ledger is known to have.
	stored string
}

func (p *progress) count(agent Identity, failure error) {
	p.Steps++
	switch {
	case errors.Is(failure, ErrTimedOut):
		p.Failed++
		p.TimedOut++
	case failure != nil:
		p.Failed++
	case !slices.Contains(p.Agents, agent):
		p.Agents = append(p.Agents, agent)
	}
}

// save fails if another process, such as one in another home on the same database, has written meanwhile.
func (t *Trial) save(ctx context.Context, p period) error {
	record := t.progress[p.account]
	text, _ := json.Marshal(record) // It is plain data.
	saved, err := t.books.SwapProgress(ctx, p.account, record.stored, string(text))
	if err == nil && !saved {
		return refuse("The trial %s is being run or deleted by another process, so this one stopped.", t.Name())
	}
	record.stored = string(text)
	return err
}

// fills counts the fills of a period's account.
func (t *Trial) fills(ctx context.Context, p period) (int64, error) {
	snapshot, _, err := t.books.AsStored(ctx, p.account)
	return snapshot.State.Buys + snapshot.State.Sells, err
}

// settle finishes a last move of the clock that a fault has cut short, and counts the period's fills.
func (t *Trial) settle(ctx context.Context, p period) (fills int64, err error) {
	books, err := t.local.Value(ctx, p.account)
	for _, lag := range books.Behind.Coins {
		// A valuation makes do with the stored books on a full disk. A result must not.
		if errors.Is(lag.Failure, ledger.ErrUnwritable) {
			return 0, lag.Failure
		}
	}
	return books.State.Buys + books.State.Sells, err
}

// failuresInARow is the streak with which the last run ended, so that a command which is still broken uses up nothing.
func (t *Trial) failuresInARow() int {
	byPlace := func(a, b *progress) int { return a.Place - b.Place }
	return slices.MaxFunc(slices.Collect(maps.Values(t.progress)), byPlace).FailuresInARow
}
