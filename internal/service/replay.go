package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/ledger"
	"attest/internal/market"
	"attest/internal/money"
	"attest/internal/replay"
	"attest/internal/replay/candlefile"
)

// A NewReplay describes a replay account to open.
type NewReplay struct {
	// Balance is empty for the setting starting_balance.
	Name, Balance string
	// Market is empty for the setting market.
	Market string
	// Files are of candles, and Funding of perpetuals' rates.
	Files, Funding []ReplayFile
	// From is zero to start at the close of the first candle, and To to end at that of the last.
	From, To   time.Time
	AgentClock bool
	// Blind disguises the candles. From and To are real dates even so.
	Blind bool
	// Progress, if set, is told how far the import has come.
	Progress func(done, total int64)
}

// A Recording is candles in the ledger, as a replay's account will see them. They are
// deleted in a day, unless an account or a trial claims them.
type Recording struct {
	replay.Imported
	Disguise replay.Disguise
	// Balance is what an account on them starts with.
	Balance money.Amount
}

// Record checks a replay's name and balance, and copies its files into the ledger. It reads this
// machine's files, so it is no operation: a remote caller must not be able to name a path.
func (s *Service) Record(ctx context.Context, spec NewReplay) (r Recording, _ *account.Refusal, err error) {
	c, err := s.directCall(ctx, spec.Name)
	if err != nil {
		return r, nil, err
	}
	// The name and the balance are checked as those of any new account are.
	op, _ := api.Lookup("create_account")
	given := api.Args{"name": spec.Name, "balance": spec.Balance, "market": spec.Market}
	c.args, _ = op.Read(c.request.With(op.Name, given).Arguments)
	c.args.Market = func() account.Market { return c.newMarket(c.desk.Settings) }
	c.args.Refuse(checkAccountName(spec.Name, account.InvalidArgument))
	files := readReplayFiles(c.args, spec)
	if spec.Blind && c.desk.Settings.TermsOn(c.args.Market()).AllowedSymbols != nil {
		c.args.Fail("The setting allowed_symbols would refuse every buy of a blind replay's made-up %ss. "+
			"Remove it, or use another --home.", c.args.Market().Wording().Asset)
	}
	var refusal *account.Refusal
	if r.Balance, refusal = c.startingBalance("balance", c.desk.Settings); refusal != nil {
		return r, refusal, nil
	}
	// A name that is taken should not cost a whole import.
	if !c.desk.ReadIfOpen(ctx).IsZero() {
		return r, refuseTakenName(spec.Name), nil
	}
	store := c.desk.Ledger
	r.Imported, err = replay.Import(ctx, store, files, spec.Progress)
	if bad, ok := errors.AsType[*candlefile.Error](err); ok {
		return r, account.Refuse(account.BadFile, "%v. No account was opened.", bad), nil
	}
	if err == nil {
		r.Imported, err = replay.Share(ctx, store, r.Imported)
	}
	if err == nil && spec.Blind {
		r.Imported, r.Disguise, err = replay.Blind(ctx, store, r.Imported)
	}
	return r, nil, err
}

// CreateReplay opens an account on files of candles.
func (s *Service) CreateReplay(ctx context.Context, spec NewReplay) (*api.Done, *api.Rejection, error) {
	recording, refusal, err := s.Record(ctx, spec)
	if refusal != nil {
		return nil, api.Reject(refusal), nil
	} else if err != nil {
		return nil, nil, err
	}
	c, err := s.directCall(ctx, spec.Name)
	if err != nil {
		return nil, nil, err
	}
	r, err := c.openReplay(ctx, spec, recording)
	if rejection, _ := r.result.(*api.Rejection); rejection != nil || err != nil {
		dropErr := c.desk.Ledger.DropUnclaimed(context.WithoutCancel(ctx), recording.Recording)
		return nil, rejection, errors.Join(err, dropErr)
	}
	c.annotate(ctx, r)
	return r.result.(*api.Done), nil, nil
}

func (c call) openReplay(ctx context.Context, spec NewReplay, r Recording) (reply, error) {
	start, end, refusal := r.Span(spec.From, spec.To)
	if refusal != nil {
		return rejected(refusal), nil
	}
	result := done("Opened replay %s %s with %s %s, on %d candles of %s from %s to %s.",
		kindOf(r.Market()), spec.Name, r.Balance.Cents(), r.Market().Currency(), r.Candles,
		candlefile.Span(r.Interval()), market.Stamp(r.First), market.Stamp(r.End))
	if end.Before(r.End) {
		result.Summary += " Its clock stops at " + market.Stamp(end) + "."
	}
	if spec.Blind {
		result.Summary += " It is blind: those dates are made up, like its prices and its " +
			r.Market().Wording().Asset + "s, " + strings.Join(r.Coins(), ", ") + "."
	}
	ofFunding, err := r.WarnOfFunding(ctx, c.desk.Ledger, replay.Period{From: start, To: end})
	if err != nil {
		return reply{}, err
	}
	r.End, r.AgentClock = end, spec.AgentClock
	err = c.desk.Ledger.CreateReplay(ctx, spec.Name, r.Balance, r.Replay, start)
	if errors.Is(err, ledger.ErrAccountExists) {
		return rejected(refuseTakenName(spec.Name)), nil
	}
	return reply{result: result, warnings: slices.Concat(r.Warnings, warnShortCoins(r.Imported, start), ofFunding)}, err
}

// Span returns when a clock starts and stops, given real dates that may be zero.
func (r Recording) Span(from, to time.Time) (start, end time.Time, _ *account.Refusal) {
	shift := r.Disguise.Shift()
	first, last := r.First.Add(-shift), r.End.Add(-shift)
	start, end = cmp.Or(from, r.FirstClose().Add(-shift)), market.Earliest(cmp.Or(to, last), last)
	if r.Market() == account.Stocks && start.Equal(first.Truncate(24*time.Hour)) {
		start = r.FirstClose().Add(-shift) // The first day's date means its session, which opens after midnight.
	}
	switch {
	case start.Before(first) || !start.Before(last):
		return start, end, account.Refuse(account.InvalidArgument, "The clock cannot start at %s: "+
			"the candles run from %s to %s. Choose a time between those. No account was opened.",
			market.Stamp(start), market.Stamp(first), market.Stamp(last))
	case !end.After(start):
		return start, end, account.Refuse(account.InvalidArgument, "The clock cannot stop at %s, "+
			"since it starts at %s. Choose a later time. No account was opened.",
			market.Stamp(end), market.Stamp(start))
	}
	return start.Add(shift), end.Add(shift), nil
}

// warnShortCoins names the coins whose candles do not span the whole replay.
func warnShortCoins(recording replay.Imported, start time.Time) (warnings []string) {
	for _, symbol := range recording.Symbols {
		period := recording.Periods[symbol]
		if start.Before(period.From) {
			warnings = append(warnings, fmt.Sprintf("%s has no price until its first candle closes, at %s.",
				symbol.Coin(), market.Stamp(period.From)))
		}
		switch {
		case !period.To.Before(recording.End):
		case symbol.Market() == account.Stocks:
			warnings = append(warnings, fmt.Sprintf("The candles of %s end at %s, before the replay does. "+
				"After that it cannot be sold, and from a week later equity is unknown while it is held.",
				symbol, market.Stamp(period.To)))
		default:
			warnings = append(warnings, fmt.Sprintf("The candles of %s end at %s, before the replay does. "+
				"After that it cannot be sold, and equity is unknown while it is held.",
				symbol.Coin(), market.Stamp(period.To)))
		}
	}
	return warnings
}
