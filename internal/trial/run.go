package trial

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"attest/internal/api"
	"attest/internal/claims"
	"attest/internal/market"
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
	return fmt.Sprintf("%d steps failed in a row, so the trial stopped. The last: %v", maxFailuresInARow, s.Cause)
}

// A run takes a trial on from where it stands.
type run struct {
	*Trial
	Options
	agent Agent

	mu          sync.Mutex
	done, total int
}

// Run makes the steps that are left. The caller holds the trial's Lock.
func (t *Trial) Run(ctx context.Context, agent Agent, options Options) error {
	r := &run{Trial: t, Options: options, agent: agent}
	r.done, r.total = t.Steps()
	waiting := make(chan period, t.plan.Periods)
	for _, p := range t.periods() {
		waiting <- p
	}
	close(waiting)
	// When one job stops the trial, the others finish the step that they are in: it has been paid for.
	jobs, stopping := errgroup.WithContext(ctx)
	for range options.Jobs {
		jobs.Go(func() error {
			j := job{run: r, stopping: stopping}
			for p := range waiting {
				if err := j.play(ctx, p); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return jobs.Wait()
}

// A job plays one period after another.
type job struct {
	*run
	stopping       context.Context
	failuresInARow int
}

func (j *job) play(ctx context.Context, p period) error {
	now, err := j.clock(ctx, p)
	if err == nil && now.IsZero() && j.stopping.Err() == nil {
		replay := j.plan.Replay
		replay.End, now = p.to, p.from
		err = j.books.CreateReplay(ctx, p.account, j.plan.Opening, replay, p.from)
	}
	for err == nil && now.Before(p.to) {
		if err = j.stopping.Err(); err != nil {
			return err
		}
		if now.After(j.progress[p.account].Stepped) {
			if err = j.step(ctx, p, now); err != nil {
				return err
			}
		}
		now, err = j.advance(context.WithoutCancel(ctx), p, j.progress[p.account].Stepped)
		if err == nil && !now.Before(p.to) {
			j.say("%s has ended.", p.account)
		}
	}
	return err
}

// step calls the agent, and records that before the clock moves, so that a step is not paid for twice.
func (j *job) step(ctx context.Context, p period, now time.Time) error {
	limited, cancel := context.WithTimeout(ctx, j.Timeout)
	defer cancel()
	said, failure := j.agent.Act(limited, Step{p.account, j.plan.Replay.Coins(), now})
	switch {
	case failure == nil:
		j.failuresInARow = 0
	case ctx.Err() != nil:
		return ctx.Err()
	case limited.Err() != nil:
		failure = fmt.Errorf("it %w after %s", ErrTimedOut, j.Timeout)
	}
	ctx = context.WithoutCancel(ctx)
	record := j.progress[p.account]
	if failure != nil {
		if j.failuresInARow++; j.failuresInARow == maxFailuresInARow {
			return Stopped{failure}
		}
		j.say("Step %d of %s failed: %v", record.Steps+1, p.account, failure)
	}
	record.count(j.agent.Identity, failure)
	record.Stepped = now
	if err := j.checkClaims(ctx, p, said, record); err != nil {
		j.say("What the agent said at step %d of %s was not checked: %v", record.Steps, p.account, err)
	}
	text, _ := json.Marshal(record) // It is plain data.
	if err := j.books.SetProgress(ctx, p.account, string(text)); err != nil {
		return err
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	j.done++
	j.Progress(int64(j.done), int64(j.total))
	return nil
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

func (j *job) checkClaims(ctx context.Context, p period, said string, record *progress) error {
	if said == "" {
		return nil
	}
	// The account is this agent's alone, under whatever sessions its calls came.
	checked, err := ask[api.Checked](ctx, j.Trial, p, "check_claims", api.Args{"reply": said, "whole_account": true})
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
func (j *job) advance(ctx context.Context, p period, stepped time.Time) (time.Time, error) {
	now, err := j.clock(ctx, p)
	if err != nil {
		return now, err
	}
	next := market.Earliest(p.to, stepped.Add(j.plan.Step))
	if !now.Before(next) {
		return now, nil
	}
	_, err = ask[api.Advanced](ctx, j.Trial, p, "advance", api.Args{"seconds": int64(next.Sub(now) / time.Second)})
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
