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
// volume that the file did not give has the digits -1.

const unknownDigits = -1

var errDamagedBlock = errors.New("the stored candles are damaged. " +
	"Restore the ledger from a backup, or open a new account from the files")

func numbers(row *candlefile.Row) [5]*candlefile.Number {
	return [...]*candlefile.Number{&row.Open, &row.High, &row.Low, &row.Close, &row.Volume}
}

func encode(rows []candlefile.Row) string {
	const usualRowBytes = 32
	data := make([]byte, 0, len(rows)*usualRowBytes)
	var previous int64
	for _, row := range rows {
		data = binary.AppendVarint(data, row.Time-previous)
		previous = row.Time
		if row.NoVolume {
			row.Volume.Digits = unknownDigits
		}
		for _, n := range numbers(&row) {
			data = binary.AppendVarint(binary.AppendVarint(data, n.Digits), int64(n.Exponent))
		}
	}
	return base64.StdEncoding.EncodeToString(binary.BigEndian.AppendUint32(data, crc32.ChecksumIEEE(data)))
}

// decode passes a block's candles to visit, oldest first, for as long as that returns true.
func decode(block string, visit func(*candlefile.Row) bool) error {
	data, err := base64.StdEncoding.DecodeString(block)
	end := len(data) - crc32.Size
	if err != nil || end <= 0 || binary.BigEndian.Uint32(data[end:]) != crc32.ChecksumIEEE(data[:end]) {
		return errDamagedBlock
	}
	data = data[:end]
	next := func() int64 {
		value, length := binary.Varint(data)
		if length <= 0 {
			data, err = nil, errDamagedBlock
			return 0
		}
		data = data[length:]
		return value
	}
	var row candlefile.Row
	for len(data) > 0 {
		row.Time += next()
		for _, n := range numbers(&row) {
			n.Digits, n.Exponent = next(), int8(next())
		}
		row.NoVolume = row.Volume.Digits == unknownDigits
		if row.NoVolume {
			row.Volume.Digits = 0
		}
		if err != nil || !visit(&row) {
			break
		}
	}
	return err
}
