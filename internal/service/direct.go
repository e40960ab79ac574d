package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/desk"
	"attest/internal/ledger"
	"attest/internal/money"
)

// This file answers what doctor, watch, patrols and trials ask of this machine's own ledger. No operation offers it.

// directCall returns a call on an account that comes from no request, and so has no arguments or session.
func (s *Service) directCall(ctx context.Context, accountName string) (call, error) {
	config := s.Settings(accountName)
	store, err := s.ledgerFor(ctx, config)
	if err != nil {
		return call{}, err
	}
	return s.newCall(store, config, api.Request{Account: accountName}), nil
}

// Desk returns an account's desk, for work that is no caller's and has no result to word.
func (s *Service) Desk(ctx context.Context, accountName string) (desk.Desk, error) {
	c, err := s.directCall(ctx, accountName)
	return c.desk, err
}

// Report reports on an account's whole run. Unlike the operation's answer, it can be combined with others.
func (s *Service) Report(ctx context.Context, name string) (*api.Report, error) {
	c, err := s.directCall(ctx, name)
	if err != nil {
		return nil, err
	}
	built, _, err := c.buildReport(ctx, time.Time{}, time.Time{})
	return built, err
}

// A Valuation is an account as someone who watches it finds it.
type Valuation struct {
	desk.Books
	api.Performance
	// Equity is nil while a position has no live price.
	Equity *money.Amount
}

// Value settles an account and measures it against its limits. Nothing counts as told to an agent.
func (s *Service) Value(ctx context.Context, accountName string) (Valuation, error) {
	c, err := s.directCall(ctx, accountName)
	if err != nil {
		return Valuation{}, err
	}
	priced, err := c.desk.SettleAndPrice(ctx)
	if err != nil {
		return Valuation{}, err
	}
	performance, equity := c.performance(priced)
	return Valuation{priced.Books, performance, equity}, nil
}

// CheckWatch refuses to watch an account that does not exist, since a typo would only give silence.
// The default account may be watched before its first use opens it.
func (s *Service) CheckWatch(ctx context.Context, who api.Request) (*account.Refusal, error) {
	name := cmp.Or(who.Account, desk.DefaultAccount)
	who.Account = name
	if refusal := checkWho(who); refusal != nil || name == desk.DefaultAccount {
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

// ProbeSettling is that of an account's desk, for doctor.
func (s *Service) ProbeSettling(ctx context.Context, accountName string) (desk.Books, error) {
	c, err := s.directCall(ctx, accountName)
	if err != nil {
		return desk.Books{}, err
	}
	return c.desk.ProbeSettling(ctx), nil
}
