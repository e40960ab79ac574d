package service

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/desk"
	"attest/internal/ledger"
	"attest/internal/market"
	"attest/internal/replay"
	"attest/internal/settings"
)

const maxSessionLength = 512

// A call is what a handler works with.
type call struct {
	service *Service
	request api.Request
	args    *api.Arguments
	desk    desk.Desk
	// byOwner is set for an operation that only the owner may call.
	byOwner bool
	// isTool is set for an operation whose result a model reads.
	isTool bool
}

// A reply is a handler's result, before annotate has filled in its common fields.
type reply struct {
	result api.Result
	// books are those that the result was made from, or zero if it needed none.
	books    desk.Books
	warnings []string
}

func rejected(refusal *account.Refusal) reply { return reply{result: api.Reject(refusal)} }

func summarize(format string, args ...any) api.Common {
	return api.Common{Summary: fmt.Sprintf(format, args...)}
}

func (s *Service) newCall(store *ledger.Ledger, config *settings.Settings, request api.Request) call {
	return call{service: s, request: request, desk: desk.Desk{
		Ledger: store, Feed: s.Feed(config), Settings: config, Account: request.Account, Session: request.Session,
		Recording: func(r account.Replay, now time.Time) market.Provider {
			return replay.Feed{Ledger: store, Replay: r, Now: now}
		},
		Calendar: func(ctx context.Context, r account.Replay) account.Calendar {
			// A disguise that cannot be read leaves the account without prices too.
			disguise, _, _ := replay.DisguiseOf(ctx, store, r.Recording)
			return disguise.Calendar()
		},
	}}
}

// Call implements api.Caller.
func (s *Service) Call(ctx context.Context, request api.Request) (json.RawMessage, error) {
	return s.CallWith(ctx, s.Settings(request.Account), request)
}

// CallWith is Call for a caller that has acted on the account's settings already, and must not meet other ones.
func (s *Service) CallWith(
	ctx context.Context, config *settings.Settings, request api.Request,
) (answer json.RawMessage, err error) {
	defer func() {
		if bug := recover(); bug != nil {
			answer, err = nil, fmt.Errorf("internal error in %s: %v", request.Operation, bug)
		}
	}()
	op, known := api.Lookup(request.Operation)
	if !known {
		return nil, fmt.Errorf("there is no operation %.60q", request.Operation)
	}
	request.Account = cmp.Or(request.Account, desk.DefaultAccount)
	if refusal := checkWho(request); refusal != nil {
		return api.Encode(api.Reject(refusal))
	}
	if config.BeingSaved() {
		return api.Encode(api.Reject(refuseWhileSaving(config)))
	}
	store, err := s.ledgerFor(ctx, config)
	if err != nil {
		return nil, err
	}
	c := s.newCall(store, config, request)
	args, warnings := op.Read(request.Arguments)
	if args.Refusal() != nil { // It names and describes arguments, and so has to be in the words of this market.
		args, warnings = op.On(c.market(ctx)).Read(request.Arguments)
	}
	args.Market = sync.OnceValue(func() account.Market { return c.market(ctx) })
	c.args, c.byOwner, c.isTool = args, op.Role == api.Owner, op.Tool
	handle := handlers[op.Name]
	if request.Market != "" && request.Market != args.Market() {
		handle = refuseMarket
	}

	r, err := handle(ctx, c)
	if err == nil && args.Refusal() != nil && !c.byOwner {
		// If the account is missing, the arguments were read for a guessed market, and their refusal would mislead.
		err = c.checkAccount(ctx)
	}
	if errors.Is(err, ledger.ErrNoAccount) {
		r, err = rejected(c.refuseMissingAccount()), nil
	}
	if err != nil {
		return nil, err
	}
	if args.Refusal() == nil { // Otherwise nothing was ignored, since nothing was done.
		r.warnings = slices.Concat(warnings, r.warnings)
	}
	c.annotate(ctx, r)
	return api.Encode(r.result)
}

// market is the account's or, if that is yet to open, the one that it will have.
func (c call) market(ctx context.Context) account.Market {
	if market, isOpen := c.desk.Ledger.MarketOf(ctx, c.desk.Account); isOpen {
		return market
	}
	return c.desk.Settings.NewMarket
}

// refuseMarket is for a call that is meant for another market than the account's.
func refuseMarket(ctx context.Context, c call) (reply, error) {
	refusal := account.Refuse(account.WrongMarket,
		"The call is meant for the market %.20q, and this is a %s account.", c.request.Market, c.args.Market())
	return rejected(refusal), c.checkAccount(ctx)
}

// checkAccount fails for an account that is missing or unreadable. The default one opens on first use.
func (c call) checkAccount(ctx context.Context) error {
	if _, isOpen := c.desk.Ledger.MarketOf(ctx, c.desk.Account); isOpen || c.desk.Account == desk.DefaultAccount {
		return nil
	}
	_, _, err := c.desk.Ledger.AsStored(ctx, c.desk.Account)
	return err
}

// checkWho returns nil if a request's account and session have names that a ledger could hold.
func checkWho(request api.Request) *account.Refusal {
	return cmp.Or(
		checkAccountName(request.Account, account.UnknownAccount),
		api.CheckID("session", request.Session, maxSessionLength, account.InvalidArgument),
	)
}

func (c call) refuseMissingAccount() *account.Refusal {
	if refusal := c.refuseBrokenConfig(); refusal != nil && c.desk.Account == desk.DefaultAccount {
		return refusal
	}
	return account.Refuse(account.UnknownAccount, "There is no account named %[1]s. The owner can list the accounts "+
		"with `attest accounts`, or open this one with `attest accounts create %[1]s`.", c.desk.Account)
}

// refuseBrokenConfig returns nil if the settings could be read.
func (c call) refuseBrokenConfig() *account.Refusal {
	if c.desk.Settings.Broken == nil {
		return nil
	}
	return account.Refuse(account.BadConfig, "%s cannot be read (%v). The owner's limits may be stricter "+
		"than the defaults, so nothing was done. The owner has to mend the settings.",
		c.desk.Settings.Origin(), c.desk.Settings.Broken)
}

func refuseWhileSaving(config *settings.Settings) *account.Refusal {
	return account.Refuse(account.BadConfig,
		"config.yaml cannot be read (%v), so nothing was done. Try again.", config.Broken)
}

// refuseUnready returns nil if both the settings and the arguments read so far are sound.
func (c call) refuseUnready() *account.Refusal {
	return cmp.Or(c.refuseBrokenConfig(), c.args.Refusal())
}
