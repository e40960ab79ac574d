// Package candlefile reads files of candles as exchanges, charting sites and
// spreadsheets write them. It mends or skips a few flawed rows and says so, and
// it never guesses: what could be read in two ways is refused.
//
// A table finds the columns (layout.go), and a survey of its first rows how times and numbers
// are spelled (spelling.go). The text is then parsed once (gather.go, row.go) into a spool. From there
// the rows are sorted, left one to a time (repeats.go) and put on the grid of their interval (grid.go).
// A stock's rows are put on the exchange's calendar instead (stock.go).
// A file of funding rates (funding.go) is opened and spelled as one of candles is.
package candlefile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"
)

// The limits of one file. Ten years of minutes are 5.3 million candles, and
// about 800 MB as Binance writes them.
const (
	maxBytes   = 2 << 30
	maxCandles = 20_000_000
	// maxRowBytes also bounds what may stand above the header.
	maxRowBytes = 256 << 10
	// maxPacking is how many times smaller than its content a zip or gzip file may be.
	maxPacking  = 200
	maxInterval = 7 * 24 * time.Hour
)

// A Row is one candle.
type Row struct {
	// Time is when the candle opened, in seconds since 1970.
	Time                           int64
	Open, High, Low, Close, Volume Number
	// NoVolume is set if the row gives none.
	NoVolume bool
}

// A Summary describes a file that was read to its end.
type Summary struct {
	Candles  int
	Interval time.Duration
	// First and Last are when the oldest and the newest candle opened.
	First, Last time.Time
	// NoVolume is set if the file gives none, and NoTrades if it is always zero.
	NoVolume, NoTrades bool
	// TickVolume is set if the volumes count price changes.
	TickVolume bool
	// Changes say, each with its count, which rows were sorted, mended, moved or left out,
	// and then whether the interval is in doubt.
	Changes []string
	// Actions are the splits and dividends that a stock's file lists, oldest first.
	Actions     []Action
	Conventions Conventions
}

// An Error is why a file is refused: the cause and the remedy.
type Error struct {
	Path string
	// Line counts from 1, and is 0 if the cause is the file as a whole.
	Line   int
	Reason string
	// unit is what Line counts, if not lines.
	unit string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %s", e.Path, e.Reason)
	}
	return fmt.Sprintf("%s, %s %d: %s", e.Path, cmp.Or(e.unit, "line"), e.Line, e.Reason)
}

func refuse(line int, format string, args ...any) error {
	return &Error{Line: line, Reason: fmt.Sprintf(format, args...)}
}

// A File is a file of one coin's candles.
type File struct {
	Path string
	// Coin tells "Volume BTC" from "Volume USDT".
	Coin string
	// IsStock keeps the candles to the regular hours. A day's then opens with its session.
	IsStock bool
	// Beside, if set, is when a candle opened in another file that this one must keep step with.
	Beside time.Time
	// Progress, if set, is told how far the reading has come.
	Progress func(done, total int64)
}

// Read calls each with every candle, oldest first and, but for a stock's, whole intervals apart. A refusal
// is an *Error, and may come after the last candle. An error from each ends the
// reading and is returned as it is.
func (f File) Read(ctx context.Context, each func(Row) error) (summary Summary, err error) {
	err = readSource(f.Path, hints{coin: f.Coin, ofStock: f.IsStock}, func(s *source, hints hints) (err error) {
		summary, err = f.read(ctx, s, hints, each)
		return err
	})
	if errors.As(err, new(*Error)) && !f.IsStock {
		if _, _, asFunding := ReadFunding(ctx, f.Path); asFunding == nil {
			err = &Error{Path: f.Path, Reason: "this is a file of funding rates, not of candles. Give it to --funding"}
		}
	}
	return summary, err
}

// readSource opens a file for read, which may have to run again, and gives a refusal its place.
func readSource(path string, hints hints, read func(*source, hints) error) error {
	source, err := openSource(path)
	if err == nil {
		defer source.close()
		err = read(source, hints)
	}
	if errors.Is(err, errSeveralTickers) {
		hints.onlyTicker = hints.coin
		err = read(source, hints)
	}
	if errors.Is(err, errRoundedLater) {
		hints.avoidUnix = true
		err = read(source, hints)
	}
	if refusal, ok := errors.AsType[*Error](err); ok {
		refusal.Path = path
		if source != nil {
			refusal.unit = source.unit
		}
	}
	return err
}

func (f File) read(ctx context.Context, source *source, hints hints, each func(Row) error) (Summary, error) {
	var rows gathered
	defer rows.spool.close()
	// Half of the progress is for reading the text, and half for passing on the candles.
	report := func(done int64) {
		if f.Progress != nil {
			f.Progress(done, 2*source.size)
		}
	}
	if err := rows.gather(ctx, source, hints, report); err != nil {
		return Summary{}, err
	}
	var passed int64
	summary, err := f.deliver(ctx, &rows, func(row Row) error {
		if passed++; passed%chunkEntries == 0 {
			report(source.size + source.size*passed/int64(rows.spool.count))
		}
		return each(row)
	})
	report(2 * source.size)
	summary.Changes = append(rows.tally.warnings(source.unit), rows.doubts...)
	return summary, err
}

func (f File) deliver(ctx context.Context, rows *gathered, each func(Row) error) (Summary, error) {
	if f.IsStock {
		return rows.deliverStock(ctx, each)
	}
	grid, err := rows.findGrid(ctx)
	if err != nil {
		return Summary{}, err
	}
	return rows.deliver(ctx, grid.joining(f.Beside), each)
}
