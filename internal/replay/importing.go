package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"attest/internal/account"
	"attest/internal/ledger"
	"attest/internal/market"
	"attest/internal/nyse"
	"attest/internal/replay/candlefile"
)

// A File is a file of one pair's candles or funding. A pair may have several, one after
// the other in time.
type File struct {
	Symbol    account.Symbol
	Path      string
	IsFunding bool
	// Zeros is 3 if the candles count in lots of a thousand coins.
	Zeros int8
}

// Imported describes files that have been stored.
type Imported struct {
	account.Replay
	// First is when the oldest candle opened.
	First   time.Time
	Candles int
	// Periods holds the time that each pair's candles cover.
	Periods map[account.Symbol]Period
	// Warnings say which rows were mended or left out, and which files will not settle orders in the usual way.
	Warnings []string
}

// FirstClose is when the oldest candle closed.
func (im Imported) FirstClose() time.Time {
	first := im.End
	for _, period := range im.Periods {
		first = market.Earliest(first, period.From)
	}
	return first
}

// A Period runs from the close of a first candle to that of a last.
type Period struct{ From, To time.Time }

// Clip returns the part that lies within another period. If there is none, it ends before it starts.
func (p Period) Clip(within Period) Period {
	return Period{market.Latest(p.From, within.From), market.Earliest(p.To, within.To)}
}

// Import copies files into the ledger. A file that will not do is a
// *candlefile.Error, and after any error nothing is left behind. Progress, which
// may be nil, is told how far the import has come.
func Import(
	ctx context.Context, books *ledger.Ledger, files []File, progress func(done, total int64),
) (Imported, error) {
	// Funding is quick to read, so a fault in it is found before the candles have been waited for.
	rates, err := readFunding(ctx, slices.DeleteFunc(slices.Clone(files), func(f File) bool { return !f.IsFunding }))
	if err != nil {
		return Imported{}, err
	}
	files = slices.DeleteFunc(slices.Clone(files), func(f File) bool { return f.IsFunding })
	imported, err := importBeside(ctx, books, files, rates, time.Time{}, progress)
	if winter, ok := errors.AsType[winterLater](err); ok {
		return importBeside(ctx, books, files, rates, winter.opening, progress)
	}
	return imported, err
}

// Share swaps newly imported candles for the ledger's earlier copy of the same, if it has one.
func Share(ctx context.Context, books *ledger.Ledger, im Imported) (Imported, error) {
	twin, err := books.Twin(ctx, im.Recording)
	if twin == "" || err != nil {
		return im, err
	}
	own := im.Recording
	im.Recording = twin
	return im, books.DropUnclaimed(ctx, own)
}

// winterLater ends an import whose first files had only summer's days, once a later file has winter's.
// Candles may only move later, so it is the first files that must be read again.
type winterLater struct{ opening time.Time }

func (winterLater) Error() string { return "the days of a later file open an hour later" }

// importBeside keeps days in step with one that opens at beside, or if that is zero, with the first file's.
func importBeside(
	ctx context.Context, books *ledger.Ledger, files []File, rates funding, beside time.Time,
	progress func(done, total int64),
) (Imported, error) {
	id, err := books.StartRecording(ctx)
	if err != nil {
		return Imported{}, err
	}
	im := &importer{
		books:    books,
		beside:   beside,
		out:      recorder{books: books, recording: id},
		Imported: Imported{Replay: account.Replay{Recording: id}, Periods: map[account.Symbol]Period{}},
	}
	if err := im.addAll(ctx, files, rates, progress); err != nil {
		return Imported{}, errors.Join(err, books.DropUnclaimed(context.WithoutCancel(ctx), id))
	}
	return im.Imported, nil
}

func (im *importer) addAll(ctx context.Context, files []File, rates funding, progress func(done, total int64)) error {
	for i, file := range files {
		if err := im.add(ctx, file, partOf(progress, i, len(files))); err != nil {
			return err
		}
	}
	if im.Market() != account.Stocks {
		slices.Sort(im.Symbols)
		return im.addFunding(ctx, rates)
	}
	// Stocks stay in the order given, since a report may compare with the first.
	for _, symbol := range im.Symbols {
		if err := im.addActions(ctx, symbol); err != nil {
			return err
		}
	}
	return nil
}

// partOf gives the ith of n files an equal part of the progress.
func partOf(progress func(done, total int64), i, n int) func(done, total int64) {
	if progress == nil {
		return nil
	}
	return func(done, total int64) { progress(int64(i)*total+done, int64(n)*total) }
}

type importer struct {
	Imported
	books  *ledger.Ledger
	beside time.Time
	added  []addedFile
	out    recorder
}

type addedFile struct {
	File
	candlefile.Summary
}

func (im *importer) add(ctx context.Context, file File, progress func(done, total int64)) error {
	source := candlefile.File{Path: file.Path, Coin: file.Symbol.Coin(), IsStock: file.isStock(), Progress: progress}
	source.Beside = cmp.Or(im.beside, im.First)
	summary, err := source.Read(ctx, func(row candlefile.Row) error {
		return im.out.addCandle(ctx, file.Symbol, file.perCoin(row))
	})
	if err != nil {
		return err
	}
	mayMove := im.added != nil && im.beside.IsZero() && !file.isStock()
	if mayMove && candlefile.IsSummerOf(im.First, summary.First, summary.Interval) {
		return winterLater{summary.First}
	}
	if err := im.admit(addedFile{file, summary}); err != nil {
		return &candlefile.Error{Path: file.Path, Reason: err.Error()}
	}
	return im.out.finish(ctx, file.Symbol)
}

// admit checks a file against those before it, and counts it in.
func (im *importer) admit(file addedFile) error {
	for _, other := range im.added {
		switch {
		case file.Interval != other.Interval:
			return fmt.Errorf("its candles are %s long, but those of %s are %s. Give one account files of one interval",
				candlefile.Span(file.Interval), other.Path, candlefile.Span(other.Interval))
		case file.First.Sub(other.First)%file.Interval != 0 && !file.isStock():
			return fmt.Errorf("its candles open at other moments than those of %s. "+
				"Export both in one time zone", other.Path)
		case file.Symbol == other.Symbol && !file.First.After(other.Last) && !other.First.After(file.Last):
			return fmt.Errorf("its candles of %s overlap in time with those of %s. "+
				"Leave one of the files out", file.Symbol.Coin(), other.Path)
		}
	}
	if im.added == nil || file.First.Before(im.First) {
		im.First = file.First
	}
	period := Period{file.closeOf(file.First), file.closeOf(file.Last)}
	if other, has := im.Periods[file.Symbol]; has {
		period = Period{market.Earliest(period.From, other.From), market.Latest(period.To, other.To)}
	} else {
		im.Symbols = append(im.Symbols, file.Symbol)
	}
	im.Periods[file.Symbol], im.End = period, market.Latest(im.End, period.To)
	im.Warnings = append(im.Warnings, file.warnings()...)
	im.added = append(im.added, file)
	im.IntervalSeconds, im.Candles = int64(file.Interval/time.Second), im.Candles+file.Candles
	return nil
}

func (f File) isStock() bool { return f.Symbol.Market() == account.Stocks }

func (f addedFile) closeOf(opened time.Time) time.Time {
	if f.isStock() {
		return market.Earliest(opened.Add(f.Interval), nyse.Latest(opened).Closes)
	}
	return opened.Add(f.Interval)
}

// perCoin turns a candle of lots into one of single coins.
func (f File) perCoin(row candlefile.Row) candlefile.Row {
	for _, price := range []*candlefile.Number{&row.Open, &row.High, &row.Low, &row.Close} {
		price.Exponent -= f.Zeros
	}
	if row.Volume.Digits != 0 {
		row.Volume.Exponent += f.Zeros
	}
	return row
}

func (f File) wordChanges(changes []string) (warnings []string) {
	for _, change := range changes {
		warnings = append(warnings, f.Path+": "+change+".")
	}
	return warnings
}

func (f addedFile) warnings() []string {
	warnings := f.wordChanges(f.Changes)
	if f.Zeros > 0 {
		warnings = append(warnings, fmt.Sprintf("%s counts in lots of 1%s %s, so its prices and volumes were "+
			"converted to single coins.", f.Path, strings.Repeat("0", int(f.Zeros)), f.Symbol.Coin()))
	}
	switch {
	case f.TickVolume:
		return append(warnings, f.Path+" gives no traded volume, so its tick volume, "+
			"a count of price changes, stands in.")
	case f.NoVolume:
		return append(warnings, f.Path+" gives no volume, so every candle counts as having had trades.")
	case f.NoTrades:
		return append(warnings, "Every volume in "+f.Path+" is zero, "+
			"so only the candles whose price moves can fill a resting order.")
	}
	return warnings
}
