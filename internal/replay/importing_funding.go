package replay

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/ledger"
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
				time.Unix(rate.Time, 0).UTC().Format(time.RFC3339), symbol.Coin())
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
		for chunk := range slices.Chunk(rates, blockCandles) {
			through := time.Unix(chunk[len(chunk)-1].Time, 0)
			block := ledger.Block{Symbol: fundingKey(symbol), Through: through, Candles: encodeRates(chunk)}
			if im.blocks = append(im.blocks, block); len(im.blocks) == batchBlocks {
				err = cmp.Or(err, im.flush(ctx))
			}
		}
		if err := cmp.Or(err, im.flush(ctx)); err != nil {
			return err
		}
	}
	return nil
}

// withMarks puts a pair's rates in order, and gives each the close of the last candle that has closed by its time.
func (im *importer) withMarks(
	ctx context.Context, symbol account.Symbol, shares map[int64]candlefile.Number,
) (rates []storedRate, err error) {
	waiting := slices.Sorted(maps.Keys(shares))
	var lastClose candlefile.Number
	markUntil := func(end int64) {
		for ; len(waiting) > 0 && waiting[0] < end; waiting = waiting[1:] {
			rates = append(rates, storedRate{candlefile.Rate{Time: waiting[0], Share: shares[waiting[0]]}, lastClose})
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
