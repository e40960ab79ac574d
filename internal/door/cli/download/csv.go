package download

import (
	"bytes"
	"encoding/csv"

	"attest/internal/api"
	"attest/internal/market"
)

// Header returns the first line of a CSV of candles like the given one, with any more columns.
func Header(like api.Candle, more ...string) []byte {
	columns := []string{"time", "open", "high", "low", "close"}
	if !like.NoVolume {
		columns = append(columns, "volume")
	}
	return encode([][]string{append(columns, more...)})
}

// Rows returns a line of CSV for each candle, with any more cells at its end.
func Rows(candles []api.Candle, more ...string) []byte {
	rows := make([][]string, len(candles))
	for i, c := range candles {
		rows[i] = []string{market.Stamp(c.Time), c.Open.String(), c.High.String(), c.Low.String(), c.Close.String()}
		if !c.NoVolume {
			rows[i] = append(rows[i], c.Volume.String())
		}
		rows[i] = append(rows[i], more...)
	}
	return encode(rows)
}

func encode(rows [][]string) []byte {
	var text bytes.Buffer
	_ = csv.NewWriter(&text).WriteAll(rows) // It writes to memory.
	return text.Bytes()
}
