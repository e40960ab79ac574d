// Package candlefile reads files of candles as exchanges, charting sites and
// spreadsheets write them. It streams, so memory does not grow with the file,
// and it never guesses: what could be read in two ways is refused.
package candlefile

import (
	"errors"
	"fmt"
	"io"
	"time"
)

// The limits of one file. Ten years of minutes are 5.3 million candles, and
// about 800 MB as Binance writes them.
const (
	maxBytes   = 2 << 30
	maxCandles = 20_000_000
	// maxRowBytes also bounds what may stand above the header.
	maxRowBytes = 256 << 10
	// maxPacking is how many times smaller than its content a zip file may be.
	maxPacking  = 200
	maxInterval = 7 * 24 * time.Hour
)

// A Row is one candle.
type Row struct {
	// Time is when the candle opened, in seconds since 1970.
	Time                           int64
	Open, High, Low, Close, Volume Number
	// NoVolume is set if the file gives none.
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
}

// An Error is why a file is refused: the cause and the remedy.
type Error struct {
	Path string
	// Line counts from 1, and is 0 if the cause is the file as a whole.
	Line   int
	Reason string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %s", e.Path, e.Reason)
	}
	return fmt.Sprintf("%s, line %d: %s", e.Path, e.Line, e.Reason)
}

func refuse(line int, format string, args ...any) error {
	return &Error{Line: line, Reason: fmt.Sprintf(format, args...)}
}

// A File is a file of one coin's candles.
type File struct {
	Path string
	// Coin tells "Volume BTC" from "Volume USDT".
	Coin string
	// Progress, if set, is told how many of the bytes have been read.
	Progress func(done, total int64)
}

// Read calls each with every candle, in the order of the file: oldest first or
// newest first. A refusal is an *Error, and may come after the last candle. An
// error from each ends the reading and is returned as it is.
func (f File) Read(each func(Row) error) (Summary, error) {
	summary, err := f.read(each)
	if refusal, ok := errors.AsType[*Error](err); ok {
		refusal.Path = f.Path
	}
	return summary, err
}

func (f File) read(each func(Row) error) (Summary, error) {
	source, err := openSource(f.Path)
	if err != nil {
		return Summary{}, err
	}
	defer source.close()
	spelling, err := survey(source, f.Coin)
	if err != nil {
		return Summary{}, err
	}
	t, err := openTable(source, f.Coin, f.Progress)
	if err != nil {
		return Summary{}, err
	}
	var rows sequence
	for {
		cells, err := t.next()
		if errors.Is(err, io.EOF) {
			return rows.summary()
		} else if err != nil {
			return Summary{}, err
		}
		row, err := spelling.row(cells)
		if err != nil {
			return Summary{}, err
		}
		fresh, err := rows.add(row, cells.line)
		if fresh {
			err = each(row)
		}
		if err != nil {
			return Summary{}, err
		}
	}
}
