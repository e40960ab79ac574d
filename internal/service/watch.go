package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/desk"
	"attest/internal/ledger"
	"attest/internal/money"
)

// A Valuation is an account as someone who watches it finds it.
type Valuation struct {
	desk.Books
	api.Performance
	// Equity is nil while a position has no live price.
	Equity *money.Amount
}

// Value settles an account and measures it against its limits. Nothing counts as told to an agent.
func (s *Service) Value(ctx context.Context, accountName string) (Valuation, error) {
	config := s.Settings(accountName)
	store, err := s.ledgerFor(ctx, config)
	if err != nil {
		return Valuation{}, err
	}
	c := s.newCall(store, config, api.Request{Account: accountName})
	priced, err := c.desk.SettleAndPrice(ctx)
	if err != nil {
		return Valuation{}, err
	}
	performance, equity := c.performance(priced)
	return Valuation{priced.Books, performance, equity}, nil
}

// CheckWatch refuses to watch an account that a slip of the keys has named, since silence would pass for calm.
// The default account may be watched before its first use opens it.
func (s *Service) CheckWatch(ctx context.Context, who api.Request) (*account.Refusal, error) {
	name := cmp.Or(who.Account, desk.DefaultAccount)
	refusal := cmp.Or(
		checkAccountName(name, account.UnknownAccount),
		api.CheckID("session", who.Session, maxSessionLength, account.InvalidArgument),
	)
	if refusal != nil || name == desk.DefaultAccount {
		return refusal, nil
	}
	config := s.Settings(name)
	if config.Broken != nil { // They may name another ledger.
		return nil, fmt.Errorf("%s cannot be read (%w). Mend it, then watch", config.Origin(), config.Broken)
	}
	store, err := s.ledgerFor(ctx, config)
	if err != nil {
		return nil, err
	}
	if _, _, err = store.AsStored(ctx, name); errors.Is(err, ledger.ErrNoAccount) {
		return s.newCall(store, config, who).refuseMissingAccount(), nil
	}
	return nil, err
}
