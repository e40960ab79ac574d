package replay

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/replay/candlefile"
)

// funding is what the funding files of an import hold.
type funding struct {
	// shares has each pair's rates by their time.
	shares   map[account.Symbol]map[int64]candlefile.Number
	count    int
	warnings []string
}

func readFunding(ctx context.Context, files []File) (funding, error) {
	f := funding{shares: map[account.Symbol]map[int64]candlefile.Number{}}
	for _, file := range files {
		rates, changes, err := candlefile.ReadFunding(ctx, file.Path)
		if err != nil {
			return f, err
		}
		if err := f.add(file.Symbol, rates); err != nil {
			return f, &candlefile.Error{Path: file.Path, Reason: err.Error()}
		}
		f.warnings = append(f.warnings, file.wordChanges(changes)...)
	}
	return f, nil
}

// add lets a pair's files overlap, where they agree.
func (f *funding) add(symbol account.Symbol, rates []candlefile.Rate) error {
	if f.count += len(rates); f.count > candlefile.MaxRates {
		return fmt.Errorf("the funding files have more than the limit of %d rates in all. "+
			"Cut them to the period that you need", candlefile.MaxRates)
	}
	if f.shares[symbol] == nil {
		f.shares[symbol] = map[int64]candlefile.Number{}
	}
	for _, rate := range rates {
		if other, has := f.shares[symbol][rate.Time]; has && other != rate.Share {
			return fmt.Errorf("its rate at %s is not that of another funding file of %s. Leave one of the files out",
				market.Stamp(time.Unix(rate.Time, 0)), symbol.Coin())
		}
		f.shares[symbol][rate.Time] = rate.Share
	}
	return nil
}

// addFunding stores each perpetual's rates, once its candles are there to give their marks.
func (im *importer) addFunding(ctx context.Context, f funding) error {
	im.Warnings = append(im.Warnings, f.warnings...)
	for _, symbol := range im.Symbols {
		if f.shares[symbol] == nil {
			if symbol.Market() == account.Perps {
				im.Unfunded = append(im.Unfunded, symbol)
			}
			continue
		}
		rates, err := im.withMarks(ctx, symbol, f.shares[symbol])
		if err != nil {
			return err
		}
		for _, rate := range rates {
			if err := im.out.add(ctx, fundingKey(symbol), rate.Time, rate.Share, rate.mark); err != nil {
				return err
			}
		}
		if err := im.out.finish(ctx, fundingKey(symbol)); err != nil {
			return err
		}
	}
	return nil
}

// A markedRate has the mark that it is paid at: the last close by its time, or zero before the first.
type markedRate struct {
	candlefile.Rate
	mark candlefile.Number
}

// withMarks puts a pair's rates in order, and gives each the close of the last candle that has closed by its time.
func (im *importer) withMarks(
	ctx context.Context, symbol account.Symbol, shares map[int64]candlefile.Number,
) (rates []markedRate, err error) {
	waiting := slices.Sorted(maps.Keys(shares))
	var lastClose candlefile.Number
	markUntil := func(end int64) {
		for ; len(waiting) > 0 && waiting[0] < end; waiting = waiting[1:] {
			rates = append(rates, markedRate{candlefile.Rate{Time: waiting[0], Share: shares[waiting[0]]}, lastClose})
		}
	}
	afterAll := waiting[len(waiting)-1] + 1
	err = scanStored(ctx, im.books, im.Recording, symbol, time.Unix(0, 0), func(row *candlefile.Row) bool {
		markUntil(row.Time + im.IntervalSeconds)
		lastClose = row.Close
		return len(waiting) > 0
	})
	markUntil(afterAll)
	return rates, err
}
