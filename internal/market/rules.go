package market

import (
	"cmp"
	"context"
	"errors"
	"time"

	"attest/internal/account"
	"attest/internal/money"
)

const (
	// rulesFor is how long a pair's steps and minimums are cached.
	rulesFor = 15 * time.Minute
	// statusFor is how long it can take to notice that a halt has begun or ended.
	statusFor = 30 * time.Second
)

// A keptStatus is what came of asking whether a pair trades. If neither field is set
// the request failed, and is not made again while the span lasts.
type keptStatus struct {
	span
	Trading bool `json:"trading,omitempty"`
	// Halt is the reason why the pair does not trade.
	Halt string `json:"halt,omitempty"`
}

// err is nil unless the pair is known to be halted.
func (s keptStatus) err() error {
	if s.Halt == "" {
		return nil
	}
	return Halted(s.Halt)
}

// status returns the status in memory, or the zero value if it has expired.
func (v *venue) status(symbol account.Symbol) keptStatus {
	if kept := v.cache.pair(v.key, symbol).status; kept.covers(v.now()) {
		return kept
	}
	return keptStatus{}
}

// checkTrading fails only if the source says that the pair is halted. An order that
// has a good quote is not refused because this question went unanswered.
func (v *venue) checkTrading(ctx context.Context, symbol account.Symbol) error {
	if status := v.status(symbol); status.Length > 0 {
		return status.err()
	}
	gaveUp := v.shareAside(ctx, "status "+string(symbol), v.Pace.Turns(v.Pace.RulesCost), patience,
		func(ctx context.Context) error {
			_, err := v.readRules(ctx, symbol)
			return err
		})
	return cmp.Or(gaveUp, v.status(symbol).err())
}

// rules returns a pair's steps and minimums, without which its book cannot be used.
func (v *venue) rules(ctx context.Context, symbol account.Symbol, overdue func()) (rules account.PairRules, err error) {
	if kept := v.cache.pair(v.key, symbol).rules; kept.covers(v.now()) {
		return kept.Rules, nil
	}
	err = v.send(ctx, v.Pace.Turns(v.Pace.RulesCost), overdue, func() (err error) {
		rules, err = v.readRules(ctx, symbol)
		return err
	})
	return rules, err
}

// readRules makes the request, and caches both the rules and the status that it shows.
func (v *venue) readRules(ctx context.Context, symbol account.Symbol) (account.PairRules, error) {
	rules, err := v.source.Rules(ctx, symbol)
	if errors.Is(ctx.Err(), context.Canceled) {
		return rules, errCancelled // which says nothing about the source
	}
	return rules, v.keepRules(symbol, rules, err)
}

// keepRules caches what a request for rules brought, and returns why they cannot be used.
func (v *venue) keepRules(symbol account.Symbol, rules account.PairRules, err error) error {
	status := keptStatus{Trading: err == nil}
	if failure := FailureIn(err); failure.Halted {
		status.Halt = failure.Reason
	}
	if err == nil {
		err = checkRules(rules)
	}
	v.update(func(r *record, now time.Time) {
		status.span = span{now, statusFor}
		keep(&r.Statuses, symbol, status)
		if err == nil {
			keep(&r.Rules, symbol, keptRules{span{now, rulesFor}, rules})
		}
	})
	return err
}

func checkRules(rules account.PairRules) error {
	for _, rule := range []money.Amount{rules.Tick, rules.Lot, rules.MinQuantity, rules.MinNotional} {
		if !isSize(rule) {
			return unusable("broken pair rules (%s is not a step or a minimum)", Excerpt(rule.String()))
		}
	}
	return nil
}
