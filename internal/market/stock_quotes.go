package market

import (
	"context"
	"maps"
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/money"
	"attest/internal/nyse"
)

// stockQuotesDeadline bounds the several requests that some stocks' prices may take.
const stockQuotesDeadline = 2 * sourceDeadline

// stockQuotes is Quotes for stocks.
func (f *Feed) stockQuotes(ctx context.Context, pairs []Pair) account.Prices {
	ctx, cancel := context.WithTimeout(ctx, stockQuotesDeadline)
	defer cancel()
	bySymbol := make(map[account.Symbol]Pair, len(pairs))
	for _, pair := range pairs {
		bySymbol[pair.Symbol] = pair
	}
	symbols := slices.Sorted(maps.Keys(bySymbol))
	v, err := f.stockVenue()
	results := failAll[account.Quote](symbols, err)
	if err == nil {
		latest := f.latestPrices(ctx, v, pairs)
		results = askEach(symbols, func(symbol account.Symbol) result[account.Quote] {
			r := latest[symbol]
			if r.err == nil {
				r.value, r.err = f.afterActions(ctx, v, bySymbol[symbol], r.value)
			}
			return r
		})
		f.rememberStocks(v, results)
	}

	prices := account.Prices{Quotes: map[account.Symbol]account.Quote{}, Missing: map[account.Symbol]string{}}
	for _, symbol := range symbols {
		r := results[symbol]
		if r.err == nil {
			prices.Quotes[symbol] = r.value
			continue
		}
		prices.Missing[symbol], prices.Lasting = f.stockFailure(r.err).Error(), prices.Lasting || IsLasting(r.err)
		if KindOf(r.err) == NoSuchPair {
			prices.Unlisted = append(prices.Unlisted, symbol)
		}
	}
	return prices
}

// latestPrices gets each stock's quote, last trade or last close, with the time that it is from.
func (f *Feed) latestPrices(ctx context.Context, v *venue, pairs []Pair) quoteResults {
	f.cache.refresh(f.now)
	results := make(quoteResults, len(pairs))
	var wanted []account.Symbol
	for _, pair := range pairs {
		if quote, found := f.cachedStock(v, pair); found {
			results[pair.Symbol] = result[account.Quote]{value: quote}
		} else {
			wanted = append(wanted, pair.Symbol)
		}
	}
	slices.Sort(wanted)
	maps.Copy(results, f.shareQuotes(ctx, v, wanted, func() {},
		func(ctx context.Context, symbols []account.Symbol, _ func()) quoteResults {
			if now := f.now(); nyse.From(now).Holds(now) {
				return f.askOpen(ctx, v, symbols)
			}
			return f.askClosed(ctx, v, symbols)
		}))
	return results
}

// cachedStock returns a price that has just arrived, unless the market has opened or closed since.
func (f *Feed) cachedStock(v *venue, pair Pair) (account.Quote, bool) {
	kept, now := f.cache.pair(v.key, pair.Symbol).quote, f.now()
	session := nyse.From(now)
	reusable := span{kept.Start, f.cacheFor}.covers(now)
	switch kept.Quote.Basis {
	case account.LastClose:
		return kept.Quote, reusable && !session.Holds(now)
	case account.LastTrade:
		return kept.Quote, reusable && session.Holds(now) && !pair.ToFill
	}
	return kept.Quote, reusable && session.Holds(now) && f.checkFillable(kept.Quote, now) == nil
}

func (v *venue) snapshots(
	ctx context.Context, symbols []account.Symbol,
) (snapshots map[account.Symbol]Snapshot, err error) {
	ctx, cancel := withDeadline(ctx)
	defer cancel()
	err = v.send(ctx, v.Pace.Turns(1), func() {}, func() (err error) {
		snapshots, err = v.stocks.Snapshots(ctx, symbols)
		return err
	})
	return snapshots, err
}

// askOpen gets each stock's bid and ask or, if nothing may fill at those, its last trade in the regular hours.
func (f *Feed) askOpen(ctx context.Context, v *venue, symbols []account.Symbol) quoteResults {
	snapshots, err := v.snapshots(ctx, symbols)
	if err != nil {
		return failAll[account.Quote](symbols, err)
	}
	now, results := f.now(), failAll[account.Quote](symbols, UnknownTicker())
	untraded := map[account.Symbol]error{}
	for _, symbol := range symbols {
		snapshot, known := snapshots[symbol]
		if !known {
			continue
		}
		switch quote, flaw := f.fillableQuote(v, snapshot.Ticker, now); {
		case flaw == nil:
			results[symbol] = result[account.Quote]{value: quote}
		case isPrice(snapshot.Trade.Price) && nyse.Latest(now).Holds(snapshot.Trade.Time):
			results[symbol] = result[account.Quote]{value: v.lastTrade(snapshot.Trade, flaw)}
		default:
			untraded[symbol] = flaw
		}
	}
	closes, err := v.lastCloses(ctx, slices.Sorted(maps.Keys(untraded)), now)
	for symbol, flaw := range untraded {
		if last, found := lastCloseOf(closes[symbol], snapshots[symbol], now); found && err == nil {
			results[symbol] = result[account.Quote]{value: v.lastTrade(last, flaw)}
		} else {
			results[symbol] = result[account.Quote]{err: flaw}
		}
	}
	return results
}

func (v *venue) lastTrade(trade Trade, flaw error) account.Quote {
	quote := v.quoteAt(trade, account.LastTrade)
	quote.Flaw = "it has a last trade, but no bid and ask to fill at: " + flaw.Error()
	return quote
}

func (v *venue) quoteAt(trade Trade, basis account.PriceBasis) account.Quote {
	return account.Quote{Bid: trade.Price, Ask: trade.Price, Time: inMillis(trade.Time), Origin: v.Origin, Basis: basis}
}

func (f *Feed) fillableQuote(v *venue, ticker Ticker, now time.Time) (account.Quote, error) {
	quote, err := f.readTicker(v, ticker, now)
	switch {
	case err != nil:
		return quote, err
	case ticker.Time.IsZero():
		return quote, unusable("broken quote (it has no time)")
	}
	return quote, f.checkFillable(quote, now)
}

func (f *Feed) checkFillable(quote account.Quote, now time.Time) error {
	switch age := now.Sub(quote.Time); {
	case age >= f.maxAge:
		return unusable("stale quote (%s old, and it must be under %s)", age.Round(time.Millisecond), f.maxAge)
	case quote.Time.Before(nyse.Latest(now).Opens):
		return unusable("stale quote (from before the open)")
	case !quote.Ask.Below(quote.Bid.Mul(money.New(101, -2))):
		return unusable("wide quote (bid %s and ask %s are 1%% or more apart)", quote.Bid, quote.Ask)
	}
	return checkAge(quote.Time, now, f.maxAge)
}
