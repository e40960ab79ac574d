package market

import (
	"context"
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/nyse"
)

const (
	// lateActions is how long after its ex-date an action that the source reports late is still passed on.
	lateActions = 14 * day
	// payDelay is how far ahead actions are asked for, since the source files a dividend under its pay date.
	payDelay = 180 * day
	// Actions are looked up again after each open, and after reuseActions. The cache has those of keptActionsSpan.
	reuseActions    = 15 * time.Minute
	keptActionsSpan = 60 * day
	// keepActions outlasts a long weekend, during which settling asks for none.
	keepActions = 5 * day
)

// keptActions are a stock's actions after Since. The span starts when they were asked for.
type keptActions struct {
	span
	Since   time.Time                 `json:"since"`
	Actions []account.CorporateAction `json:"actions,omitempty"`
	// Jumped is when the price last jumped. For a day after that none are reused, since a split may be late.
	Jumped time.Time `json:"jumped,omitzero"`
}

func (k keptActions) isSound() bool {
	return !slices.ContainsFunc(k.Actions, func(a account.CorporateAction) bool { return !isAction(a) })
}

func isAction(a account.CorporateAction) bool {
	if a.Split.IsZero() {
		return isPrice(a.Dividend)
	}
	return isPrice(a.Split.New) && isPrice(a.Split.Old) && isSize(a.Dividend)
}

// actionsIn returns those of some actions whose time lies in (from, to].
func actionsIn(actions []account.CorporateAction, from, to time.Time) []account.CorporateAction {
	return slices.DeleteFunc(slices.Clone(actions), func(a account.CorporateAction) bool {
		return !a.Time.After(from) || a.Time.After(to)
	})
}

// knownActions returns what the last look-up found, however long ago that was.
func (v *venue) knownActions(symbol account.Symbol) []account.CorporateAction {
	return v.cache.pair(v.key, symbol).actions.Actions
}

// actions returns at least a stock's actions after a time, from the cache if that is recent enough.
func (v *venue) actions(
	ctx context.Context, symbol account.Symbol, since time.Time,
) ([]account.CorporateAction, error) {
	kept, now := v.cache.pair(v.key, symbol).actions, v.now()
	isRecent := span{kept.Start, reuseActions}.covers(now) && !kept.Start.Before(nyse.Latest(now).Opens)
	if v.cacheFor > 0 && isRecent && !kept.Since.After(since) && now.Sub(kept.Jumped) > day {
		return kept.Actions, nil
	}
	return v.freshActions(ctx, symbol, since, kept.Jumped)
}

// freshActions is actions without the cache.
func (v *venue) freshActions(
	ctx context.Context, symbol account.Symbol, since, jumped time.Time,
) ([]account.CorporateAction, error) {
	now := v.now()
	kept := keptActions{span: span{now, keepActions}, Since: now.Add(-keptActionsSpan), Jumped: jumped}
	// A large dividend is paid before its ex-date.
	query := ActionQuery{Symbol: symbol, From: Earliest(since, kept.Since).Add(-week), To: now.Add(payDelay)}
	var notices []Notice
	err := v.followTokens(ctx, false, func(ctx context.Context, token string) (string, error) {
		query.Token = token
		more, next, err := v.stocks.Actions(ctx, query)
		notices = append(notices, more...)
		return next, err
	})
	if err != nil {
		return nil, err
	}
	actions, err := actionsOf(notices)
	if err != nil {
		return nil, err
	}
	kept.Actions = actionsIn(actions, kept.Since, now)
	v.update(func(r *record, _ time.Time) { keep(&r.Actions, symbol, kept) })
	return actions, nil
}

// actionsOf makes one action of each ex-date's notices, oldest first. A notice that is repeated counts once.
func actionsOf(notices []Notice) (actions []account.CorporateAction, err error) {
	slices.SortStableFunc(notices, func(a, b Notice) int { return a.ExDate.Compare(b.ExDate) })
	seen := map[string]bool{}
	for _, n := range notices {
		date := n.ExDate.UTC().Format(time.DateOnly)
		if !isAction(account.CorporateAction{Split: n.Split, Dividend: n.Dividend}) {
			return nil, unusable("broken reply (the split or dividend of %s has no valid rate)", date)
		}
		if opens := sessionFromDate(n.ExDate).Opens; actions == nil || !actions[len(actions)-1].Time.Equal(opens) {
			actions = append(actions, account.CorporateAction{Time: opens})
		}
		switch a := &actions[len(actions)-1]; {
		case n.Split.IsZero():
			if n.ID == "" || !seen[n.ID] {
				a.Dividend, seen[n.ID] = a.Dividend.Add(n.Dividend), true
			}
		case a.Split.IsZero():
			a.Split = n.Split
		case !a.Split.New.Mul(n.Split.Old).Equal(a.Split.Old.Mul(n.Split.New)):
			return nil, unusable("broken reply (it has two different splits on %s)", date)
		}
	}
	return actions, nil
}

// sessionFromDate returns the session of a UTC date, or else the next. Every session lies within one such date.
func sessionFromDate(t time.Time) nyse.Session { return nyse.From(t.Truncate(day)) }
