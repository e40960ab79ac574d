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

type blockWriter struct {
	data     []byte
	rows     int
	lastTime int64
}

func (w *blockWriter) add(time int64, numbers ...candlefile.Number) {
	w.data, w.rows, w.lastTime = binary.AppendVarint(w.data, time-w.lastTime), w.rows+1, time
	for _, n := range numbers {
		w.data = binary.AppendVarint(binary.AppendVarint(w.data, n.Digits), int64(n.Exponent))
	}
}

func (w *blockWriter) seal() string {
	return base64.StdEncoding.EncodeToString(binary.BigEndian.AppendUint32(w.data, crc32.ChecksumIEEE(w.data)))
}

type blockReader struct {
	data []byte
	// time is that of the row that was read last.
	time int64
	err  error
}

func openBlock(block string) blockReader {
	data, err := base64.StdEncoding.DecodeString(block)
	end := len(data) - crc32.Size
	if err != nil || end <= 0 || binary.BigEndian.Uint32(data[end:]) != crc32.ChecksumIEEE(data[:end]) {
		return blockReader{err: errDamagedBlock}
	}
	return blockReader{data: data[:end]}
}

// next reads a row into its numbers. It is false at the end, and at damage.
func (r *blockReader) next(numbers ...*candlefile.Number) bool {
	if len(r.data) == 0 {
		return false
	}
	r.time += r.varint()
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
