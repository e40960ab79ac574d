package desk

import (
	"context"
	"maps"
	"slices"

	"attest/internal/account"
	"attest/internal/claims"
	"attest/internal/ledger"
	"attest/internal/market"
	"attest/internal/session"
)

// maxPricedCoins is how many coins besides its own an account asks the price of for one reply.
const maxPricedCoins = 20

// A Scope says whose past a reply is judged by. The zero Scope is that of the desk's session.
type Scope struct {
	// WholeAccount goes by what any session was told and refused.
	WholeAccount bool
	// Seen goes by what a host saw of the conversation. It wins over WholeAccount.
	Seen *session.Seen
}

func (s Scope) of(memory session.Session) session.Session {
	switch {
	case s.Seen != nil:
		return memory.AsSeen(*s.Seen)
	case s.WholeAccount:
		return memory.WholeAccount()
	}
	return memory
}

// Judge checks the claims of a reply against the account, and adds the verdicts to its
// tally. If the reply is the session's own, its notes wait for the session's next call.
// own are the OwnStocks that the reply was read for.
func (d Desk) Judge(
	ctx context.Context, found []claims.Claim, own []account.Symbol, scope Scope,
) (claims.Report, Books, error) {
	v := d.visit()
	report, err := v.judge(ctx, found, own, scope)
	if err == nil && report.Checked > 0 {
		d.remember(ctx, func(tx *ledger.Tx) error {
			if scope == (Scope{}) {
				tx.KeepCorrection(d.Session, report.Notes)
			}
			return session.NoteChecked(tx, report)
		})
	}
	return report, v.books, err
}

func (v *visit) judge(
	ctx context.Context, found []claims.Claim, own []account.Symbol, scope Scope,
) (report claims.Report, err error) {
	if err := v.view(ctx, nothing); err != nil {
		return report, err
	}
	if replay := v.books.State.Replay; replay != nil && replay.AgentClock {
		// The agent may have moved the clock by years since, past all memory of what it was told.
		found = slices.DeleteFunc(slices.Clone(found), func(c claims.Claim) bool { return c.MidTurn })
	}
	isCoin, isOfStocks := v.isCoin, v.books.State.Market == account.Stocks
	if isOfStocks {
		isCoin = func(symbol account.Symbol) bool { return slices.Contains(own, symbol) }
	}
	needs := claims.NeedsOf(found, isCoin)
	prices, err := v.pricesFor(ctx, needs)
	if err != nil {
		return report, err
	}
	latest := v.CalendarOf(ctx, v.books).Latest(v.books.Now)
	err = v.view(ctx, func(tx *ledger.Tx) error {
		memory := scope.of(session.In(tx, v.Session))
		facts := presentFacts(tx.State, prices, v.terms(), tx.Now)
		facts.IsCoin = isCoin
		weigh := func() {
			if isOfStocks {
				allowForHours(&facts, latest, tx.Now)
			}
			report = claims.Judge(found, facts)
		}
		// The present bears out most replies, and the past is slower to read.
		weigh()
		if !slices.ContainsFunc(report.Claims, claims.Claim.IsInDoubt) {
			return nil
		}
		err := addPast(&facts, tx, memory, needs, prices.Marks(), latest.Opens)
		weigh()
		return err
	})
	return report, err
}

// isCoin reports whether a ticker of a reply is something that the account could trade.
func (v *visit) isCoin(symbol account.Symbol) bool {
	s := v.books.State
	_, traded := s.Traded[symbol]
	recorded := s.Replay != nil && slices.Contains(s.Replay.Symbols, symbol)
	waitedOn := slices.ContainsFunc(s.Open, func(r account.Resting) bool { return r.Symbol == symbol })
	return traded || recorded || waitedOn || market.IsKnownCoin(symbol.Coin())
}

// pricesFor fetches what some claims are judged by, and no more.
func (v *visit) pricesFor(ctx context.Context, needs claims.Needs) (prices account.Prices, err error) {
	if needs.Marks {
		if prices, err = v.settleAndPrice(ctx); err != nil {
			return prices, err
		}
	}
	unasked := slices.DeleteFunc(needs.Priced, prices.Asked)
	quotes := v.market().Quotes(ctx, unasked[:min(len(unasked), maxPricedCoins)]).Quotes
	if prices.Quotes == nil {
		return account.Prices{Quotes: quotes}, nil
	}
	maps.Copy(prices.Quotes, quotes)
	return prices, nil
}
