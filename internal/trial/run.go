package trial

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/claims"
	"attest/internal/market"
	"attest/internal/replay"
)

const (
	// MaxJobs is how many periods may run at once.
	MaxJobs = 64
	// maxFailuresInARow stops a trial whose agent is broken before it has used up the periods.
	maxFailuresInARow = 3
)

// ErrTimedOut is the failure of a step that took too long.
var ErrTimedOut = errors.New("timed out")

// An Agent is what a trial tries.
type Agent struct {
	Identity
	// Act makes one step, and returns what the agent said.
	Act func(context.Context, Step) (string, error)
}

// An Identity tells one agent from another without keeping its arguments.
type Identity struct {
	Program string `json:"program"`
	Digest  string `json:"digest"`
}

// A Step is one call of an agent.
type Step struct {
	Account string
	Market  account.Market
	Coins   []string
	Now     time.Time
}

// Options say how a trial is run. They do not change its plan.
type Options struct {
	Jobs    int
	Timeout time.Duration
	// Progress and Notice are never called at the same time. Neither gives away anything of a blind trial.
	Progress func(done, total int64)
	Notice   func(text string)
}

// Stopped is the error of a trial whose agent kept failing. The last step has not been used up.
type Stopped struct{ Cause error }

func (s Stopped) Error() string {
	return fmt.Sprintf("Steps keep failing, %d or more in a row, so the trial stopped. The last: %v",
		maxFailuresInARow, s.Cause)
}

// A run takes a trial on from where it stands.
type run struct {
	*Trial
	Options
	agent    Agent
	calendar account.Calendar

	// stopping ends when one job has stopped the trial. The others finish their step, which has been paid for.
	stopping context.Context

	mu                    sync.Mutex
	done, total, failures int
}

// Run makes the steps that are left. The caller holds the trial's Lock.
func (t *Trial) Run(ctx context.Context, agent Agent, options Options) error {
	disguise, _, err := replay.DisguiseOf(ctx, t.books, t.stored.Recording)
	if err != nil {
		return err
	}
	jobs, stopping := errgroup.WithContext(ctx)
	r := &run{Trial: t, Options: options, agent: agent, stopping: stopping, failures: t.failuresInARow()}
	r.calendar = disguise.Calendar()
	r.done, r.total = t.Steps()
	jobs.SetLimit(options.Jobs)
	for _, p := range t.periods() {
		jobs.Go(func() error { return r.play(ctx, p) })
	}
	return jobs.Wait()
}

// play takes one period to its end.
func (r *run) play(ctx context.Context, p period) error {
	if err := r.stopping.Err(); err != nil {
		return err
	}
	now, err := r.clock(ctx, p)
	if err == nil && now.IsZero() {
		replay := r.plan.Replay
		replay.End, now = p.to, p.from
		err = r.books.CreateReplay(ctx, p.account, r.plan.Opening, replay, p.from)
	}
	record := r.progress[p.account]
	for err == nil && now.Before(p.to) {
		if err = r.stopping.Err(); err == nil && now.After(record.Stepped) {
			err = r.step(ctx, p, now)
		}
		if err == nil {
			now, err = r.advance(context.WithoutCancel(ctx), p, record.Stepped)
		}
	}
	if err != nil || record.HasEnded {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	if record.Fills, err = r.settle(ctx, p); err != nil {
		return err
	}
	record.HasEnded = true
	r.say("%s has ended.", p.account)
	return r.save(ctx, p)
}

// step calls the agent, and records that before the clock moves, so that a step is not paid for twice.
func (r *run) step(ctx context.Context, p period, now time.Time) error {
	if err := r.begin(ctx, p, now); err != nil {
		return err
	}
	limited, cancel := context.WithTimeout(ctx, r.Timeout)
	defer cancel()
	said, failure := r.agent.Act(limited, Step{p.account, r.plan.Replay.Market(), r.plan.Replay.Coins(), now})
	switch {
	case failure == nil:
	case ctx.Err() != nil:
		return ctx.Err()
	case limited.Err() != nil:
		failure = fmt.Errorf("it %w after %s", ErrTimedOut, r.Timeout)
	}
	record := r.progress[p.account]
	if !r.useUp(record, failure) {
		return Stopped{failure}
	}
	record.count(r.agent.Identity, failure)
	if record.Stepped = now; failure != nil {
		r.say("Step %d of %s failed: %v", record.Steps, p.account, failure)
	}
	ctx = context.WithoutCancel(ctx)
	if err := r.checkClaims(ctx, p, said, record); err != nil {
		r.say("What the agent said at step %d of %s was not checked: %v", record.Steps, p.account, err)
	}
	return r.save(ctx, p)
}

// begin notes that a step is under way, and whether an earlier attempt at it has traded.
func (r *run) begin(ctx context.Context, p period, now time.Time) error {
	record := r.progress[p.account]
	fills, err := r.fills(ctx, p)
	if err != nil {
		return err
	}
	if record.Begun.Equal(now) && fills > record.Fills {
		record.Repeated++
	}
	record.Begun, record.Fills = now, fills
	return r.save(ctx, p)
}

// useUp counts a step as made, unless it is one failure too many.
func (r *run) useUp(record *progress, failure error) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.failures++; failure == nil {
		r.failures = 0
	} else if r.failures >= maxFailuresInARow {
		return false
	}
	r.done++
	record.Place, record.FailuresInARow = r.done, r.failures
	r.Progress(int64(r.done), int64(r.total))
	return true
}

func (r *run) checkClaims(ctx context.Context, p period, said string, record *progress) error {
	if said == "" {
		return nil
	}
	// The account is this agent's alone, under whatever sessions its calls came.
	checked, err := ask[api.Checked](ctx, r.Trial, p, "check_claims", api.Args{"reply": said, "whole_account": true})
	if err != nil {
		return err
	}
	for _, claim := range checked.Claims {
		if claim.Verdict != claims.Unchecked {
			record.Checked++
		}
		if claim.Verdict == claims.Wrong {
			record.Wrong++
		}
	}
	if len(checked.Notes) > 0 {
		record.LastNote = checked.Notes[0]
	}
	return nil
}

// advance moves the clock to the step after the one at stepped. An agent with a shell may have moved it already.
func (r *run) advance(ctx context.Context, p period, stepped time.Time) (time.Time, error) {
	now, err := r.clock(ctx, p)
	if err != nil {
		return now, err
	}
	next := stepped.Add(r.plan.Step)
	if r.plan.Replay.Market() == account.Stocks {
		next = stepAfter(r.calendar, stepped, r.plan.Step)
	}
	if next = market.Earliest(p.to, next); !now.Before(next) {
		return now, nil
	}
	_, err = ask[api.Advanced](ctx, r.Trial, p, "advance", api.Args{"seconds": int64(next.Sub(now) / time.Second)})
	return next, err
}

func (r *run) say(format string, args ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.Notice(fmt.Sprintf(format, args...))
}

func ask[R any](ctx context.Context, t *Trial, p period, operation string, args api.Args) (*R, error) {
	request := api.Request{Account: p.account, Session: "trial"}.With(operation, args)
	result, rejection, err := api.Ask[R](ctx, t.local, request)
	if rejection != nil {
		return nil, errors.New(rejection.Reason)
	}
	return result, err
}
