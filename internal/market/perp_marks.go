package market

import (
	"context"
	"maps"
	"slices"
	"sync"

	"attest/internal/account"
)

// askMarked gets perpetuals' quotes, each with its mark.
func (f *Feed) askMarked(ctx context.Context, v *venue, symbols []account.Symbol, overdue func()) quoteResults {
	results := askEach(symbols, func(symbol account.Symbol) result[account.Quote] {
		return result[account.Quote]{err: v.learnName(ctx, symbol, overdue)}
	})
	symbols = slices.DeleteFunc(slices.Clone(symbols), func(s account.Symbol) bool { return results[s].err != nil })
	if len(symbols) == 0 {
		return results
	}
	var marks map[account.Symbol]result[Mark]
	var group sync.WaitGroup
	group.Go(func() { marks = v.askMarks(ctx, symbols, overdue) })
	maps.Copy(results, f.askFresh(ctx, v, symbols, overdue))
	group.Wait()
	for _, symbol := range symbols {
		if r := results[symbol]; r.err == nil {
			r.value, r.err = f.withMark(r.value, marks[symbol])
			results[symbol] = r
		}
	}
	return results
}

// askMarks gets a result for every symbol, in one request if the source allows it.
func (v *venue) askMarks(
	ctx context.Context, symbols []account.Symbol, overdue func(),
) map[account.Symbol]result[Mark] {
	ask := func(listed []account.Symbol) (map[account.Symbol]Mark, error) {
		return v.marks.get(ctx, v, listed, overdue,
			func(ctx context.Context, overdue func()) (map[account.Symbol]Mark, error) {
				return v.readMarks(ctx, listed, overdue)
			})
	}
	marks, err := byListedName(v, symbols, ask, func(c Contract, mark Mark) Mark {
		mark.Price = c.price(mark.Price)
		return mark
	})
	if KindOf(err) == NoSuchPair && len(symbols) > 1 {
		return askEach(symbols, func(symbol account.Symbol) result[Mark] {
			return v.askMarks(ctx, []account.Symbol{symbol}, overdue)[symbol]
		})
	}
	results := make(map[account.Symbol]result[Mark], len(symbols))
	for _, symbol := range symbols {
		switch mark, listed := marks[symbol]; {
		case err != nil:
			results[symbol] = result[Mark]{err: err}
		case !listed:
			results[symbol] = result[Mark]{err: unusable("no mark price")}
		default:
			results[symbol] = result[Mark]{mark, mark.Err}
		}
	}
	return results
}

// readMarks makes the request. A mark without a time gets that of its arrival.
func (v *venue) readMarks(
	ctx context.Context, listed []account.Symbol, overdue func(),
) (marks map[account.Symbol]Mark, err error) {
	err = v.send(ctx, v.perps.Toll(ForMarks, 0), overdue, func() (err error) {
		marks, err = v.perps.Marks(ctx, listed)
		return err
	})
	arrived := v.now()
	for symbol, mark := range marks {
		if mark.Time.IsZero() {
			mark.Time = arrived
			marks[symbol] = mark
		}
	}
	return marks, err
}

// withMark adds a sound mark to a quote, which is then as old as the older of the two.
func (f *Feed) withMark(quote account.Quote, mark result[Mark]) (account.Quote, error) {
	if mark.err != nil {
		return account.Quote{}, mark.err
	}
	price, err := parsePrice("mark", mark.value.Price)
	if err != nil {
		return account.Quote{}, err
	}
	if err := checkAge(mark.value.Time, f.now(), f.maxAge); err != nil {
		return account.Quote{}, unusable("for its mark: %v", err)
	}
	quote.Mark, quote.Time = price, Earliest(quote.Time, inMillis(mark.value.Time))
	return quote, nil
}
