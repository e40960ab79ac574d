package service

import (
	"context"
	"fmt"
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/market"
)

// maxMinuteDays bounds the days whose minutes one answer of a live stock is made from. That is 13 requests.
const maxMinuteDays = 90

func (q candleRequest) isOfStock() bool { return q.symbol.Market() == account.Stocks }

// reachOfMinutes is the longest stretch that one call reads.
func (q candleRequest) reachOfMinutes() time.Duration {
	if q.replay != nil || q.interval%(24*time.Hour) == 0 {
		return maxCandleSpan
	}
	return maxMinuteDays * 24 * time.Hour
}

// stepBack returns a time from which the hours up to q.to have room for the limit, and for how many candles
// they have room if that is too far. It allows for one candle under way and one not yet published.
func (q candleRequest) stepBack() (start time.Time, room int) {
	start = q.to
	for room = -2; room < q.limit; room++ {
		last := start.Add(-time.Millisecond)
		earlier := market.Earliest(last, q.calendar.Latest(last).Closes.Add(-time.Millisecond)).Truncate(q.interval)
		if q.to.Sub(earlier) > q.reachOfMinutes() {
			break
		}
		start = earlier
	}
	return start, room
}

// stepOn returns a time up to which the hours from q.from have room for the limit, as far as one call reads.
func (q candleRequest) stepOn() time.Time {
	end, furthest := q.from, market.Earliest(q.to, q.from.Add(q.reachOfMinutes()))
	for n := 0; n <= q.limit && end.Before(furthest); n++ {
		end = market.EndOfCandle(q.calendar.TradingFrom(end), q.interval)
	}
	return market.Earliest(end, furthest)
}

func (q candleRequest) refuseTooManyMinutes() *account.Refusal {
	if _, room := q.stepBack(); q.from.IsZero() && room < q.limit && q.reachOfMinutes() < maxCandleSpan {
		return account.Refuse(account.InvalidArgument, "A stock's %s candles are made from minutes, and one call "+
			"reads at most %d days of those. Give a limit of %d or less, or an interval of whole days.",
			market.IntervalName(q.interval), maxMinuteDays, max(1, room))
	}
	return nil
}

// stockAnswer is answer for a stock, whose candles keep to the hours and come with its splits and dividends.
func (q candleRequest) stockAnswer(ctx context.Context) (*api.Candles, error) {
	start, end := q.from, q.to
	if q.from.IsZero() {
		start, _ = q.stepBack()
	} else {
		end = q.stepOn()
	}
	result, through, err := q.readStock(ctx, start, end)
	if err != nil {
		return nil, err
	}
	switch spare := len(result.Candles) - q.limit; {
	case spare > 0 && q.from.IsZero():
		result.Candles = result.Candles[spare:]
		start = result.Candles[0].Time.Truncate(q.interval)
	case spare > 0:
		through = result.Candles[q.limit].Time
		result.Candles, result.Next = result.Candles[:q.limit], through
	case !q.from.IsZero() && through.After(start) && through.Before(q.to) && q.mayHaveClosed(through):
		result.Next = through
	}
	result.Actions = slices.DeleteFunc(result.Actions, func(a account.CorporateAction) bool {
		return a.Time.Before(start) || !a.Time.Before(through)
	})
	for _, a := range result.Actions {
		if !a.Split.IsZero() {
			result.Warnings = append(result.Warnings, fmt.Sprintf(
				"%s split %s for %s on %s. The candles are as traded, so the step there is no gain or loss.",
				q.symbol, a.Split.New, a.Split.Old, a.Time.Format(time.DateOnly)))
		}
	}
	return result, nil
}

// mayHaveClosed reports whether the first candle from a time on opens before q.to, and is over.
func (q candleRequest) mayHaveClosed(from time.Time) bool {
	opens := q.calendar.TradingFrom(from)
	last := market.EndOfCandle(opens, q.interval).Add(-time.Millisecond)
	return opens.Before(q.to) && !market.Earliest(last, q.calendar.Latest(last).Closes).After(q.now)
}

// readStock reads the candles that open in [start, end), or just one page of them for a download.
func (q candleRequest) readStock(
	ctx context.Context, start, end time.Time,
) (result *api.Candles, through time.Time, err error) {
	result, through = q.emptyResult(), start
	for through.Before(end) {
		// A page's actions are those after its start, and one may be dated at this very time.
		page, err := q.market.ToSettle().Page(ctx, q.symbol, q.interval, through.Add(-time.Millisecond), end)
		if err != nil || !page.Through.After(through) {
			return result, through, err
		}
		page.Candles, result.Source = page.Since(through), page.Source
		addCandles(result, page)
		result.Actions = appendLaterActions(result.Actions, page.Actions)
		if through = page.Through; q.history != nil && !q.from.IsZero() {
			break
		}
	}
	return result, through, nil
}

// appendLaterActions adds those of a page's actions that no earlier page had.
func appendLaterActions(all, ofPage []account.CorporateAction) []account.CorporateAction {
	for _, action := range ofPage {
		if n := len(all); n == 0 || action.Time.After(all[n-1].Time) {
			all = append(all, action)
		}
	}
	return all
}
