package download

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"attest/internal/api"
)

// endBytes is read from each end of a file, and holds several rows.
const endBytes = 4096

// A Label says whose candle a row is. Every row has one, so a file needs nothing beside it to be continued.
type Label struct{ Symbol, Interval, Source string }

func (s *Sheet) fileHeader(like api.Candle) []byte {
	return s.Header(like, "symbol", "interval", "source")
}

// A File is a CSV that a download adds to. It is not made or changed until there are rows to add.
type File struct {
	// First and Last are the times of its rows when it was opened, and Label is the last one's.
	// All are zero without rows.
	First, Last time.Time
	Label

	path     string
	lock     *flock.Flock
	out      *os.File
	noVolume bool
	// whole is the length up to the end of the last whole row, and size includes what follows that.
	whole, size int64
}

// Unfit is the error of a file that cannot be continued. It is left as it was.
type Unfit struct{ error }

func unfit(format string, args ...any) error { return Unfit{fmt.Errorf(format, args...)} }

// OpenFile reads where a file ends, and keeps other downloads out of it until Close.
func OpenFile(path string) (*File, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, unfit("%s is not a file; for a pipe or the screen, use --csv", path)
	}
	// Windows would bar our own writes to a file that is itself locked.
	f := &File{path: path, lock: flock.New(path + ".lock")}
	if locked, err := f.lock.TryLock(); err != nil {
		return nil, unfit("cannot write %s: %w", path, err)
	} else if !locked {
		return nil, unfit("another download is writing %s", path)
	}
	if err := f.readEnds(); err != nil {
		_ = f.Close() // Nothing was written.
		return nil, err
	}
	return f, nil
}

func (f *File) readEnds() error {
	in, err := os.Open(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return Unfit{err}
	}
	defer in.Close()
	if f.size, err = in.Seek(0, io.SeekEnd); err != nil {
		return err
	}
	head, tail := make([]byte, min(f.size, endBytes)), make([]byte, min(f.size, endBytes))
	_, headErr := in.ReadAt(head, 0)
	_, tailErr := in.ReadAt(tail, f.size-int64(len(tail)))
	if err := errors.Join(headErr, tailErr); err != nil {
		return err
	}
	return f.parseEnds(string(head), string(tail))
}

func (f *File) parseEnds(head, tail string) error {
	extra := strings.TrimPrefix(head, "time,open,high,low,close,")
	f.noVolume = strings.HasPrefix(extra, "s") || strings.HasPrefix(extra, "e")
	sheet := Sheet{ofStock: strings.HasPrefix(strings.TrimPrefix(extra, "volume,"), "e")}
	header := string(sheet.fileHeader(api.Candle{NoVolume: f.noVolume}))
	if strings.HasPrefix(header, head) {
		return nil // It is empty, or was cut off before its first row.
	}
	rows, isOurs := strings.CutPrefix(head, header)
	if !isOurs {
		return unfit("%s was not written by --out, so it may hold other candles; choose a new file", f.path)
	}
	end := strings.LastIndexByte(tail, '\n') + 1
	lines, torn := strings.Split(tail[:end], "\n"), tail[end:]
	firstRow, _, hasRow := strings.Cut(rows, "\n")
	width := strings.Count(header, ",") + 1
	damaged := unfit("%s does not begin and end with rows that --out wrote; mend it, or choose a new file", f.path)
	if end == 0 || !beginsRow(torn) {
		return damaged
	} else if !hasRow {
		return nil
	}
	var first Label
	f.whole = f.size - int64(len(torn))
	f.First, first = parseRow(firstRow, width)
	f.Last, f.Label = parseRow(lines[len(lines)-2], width)
	if f.First.IsZero() || f.Last.Before(f.First) || first.Symbol != f.Symbol || first.Interval != f.Interval {
		return damaged
	}
	return nil
}

// beginsRow reports whether text may be a row that was cut off. A power cut can leave zero bytes.
func beginsRow(text string) bool {
	const shape = "0000-00-00T00:00:00Z,"
	text = strings.TrimRight(text, "\x00")
	for i := range min(len(text), len(shape)) {
		if isDigit := '0' <= text[i] && text[i] <= '9'; text[i] != shape[i] && (shape[i] != '0' || !isDigit) {
			return false
		}
	}
	return true
}

// parseRow returns zeros for a line that is not a row.
func parseRow(line string, width int) (time.Time, Label) {
	cells := strings.Split(line, ",")
	opened, err := time.Parse(time.RFC3339, cells[0])
	if err != nil || len(cells) != width || cells[width-1] == "" {
		return time.Time{}, Label{}
	}
	return opened, Label{cells[width-3], cells[width-2], cells[width-1]}
}

// Append adds candles after the last whole row. If the disk fails, it takes back what it wrote.
func (f *File) Append(sheet *Sheet, candles []api.Candle, label Label) (err error) {
	text := sheet.Rows(candles, label.Symbol, label.Interval, label.Source)
	if f.whole == 0 {
		f.noVolume = candles[0].NoVolume
		text = append(sheet.fileHeader(candles[0]), text...)
	} else if candles[0].NoVolume != f.noVolume {
		return unfit("of these candles and those in %s, only some have a volume; choose a new file", f.path)
	}
	if f.out == nil {
		if f.out, err = os.OpenFile(f.path, os.O_WRONLY|os.O_CREATE, 0o666); err != nil { //nolint:gosec // As with >.
			return err
		}
	}
	if size, err := f.out.Seek(0, io.SeekEnd); err != nil {
		return err
	} else if size != f.size {
		return fmt.Errorf("something else has changed %s, so the download stopped", f.path)
	}
	if err := f.out.Truncate(f.whole); err != nil {
		return err
	}
	if _, err := f.out.WriteAt(text, f.whole); err != nil {
		_ = f.out.Truncate(f.whole) // Failing that, the next run drops the row that was cut off.
		return err
	}
	f.whole += int64(len(text))
	f.size = f.whole
	return nil
}

// Close puts the rows on the disk and lets other downloads in.
func (f *File) Close() (err error) {
	if f.out != nil {
		err = errors.Join(f.out.Sync(), f.out.Close())
	}
	err = errors.Join(err, f.lock.Unlock())
	_ = os.Remove(f.lock.Path()) // One that is left does no harm.
	return err
}
