package candlefile

import (
	"context"
	"encoding/binary"
	"fmt"
	"os"
	"slices"

	"attest/internal/scratch"
)

// An entry is a candle as its row gave it.
type entry struct {
	Row
	line int
	// ticks is MetaTrader's count of price changes.
	ticks Number
	// roundedUp is set if the time had a fraction of a second.
	roundedUp bool
	// lost is set if only the time could be read. It still shows the interval.
	lost bool
	zone writtenZone
}

const (
	numberBytes = 9
	entryBytes  = 8 + 4 + 6*numberBytes + 2 + 1
	// chunkEntries is how many are written or read at once.
	chunkEntries = 1 << 12
	// indexBits holds an index below maxCandles, and leaves room for a time in the same integer.
	indexBits = 25
)

// A spool keeps a file's entries, so that the text is parsed once although the interval
// is known only at its end. All but the last chunk wait in a temporary file.
type spool struct {
	file *os.File
	tail []byte
	// count is of all entries, and written of those in the file.
	count, written int
	lastTime       int64
	direction      direction
	// order has each entry's time and index, sorted. It is nil if the rows run one way.
	order []int64
}

func (s *spool) add(e *entry) error {
	if s.count > 0 {
		s.direction.add(s.lastTime, e.Time, e.line)
	}
	if s.count-s.written == chunkEntries {
		if err := s.flush(); err != nil {
			return fmt.Errorf("keeping candles in a temporary file: %w", err)
		}
	}
	s.tail, s.count, s.lastTime = e.appendTo(s.tail), s.count+1, e.Time
	return nil
}

func (s *spool) flush() (err error) {
	if s.file == nil {
		if s.file, err = scratch.Create(os.TempDir()); err != nil {
			return err
		}
	}
	_, err = s.file.Write(s.tail)
	s.tail, s.written = s.tail[:0], s.count
	return err
}

func (s *spool) close() {
	if s.file != nil {
		_ = s.file.Close() // Its content is of no more use.
	}
}

// sort puts the entries in order of time, and returns the steps that went against the file's direction.
func (s *spool) sort(ctx context.Context) (against changed, err error) {
	if against = s.direction.against(); against.rows == 0 {
		return against, nil
	}
	order := make([]int64, 0, s.count)
	err = s.visit(ctx, func(i int) int { return i }, func(e *entry) error {
		order = append(order, e.Time<<indexBits|int64(len(order)))
		return nil
	})
	slices.Sort(order)
	s.order = order
	return against, err
}

// oldestFirst visits the entries of a sorted spool. An entry is valid only during the call.
func (s *spool) oldestFirst(ctx context.Context, each func(*entry) error) error {
	return s.visit(ctx, func(i int) int {
		switch {
		case s.order != nil:
			return int(s.order[i] & (1<<indexBits - 1))
		case s.direction.falls.rows > 0:
			return s.count - 1 - i
		}
		return i
	}, each)
}

// visit goes through the entries at index(0), index(1) and so on. Neighbours are read together.
func (s *spool) visit(ctx context.Context, index func(int) int, each func(*entry) error) error {
	var e entry
	buffer := make([]byte, min(s.written, chunkEntries)*entryBytes)
	for i := 0; i < s.count; {
		if err := ctx.Err(); err != nil {
			return err
		}
		low, high, end := s.neighbours(index, i)
		var data []byte
		if low >= s.written {
			data = s.tail[(low-s.written)*entryBytes:]
		} else {
			data = buffer[:(high-low+1)*entryBytes]
			if _, err := s.file.ReadAt(data, int64(low)*entryBytes); err != nil {
				return fmt.Errorf("reading candles from a temporary file: %w", err)
			}
		}
		for ; i < end; i++ {
			e.readFrom(data[(index(i)-low)*entryBytes:])
			if err := each(&e); err != nil {
				return err
			}
		}
	}
	return nil
}

// neighbours finds how far from the ith on the entries lie side by side in one chunk, from low to high.
func (s *spool) neighbours(index func(int) int, i int) (low, high, end int) {
	low, high = index(i), index(i)
	for end = i + 1; end < s.count; end++ {
		next := index(end)
		if next != low-1 && next != high+1 || next/chunkEntries != low/chunkEntries {
			break
		}
		low, high = min(low, next), max(high, next)
	}
	return low, high, end
}

const (
	noVolumeFlag = 1 << iota
	roundedUpFlag
	lostFlag
	zoneFlag
)

func (e *entry) numbers() [6]*Number {
	return [...]*Number{&e.Open, &e.High, &e.Low, &e.Close, &e.Volume, &e.ticks}
}

func (e *entry) appendTo(data []byte) []byte {
	data = binary.LittleEndian.AppendUint64(data, uint64(e.Time))
	data = binary.LittleEndian.AppendUint32(data, uint32(e.line))
	for _, n := range e.numbers() {
		data = append(binary.LittleEndian.AppendUint64(data, uint64(n.Digits)), byte(n.Exponent))
	}
	var flags byte
	if e.NoVolume {
		flags |= noVolumeFlag
	}
	if e.roundedUp {
		flags |= roundedUpFlag
	}
	if e.lost {
		flags |= lostFlag
	}
	if e.zone.isGiven {
		flags |= zoneFlag
	}
	return binary.LittleEndian.AppendUint16(append(data, flags), uint16(e.zone.minutes))
}

func (e *entry) readFrom(data []byte) {
	e.Time, e.line = int64(binary.LittleEndian.Uint64(data)), int(binary.LittleEndian.Uint32(data[8:]))
	data = data[8+4:]
	for _, n := range e.numbers() {
		n.Digits, n.Exponent = int64(binary.LittleEndian.Uint64(data)), int8(data[8])
		data = data[numberBytes:]
	}
	e.NoVolume, e.roundedUp = data[0]&noVolumeFlag != 0, data[0]&roundedUpFlag != 0
	e.lost = data[0]&lostFlag != 0
	e.zone = writtenZone{data[0]&zoneFlag != 0, int16(binary.LittleEndian.Uint16(data[1:]))}
}
