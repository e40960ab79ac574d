package report

import (
	"context"
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/market"
)

// settledActions is the age from which a source adds no split or dividend. The feed keeps the younger ones itself.
const settledActions = 30 * day

// StockReader is Reader for live stocks, whose latest candles the source replaces later. Those are read
// apart from the final ones, are kept only until they may have changed, and never count as complete.
func (c *CandleCache) StockReader(pages Pager, origin func(account.Symbol) Origin, now time.Time) CandleReader {
	finalOnes := c.Reader(fromDailyBars(pages), origin, now)
	return func(
		ctx context.Context, symbol account.Symbol, interval time.Duration, from, to time.Time,
	) (read Candles, err error) {
		final := market.StockCandlesFinalBefore(interval, now)
		if read.Through = final; from.Before(final) {
			// The rest of the week costs no more now, and would be another request later.
			var ahead Candles
			ahead, err = finalOnes(ctx, symbol, interval, from, market.Earliest(to.Truncate(week).Add(week), final))
			read.Through = market.Earliest(ahead.Through, to)
			read.add(ahead.List, from, to)
		}
		if err != nil || !to.After(final) {
			return read, err
		}
		key := chunkKey{origin: origin(symbol), symbol: symbol, interval: interval, start: final}
		key.edition = editionOfLatest(interval, now)
		latest, err := c.chunk(key).reach(ctx, pages, key, to, now)
		read.add(latest.candles, from, to)
		return read, err
	}
}

// editionOfLatest is a time that changes whenever one of the candles that are not final may have.
func editionOfLatest(interval time.Duration, now time.Time) time.Time {
	finalMinutes := market.StockCandlesFinalBefore(time.Minute, now)
	if interval < day {
		return finalMinutes
	}
	return market.Earliest(finalMinutes, account.Calendar{}.LastClose(now))
}

// fromDailyBars asks for so many days that they are never made of minutes, which close a few cents apart.
func fromDailyBars(pages Pager) Pager {
	return func(
		ctx context.Context, symbol account.Symbol, interval time.Duration, from, to time.Time, use func(account.Page),
	) error {
		if interval < day || !from.Before(to) {
			return pages(ctx, symbol, interval, from, to, use)
		}
		return pages(ctx, symbol, interval, from.Add(-market.ManyDays), to, func(page account.Page) {
			page.Candles, page.Through = page.Since(from), market.Latest(from, page.Through)
			use(page)
		})
	}
}

// An ActionPager returns a stock's splits and dividends of at least (from, to], oldest first.
type ActionPager func(ctx context.Context, symbol account.Symbol, from, to time.Time) ([]account.CorporateAction, error)

// Until returns a reader that keeps nothing.
func (pages ActionPager) Until(now time.Time) ActionReader {
	return func(ctx context.Context, symbol account.Symbol, from time.Time) ([]account.CorporateAction, error) {
		found, err := pages(ctx, symbol, from, now)
		return after(from, found), err
	}
}

// Actions returns a reader that asks once a day for the splits and dividends that are settled.
func (c *CandleCache) Actions(pages ActionPager, origin func(account.Symbol) Origin, now time.Time) ActionReader {
	settled := now.Add(-settledActions).Truncate(day).UTC()
	return func(ctx context.Context, symbol account.Symbol, from time.Time) (old []account.CorporateAction, err error) {
		if start := from.Truncate(day).UTC(); start.Before(settled) {
			key := chunkKey{origin: origin(symbol), symbol: symbol, start: start, edition: settled}
			if old, err = c.chunk(key).reachActions(ctx, pages, key); err != nil {
				return nil, err
			}
		}
		recent, err := pages.Until(now)(ctx, symbol, settled)
		return after(from, slices.Concat(old, recent)), err
	}
}

func (k *chunk) reachActions(ctx context.Context, pages ActionPager, key chunkKey) ([]account.CorporateAction, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.through.Before(key.edition) {
		found, err := pages(ctx, key.symbol, key.start, key.edition)
		if err != nil {
			return nil, err
		}
		k.actions, k.through = found, key.edition
	}
	return k.actions, nil
}

func after(from time.Time, all []account.CorporateAction) []account.CorporateAction {
	return slices.DeleteFunc(slices.Clone(all), func(a account.CorporateAction) bool { return !a.Time.After(from) })
}
