package ops

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"attest/internal/account"
	"attest/internal/broker"
	"attest/internal/ledger"
)

// A call is what an operation works with.
type call struct {
	service  *Service
	request  Request
	args     *arguments
	broker   *broker.Broker
	warnings []string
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
	name := cmp.Or(request.Account, broker.DefaultAccount)
	if refusal := cmp.Or(checkAccountName(name, account.UnknownAccount), checkID("session", request.Session, maxSessionLength, account.InvalidArgument)); refusal != nil {
		return Encode(Reject(refusal))
	}
	config := s.Settings(name)
	books, err := s.ledgerFor(ctx, config)
	if err != nil {
		return nil, err
	}
	c := &call{service: s, request: request, broker: &broker.Broker{
		Ledger: books, Feed: s.Feed(config), Settings: config, Account: name, Session: request.Session,
	}}
	c.broker.Replay = c.replayMarket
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
