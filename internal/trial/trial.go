// Package trial tries an agent on several periods of history. Each period is an ordinary replay account,
// whose clock is the trial's progress, so a trial that was interrupted goes on from the ledger alone.
package trial

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"attest/internal/account"
	"attest/internal/ledger"
	"attest/internal/replay/candlefile"
	"attest/internal/service"
)

// Refused is the error of a trial that the owner has to change.
type Refused struct{ *account.Refusal }

func (r Refused) Error() string { return r.Reason }

func refuse(format string, args ...any) error {
	return Refused{account.Refuse(account.InvalidArgument, format, args...)}
}

// A Trial is one that the ledger has.
type Trial struct {
	local  *service.Service
	books  *ledger.Ledger
	stored ledger.Trial
	plan   plan
	// progress has an entry for each period's account.
	progress map[string]*progress
}

// All lists the ledger's trials by name.
func All(ctx context.Context, local *service.Service) (trials []*Trial, err error) {
	books, err := local.Ledger(ctx)
	if err != nil {
		return nil, err
	}
	stored, err := books.Trials(ctx)
	if err != nil {
		return nil, err
	}
	for _, s := range stored {
		t := &Trial{local: local, books: books, stored: s, progress: map[string]*progress{}}
		err := json.Unmarshal([]byte(s.Plan), &t.plan)
		for _, p := range t.periods() {
			t.progress[p.account] = &progress{stored: s.Progress[p.account]}
			err = cmp.Or(err, json.Unmarshal([]byte(cmp.Or(s.Progress[p.account], "{}")), t.progress[p.account]))
		}
		if err != nil || t.plan.Step <= 0 || t.plan.Length <= 0 || len(t.plan.Starts) == 0 {
			return nil, fmt.Errorf("the record of the trial %s is damaged. Restore the ledger from a backup", s.Name)
		}
		trials = append(trials, t)
	}
	return trials, nil
}

// Find returns the trial of a name, in upper or lower case, or nil.
func Find(ctx context.Context, local *service.Service, name string) (*Trial, error) {
	trials, err := All(ctx, local)
	if i := slices.IndexFunc(trials, func(t *Trial) bool { return strings.EqualFold(t.Name(), name) }); i >= 0 {
		return trials[i], nil
	}
	return nil, err
}

// Name is as the owner first spelt it.
func (t *Trial) Name() string { return t.stored.Name }

func (t *Trial) periods() []period { return t.plan.periods(t.Name()) }

// Check refuses choices that are not the trial's own, since its result would not be theirs.
func (t *Trial) Check(c Choices) error {
	if flags := c.differences(t.plan); flags != nil {
		return refuse("The trial %s began with another %s. Leave that out to go on with it, choose another name, "+
			"or delete it with `attest trials delete %[1]s`.", t.Name(), strings.Join(flags, ", "))
	}
	return nil
}

// Steps counts the calls of the agent.
func (t *Trial) Steps() (done, total int) {
	for _, p := range t.progress {
		done += p.Steps
	}
	return done, cmp.Or(t.plan.Calls, t.plan.Periods*t.plan.stepsEach())
}

// Outline says what the trial consists of. It gives away nothing of a blind one.
func (t *Trial) Outline() string {
	periods := "periods"
	if t.plan.Periods == 1 {
		periods = "period"
	}
	span := candlefile.Span
	if t.plan.Replay.Market() == account.Stocks {
		span = tradingSpan
	}
	step := strings.TrimPrefix(span(t.plan.Step), "1 ")
	return fmt.Sprintf("%d %s of %s, with a step every %s", t.plan.Periods, periods, span(t.plan.Length), step)
}

// errNotOurs is met if someone has taken a period's name since the trial began.
var errNotOurs = errors.New("is not the trial's own account. Begin the trial again under another name")

// clock returns the time of a period's account, which is zero until that has been opened.
func (t *Trial) clock(ctx context.Context, p period) (time.Time, error) {
	snapshot, now, err := t.books.AsStored(ctx, p.account)
	switch replay := snapshot.State.Replay; {
	case errors.Is(err, ledger.ErrNoAccount):
		return time.Time{}, nil
	case err == nil && (replay == nil || replay.Recording != t.stored.Recording || !replay.End.Equal(p.to)):
		return now, fmt.Errorf("%s %w", p.account, errNotOurs)
	}
	return now, err
}

// HasEnded reports whether every period has.
func (t *Trial) HasEnded(ctx context.Context) (bool, error) {
	for _, p := range t.periods() {
		if now, err := t.clock(ctx, p); err != nil || now.Before(p.to) {
			return false, err
		}
	}
	return true, nil
}

// Delete removes the trial with its accounts.
func (t *Trial) Delete(ctx context.Context) error {
	for _, p := range t.periods() {
		now, err := t.clock(ctx, p)
		if err == nil && !now.IsZero() {
			err = t.books.DeleteReplay(ctx, p.account)
		}
		if err != nil && !errors.Is(err, errNotOurs) {
			return err
		}
	}
	return t.books.DeleteTrial(ctx, t.stored)
}
