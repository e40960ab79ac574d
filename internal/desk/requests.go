package desk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/money"
)

const (
	// requestsAtOnce is what OKX takes without a wait. More would only lengthen the queue for other accounts.
	requestsAtOnce = 10
	// surelyInOneCall is how many requests even Kraken answers in a call's time. Among more, the
	// urgent coin goes alone.
	surelyInOneCall = 5
	// minutesInAPage is what every source gives in one request. A longer stretch is first read by the hour.
	minutesInAPage = 300
	// candlesInMemory is shared among an account's coins. It comes to about 5 MiB.
	candlesInMemory = 10_000
)

// A request is one page of candles that settling wants.
type request struct {
	symbol account.Symbol
	wants  want
	from   time.Time
}

// A want is what a request is for.
type want int

const (
	wantMinutes want = iota // or the candles of a replay, whatever their length
	wantActions             // a stock's splits and dividends alone
	wantHours
	wantOpen
	wantLastClose
)

// nextCandles lists the request that each lagging coin needs next, the furthest behind first.
func (s *settler) nextCandles() (requests []request) {
	coins := s.books.Progress().Coins
	oldestFirst := func(a, b account.Symbol) int {
		return cmp.Or(coins[a].Through.Compare(coins[b].Through), cmp.Compare(a, b))
	}
	for _, symbol := range slices.SortedFunc(maps.Keys(coins), oldestFirst) {
		if coin := coins[symbol]; !coin.IsDue() && s.lags(coin) {
			requests = append(requests, request{symbol, s.wantOf(symbol, coin), coin.Through})
		}
	}
	return requests
}

// retries lists the requests of the coins that are set aside. It is nil if there are none.
func (s *settler) retries() (retries []request) {
	for _, r := range s.nextCandles() {
		if s.isAside(r.symbol) {
			r.wants = wantMinutes // Those are what it cannot do without.
			retries = append(retries, r)
		}
	}
	return retries
}

// nextRound lists the requests to make now, the most pressing first. It is nil if there are none.
func (s *settler) nextRound() (round []request) {
	for _, symbol := range s.needs.Opens {
		round = append(round, request{symbol, wantOpen, s.needs.At})
	}
	for _, symbol := range s.needs.Closes {
		round = append(round, request{symbol, wantLastClose, s.needs.Midnight})
	}
	round = slices.DeleteFunc(append(round, s.nextCandles()...), func(r request) bool {
		return s.finished[r.symbol] || s.failureOf(r.symbol) != nil
	})

	isUrgent := func(r request) bool { return r.symbol == s.urgent && r.wants <= wantHours }
	switch i := slices.IndexFunc(round, isUrgent); {
	case len(round) == 0:
		return nil
	case s.books.State.Replay != nil:
		return round
	case i >= 0 && (len(round) > surelyInOneCall || s.isFar(round[i].from)):
		return round[i : i+1]
	}
	return round[:min(len(round), requestsAtOnce)]
}

func (s *settler) isFar(from time.Time) bool { return s.until().Sub(from) > minutesInAPage*time.Minute }

func (s *settler) wantOf(symbol account.Symbol, coin account.CoinProgress) want {
	if symbol.Market() == account.Stocks {
		if slices.ContainsFunc(s.books.State.Open, func(r account.Resting) bool { return r.Symbol == symbol }) {
			return wantMinutes // One page has weeks of them, and a session does not begin on the hour.
		}
		return wantActions
	}
	mustReadMinutes := s.books.State.Replay != nil || s.lacksHours[symbol] || coin.Through.Before(coin.MinutesUntil)
	if s.isFar(coin.Through) && !mustReadMinutes {
		return wantHours
	}
	return wantMinutes
}

// An answer is what came of a request: a page or a close, or else an error.
type answer struct {
	page      account.Page
	lastClose money.Amount
	err       error
}

// ranOutOfTime reports whether the call's time ended first, which says nothing about the source.
func (a answer) ranOutOfTime() bool {
	failure, ok := errors.AsType[*market.Failure](a.err)
	return ok && failure.CutShort
}

// askAll puts several questions at a time, and returns the answers in the same order.
func askAll[Q any](questions []Q, ask func(Q) answer) []answer {
	answers := make([]answer, len(questions))
	var all errgroup.Group
	all.SetLimit(requestsAtOnce)
	for i, question := range questions {
		all.Go(func() error {
			answers[i] = ask(question)
			return nil
		})
	}
	_ = all.Wait() // The failures are in the answers.
	return answers
}

// fetch makes a round of requests while fetching lasts, and adds all that it gets to the history.
func (s *settler) fetch(ctx, fetching context.Context, round []request) {
	pinned, span := s.market(), s.pageSpan()
	answers := askAll(round, func(r request) answer { return s.ask(fetching, pinned, r, span) })

	failed := map[account.Symbol]error{}
	for i, r := range round {
		switch a := answers[i]; {
		case a.ranOutOfTime():
		case a.err != nil && r.wants == wantHours && market.KindOf(a.err) != market.NoSuchPair:
			// An empty page sends the coin through one page of minutes, in a later call too.
			s.lacksHours[r.symbol] = true
			s.history.Hours[r.symbol] = account.Page{From: r.from, Through: r.from.Add(minutesInAPage * time.Minute)}
		case a.err != nil:
			failed[r.symbol] = fmt.Errorf("no candles for %s: %w", r.symbol, a.err)
		default:
			delete(s.history.Aside, r.symbol)
			s.keep(r, a)
		}
	}
	s.noteFailures(ctx, pinned, failed)
}

// pageSpan is the most that one page may cover, so that many coins take no more memory than few.
func (s *settler) pageSpan() time.Duration {
	candles := candlesInMemory / len(s.books.State.Followed())
	if s.books.State.Replay == nil {
		candles = max(candles, minutesInAPage)
	}
	return time.Duration(max(1, min(int64(candles), int64(maxPageSpan/s.interval)))) * s.interval
}

// maxPageSpan keeps that of long candles inside a Duration.
const maxPageSpan = 100 * 365 * 24 * time.Hour

func (s *settler) ask(ctx context.Context, pinned market.Pinned, r request, span time.Duration) (a answer) {
	interval, to := s.interval, market.Earliest(s.until(), r.from.Add(span))
	switch r.wants {
	case wantLastClose:
		a.lastClose, a.err = s.lastClose(ctx, pinned, r.symbol, r.from)
		return a
	case wantActions:
		pinned, to = pinned.ActionsOnly(), s.until()
	case wantHours:
		interval, r.from, to = time.Hour, r.from.Truncate(time.Hour), s.until().Truncate(time.Hour)
	}
	if r.wants != wantOpen {
		pinned = pinned.ToSettle()
	}
	a.page, a.err = pinned.Page(ctx, r.symbol, interval, r.from, to)
	a.page.From = r.from
	return a
}

func (s *settler) keep(r request, a answer) {
	held, isHeld := s.books.State.Positions[r.symbol]
	if due := a.page.Overdue; isHeld && due.After(market.Latest(r.from, held.Since)) && !due.After(a.page.Through) {
		s.books.Unpaid = append(s.books.Unpaid, fmt.Sprintf("%s has not published the funding of %s that was expected "+
			"at %s. The books go on without it.", a.page.Source, r.symbol.Coin(), market.Stamp(due)))
	}
	switch {
	case r.wants == wantLastClose:
		s.history.Midnight = s.history.Midnight.With(r.symbol, r.from, a.lastClose)
	case !a.page.Through.After(r.from):
		s.finished[r.symbol] = true
	case r.wants == wantActions:
		s.history.Actions[r.symbol] = a.page
	case r.wants == wantHours:
		s.history.Hours[r.symbol] = a.page
	case r.wants == wantOpen:
		s.history.Lookups[r.symbol] = a.page
	default:
		s.history.Pages[r.symbol] = a.page
	}
}
