package ops

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"attest/internal/account"
	"attest/internal/broker"
	"attest/internal/ledger"
	"attest/internal/replay"
	"attest/internal/settings"
)

// A call is what an operation works with.
type call struct {
	service  *Service
	request  Request
	args     *arguments
	broker   *broker.Broker
	warnings []string
}

func (s *Service) newCall(books *ledger.Ledger, config *settings.Settings, request Request) *call {
	return &call{service: s, request: request, broker: &broker.Broker{
		Ledger: books, Feed: s.Feed(config), Settings: config, Account: request.Account, Session: request.Session,
		Replay: func(r account.Replay, now time.Time) broker.Market {
			return replay.Feed{Ledger: books, Replay: r, Now: now}
		},
	}}
}

// Call implements Caller.
func (s *Service) Call(ctx context.Context, request Request) (answer json.RawMessage, err error) {
	defer func() {
		if bug := recover(); bug != nil {
			answer, err = nil, fmt.Errorf("internal error in %s: %v", request.Operation, bug)
		}
	}()
	op, known := Lookup(request.Operation)
	if !known {
		return nil, fmt.Errorf("there is no operation %.60q", request.Operation)
	}
	request.Account = cmp.Or(request.Account, broker.DefaultAccount)
	refusal := cmp.Or(
		checkAccountName(request.Account, account.UnknownAccount),
		checkID("session", request.Session, maxSessionLength, account.InvalidArgument),
	)
	if refusal != nil {
		return Encode(Reject(refusal))
	}
	config := s.Settings(request.Account)
	books, err := s.ledgerFor(ctx, config)
	if err != nil {
		return nil, err
	}
	c := s.newCall(books, config, request)
	c.args, c.warnings = readArguments(op, request.Arguments)
	result, err := op.run(ctx, c)
	if errors.Is(err, ledger.ErrNoAccount) {
		result, err = Reject(c.refuseMissingAccount()), nil
	}
	if err != nil {
		return nil, err
	}
	c.annotate(ctx, result.Shared())
	return Encode(result)
}

func (c *call) refuseMissingAccount() *account.Refusal {
	if refusal := c.refuseBrokenConfig(); refusal != nil && c.broker.Account == broker.DefaultAccount {
		return refusal
	}
	return account.Refuse(account.UnknownAccount, "There is no account named %[1]s. "+
		"The owner can list the accounts with `attest accounts`, or open this one with `attest accounts create %[1]s`.", c.broker.Account)
}

// refuseBrokenConfig returns nil if the settings could be read.
func (c *call) refuseBrokenConfig() *account.Refusal {
	if c.broker.Settings.Broken == nil {
		return nil
	}
	return account.Refuse(account.BadConfig, "config.yaml cannot be read (%v). The owner's limits may be stricter than the defaults, "+
		"so nothing was done. The owner has to mend that file.", c.broker.Settings.Broken)
}
