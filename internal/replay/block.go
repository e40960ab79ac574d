package replay

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"hash/crc32"

	"attest/internal/replay/candlefile"
)

// A stored block is base64 over a run of varints and their CRC-32, big-endian.
// Each candle is the seconds since the one before (for the first, since 1970),
// then the digits and the exponent of its open, high, low, close and volume. A
// volume that the file did not give has the digits -1. In a block of funding,
// the numbers after each time are the rate and its mark. In one of a stock's
// actions they are the new shares, the old shares and the dividend.

const unknownDigits = -1

var errDamagedBlock = errors.New("the stored candles are damaged. " +
	"Restore the ledger from a backup, or open a new account from the files")

func encode(rows []candlefile.Row) string {
	const usualRowBytes = 32
	w := blockWriter{data: make([]byte, 0, len(rows)*usualRowBytes)}
	for _, row := range rows {
		if row.NoVolume {
			row.Volume.Digits = unknownDigits
		}
		w.add(row.Time, row.Open, row.High, row.Low, row.Close, row.Volume)
	}
	return w.seal()
}

// decode passes a block's candles to visit, oldest first, for as long as that returns true.
func decode(block string, visit func(*candlefile.Row) bool) error {
	r := openBlock(block)
	var row candlefile.Row
	for r.next(&row.Time, &row.Open, &row.High, &row.Low, &row.Close, &row.Volume) {
		if row.NoVolume = row.Volume.Digits == unknownDigits; row.NoVolume {
			row.Volume.Digits = 0
		}
		if !visit(&row) {
			break
		}
	}
	return r.err
}

func encodeRates(rates []storedRate) string {
	var w blockWriter
	for _, rate := range rates {
		w.add(rate.Time, rate.Share, rate.mark)
	}
	return w.seal()
}

// decodeRates is decode for a block of funding.
func decodeRates(block string, visit func(*storedRate) bool) error {
	r := openBlock(block)
	var rate storedRate
	for r.next(&rate.Time, &rate.Share, &rate.mark) {
		if !visit(&rate) {
			break
		}
	}
	return r.err
}

func encodeActions(actions []candlefile.Action) string {
	var w blockWriter
	for _, a := range actions {
		w.add(a.Time, candlefile.Number{Digits: a.Split.New}, candlefile.Number{Digits: a.Split.Old}, a.Dividend)
	}
	return w.seal()
}

// decodeActions is decode for a block of splits and dividends.
func decodeActions(block string, visit func(*candlefile.Action) bool) error {
	r := openBlock(block)
	var action candlefile.Action
	var newShares, oldShares candlefile.Number
	for r.next(&action.Time, &newShares, &oldShares, &action.Dividend) {
		action.Split = candlefile.Ratio{New: newShares.Digits, Old: oldShares.Digits}
		if !visit(&action) {
			break
		}
	}
	return r.err
}

type blockWriter struct {
	data     []byte
	lastTime int64
}

func (w *blockWriter) add(time int64, numbers ...candlefile.Number) {
	w.data, w.lastTime = binary.AppendVarint(w.data, time-w.lastTime), time
	for _, n := range numbers {
		w.data = binary.AppendVarint(binary.AppendVarint(w.data, n.Digits), int64(n.Exponent))
	}
}

func (w *blockWriter) seal() string {
	return base64.StdEncoding.EncodeToString(binary.BigEndian.AppendUint32(w.data, crc32.ChecksumIEEE(w.data)))
}

type blockReader struct {
	data     []byte
	lastTime int64
	err      error
}

func openBlock(block string) blockReader {
	data, err := base64.StdEncoding.DecodeString(block)
	end := len(data) - crc32.Size
	if err != nil || end <= 0 || binary.BigEndian.Uint32(data[end:]) != crc32.ChecksumIEEE(data[:end]) {
		return blockReader{err: errDamagedBlock}
	}
	return blockReader{data: data[:end]}
}

// next reads a time and its numbers. It is false at the end, and at damage.
func (r *blockReader) next(time *int64, numbers ...*candlefile.Number) bool {
	if len(r.data) == 0 {
		return false
	}
	r.lastTime += r.varint()
	*time = r.lastTime
	for _, n := range numbers {
		n.Digits, n.Exponent = r.varint(), int8(r.varint())
	}
	return r.err == nil
}

func (r *blockReader) varint() int64 {
	value, length := binary.Varint(r.data)
	if length <= 0 {
		r.data, r.err = nil, errDamagedBlock
		return 0
	}
	r.data = r.data[length:]
	return value
}
