package alerts

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"attest/internal/ledger"
)

// A scope is the accounts that a Watcher covers at one moment.
type scope struct {
	routes
	books    *ledger.Ledger
	accounts []ledger.Snapshot
	// only is the one account that was asked for, if any. It may not be open yet.
	only string
}

func (s scope) names() (names []string) {
	if s.only != "" {
		return []string{s.only}
	}
	for _, a := range s.accounts {
		names = append(names, a.Name)
	}
	return names
}

// scope leaves out the accounts of trials, which make hundreds of fills in a minute, unless one is named.
func (w *Watcher) scope(ctx context.Context, r routes) (s scope, err error) {
	s.routes, s.only = r, w.Account
	if s.books, err = w.Service.Ledger(ctx); err != nil {
		return s, err
	}
	var unreadable []ledger.Unreadable
	if s.accounts, unreadable, err = s.books.ReadableAccounts(ctx); err != nil {
		return s, err
	}
	// One damaged account must not silence the others.
	var damage error
	for _, u := range unreadable {
		if u.Name == s.only {
			return s, u.Cause
		}
		if s.only == "" {
			damage = errors.Join(damage, fmt.Errorf("the alerts of %s wait until it can be read: %w", u.Name, u.Cause))
		}
	}
	w.report("accounts", damage)
	if s.only != "" {
		s.accounts = slices.DeleteFunc(s.accounts, func(a ledger.Snapshot) bool { return a.Name != s.only })
		return s, nil
	}
	// Trials are read second, since each is stored before its accounts.
	trials, err := s.books.Trials(ctx)
	s.accounts = slices.DeleteFunc(s.accounts, func(a ledger.Snapshot) bool {
		return slices.ContainsFunc(trials, func(t ledger.Trial) bool {
			_, isPeriod := t.Progress[a.Name]
			return isPeriod
		})
	})
	return s, err
}

// byURL groups the accounts that have a notify_url.
func (s scope) byURL() map[string][]ledger.Snapshot {
	groups := map[string][]ledger.Snapshot{}
	for _, a := range s.accounts {
		if url := s.urlOf(a.Name); url != "" {
			groups[url] = append(groups[url], a)
		}
	}
	return groups
}
