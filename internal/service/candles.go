package service

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/market"
)

const (
	// longOutage counts a source's candles, and fits in one of its pages.
	longOutage = 300
	// maxCandleSpan is longer than any history, and keeps a span inside a time.Duration.
	maxCandleSpan = 200 * 365 * 24 * time.Hour
)

func getCandles(ctx context.Context, c call) (reply, error) {
	q := readCandleRequest(c.args)
	if refusal := c.refuseUnready(); refusal != nil {
		return rejected(refusal), nil
	}
	books, err := c.desk.Settle(ctx)
	if err != nil {
		return reply{}, err
	}
	q.market, q.replay = c.desk.Market(books), books.State.Replay
	if q.replay != nil && !c.args.Has("interval") {
		q.interval = q.replay.Interval()
	}
	fundingEnd := cmp.Or(q.to, books.Now)
	q.now, q.calendar = books.Now, c.desk.CalendarOf(ctx, books)
	unfinished := books.Now.Add(time.Millisecond - q.interval)
	if q.isOfStock() {
		unfinished = books.Now // The bell cuts a candle short, so only the source knows which have closed.
	}
	q.to = market.Earliest(cmp.Or(q.to, unfinished), unfinished)
	q.feed = c.service.Feed(c.desk.Settings).Of(q.symbol.Market())
	if refusal := cmp.Or(q.refuseUnmakeable(), q.refuseUnknownSource(), q.refuseFunding()); refusal != nil {
		return reply{result: api.Reject(refusal), books: books}, nil
	}
	if q.listsSources {
		return reply{result: q.sourceList(), books: books}, nil
	}
	if q.source != "" && q.replay == nil {
		// Old prices say nothing about which coin it is, so the account's pin does not apply.
		q = q.onlyFrom(q.source, market.Pair{Symbol: q.symbol})
	}
	answer := q.answer
	if q.isOfStock() {
		answer = q.stockAnswer
	} else if q.wantsFunding {
		answer = func(ctx context.Context) (*api.Candles, error) { return q.fundingPage(ctx, fundingEnd) }
	}
	result, err := answer(ctx)
	if err != nil {
		return reply{result: q.rejection(err, books.State.WhenToRetry("shortly")), books: books}, ctx.Err()
	}
	if len(result.Candles) == 0 && q.history == nil && q.replay == nil {
		result = q.fromAnotherSource(ctx, result)
	}
	if !q.wantsFunding {
		result.Summarize()
	}
	return reply{result: result, books: books, warnings: result.Warnings}, nil
}

// rejection words a failure to get candles. Only a coin that nobody lists casts doubt on the symbol.
func (q candleRequest) rejection(err error, whenToRetry string) *api.Rejection {
	cause, advice := err.Error(), "Try again "+whenToRetry
	var failure *api.SourceFailure
	if q.history != nil {
		failure = &api.SourceFailure{Cause: cause, RetryAfterSeconds: int64(q.history.RetryAfter(err) / time.Second)}
		cause = q.source + ": " + cause
	}
	switch {
	case q.replay != nil:
		advice = "Check the symbol and the interval, or try again " + whenToRetry
	case market.KindOf(err) == market.NoSuchPair:
		advice = "Check the symbol"
	case q.isOfStock() && market.IsLasting(err):
		advice = "Tell the owner, since waiting will not mend that"
	case failure != nil && failure.RetryAfterSeconds == 0:
		advice = "Try another source"
	}
	rejection := api.Reject(
		account.Refuse(account.NoQuote, "There are no candles for %s (%s). %s.", q.symbol, cause, advice))
	rejection.SourceFailure = failure
	return rejection
}

// A candleRequest asks for the first candles from a time on or, without from, for the last ones.
type candleRequest struct {
	symbol   account.Symbol
	interval time.Duration
	limit    int
	from, to time.Time
	// source is empty if any will do.
	source       string
	listsSources bool
	wantsFunding bool

	now      time.Time
	calendar account.Calendar
	market   market.Pinned
	replay   *account.Replay
	feed     *market.Feed
	// history is set if market reads from one live source alone.
	history *market.History
}

func readCandleRequest(args *api.Arguments) (q candleRequest) {
	readMarket(args)
	q.symbol, q.limit = args.Symbol(), int(args.Count("limit", api.DefaultCandles, api.MaxCandles))
	var err error
	if q.interval, err = market.ParseInterval(cmp.Or(args.Text("interval"), "1h")); err != nil {
		args.Fail("%v", err)
	}
	for _, name := range slices.Sorted(maps.Keys(args.Ignored)) {
		if !args.Has("interval") && looksLikeInterval(name, args.Ignored[name]) {
			args.Fail("get_candles has no argument %.40q. Give the length of each candle as interval, "+
				"such as \"15m\" or \"1d\", and the stretch of time as limit, from or to.", name)
		}
	}
	q.from, q.to = args.Period()
	q.source, q.listsSources = strings.ToLower(args.Text("source")), args.Flag("list_sources")
	q.wantsFunding = args.Flag("funding")
	return q
}

// looksLikeInterval reports whether an unknown argument may be meant to choose the
// candles' length, so that the default would be the wrong answer.
func looksLikeInterval(name, value string) bool {
	name = strings.NewReplacer("_", "", "-", "", " ", "").Replace(strings.ToLower(name))
	names := []string{
		"bar", "barsize", "bartype", "binsize", "candle", "candlelength", "candlesize", "candletype", "duration",
		"freq", "klinetype", "multiplier", "step", "tf", "timespan", "timeunit", "unit",
	}
	stems := []string{"frame", "frequency", "granularity", "interval", "period", "resolution"}
	_, err := market.ParseInterval(strings.ToLower(value))
	return err == nil || slices.Contains(names, name) ||
		slices.ContainsFunc(stems, func(stem string) bool { return strings.Contains(name, stem) })
}

// part is the length of the candles that the answer is made from.
func (q candleRequest) part() time.Duration {
	if q.replay != nil {
		return q.replay.Interval()
	}
	return market.SourceInterval(q.interval)
}

// refuseUnmakeable refuses, before any is fetched, candles that the source's own
// cannot make, or only in too many requests.
func (q candleRequest) refuseUnmakeable() *account.Refusal {
	name, most := market.IntervalName(q.interval), market.MostCandles(q.interval)
	const tooMany = "%s candles are made from %s ones, and one call reads at most %d of those. "
	switch {
	case q.replay != nil && q.interval%q.part() != 0:
		return account.Refuse(account.NoQuote, "There are no %s candles: this replay's are %s long. "+
			"Ask for that interval or a multiple of it.", name, market.IntervalName(q.part()))
	case q.replay != nil:
		return nil
	case q.part() == 0:
		return account.Refuse(account.InvalidArgument,
			"There are no live candles of %s. Give an interval of whole minutes, such as 1m.", name)
	case q.isOfStock():
		return q.refuseTooManyMinutes()
	case most == 0:
		return account.Refuse(account.InvalidArgument, tooMany+"Give an interval of whole hours or days.",
			name, market.IntervalName(q.part()), market.MaxSourceCandles)
	case q.limit > most && (q.from.IsZero() || q.to.Sub(q.from) > time.Duration(most)*q.interval):
		return account.Refuse(account.InvalidArgument, tooMany+"Give a limit of %d or less.",
			name, market.IntervalName(q.part()), market.MaxSourceCandles, most)
	}
	return nil
}

func (q candleRequest) emptyResult() *api.Candles {
	return &api.Candles{
		Symbol: q.symbol, Interval: market.IntervalName(q.interval),
		Columns: []string{"time", "open", "high", "low", "close", "volume"}, Candles: []api.Candle{},
	}
}
