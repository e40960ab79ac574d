package candlefile

import (
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"attest/internal/lazy"
)

// A title in brackets or braces may stand above a CSV header, so more than the first character is looked at.
var (
	jsonRows    = lazy.Regexp(`^\s*\[\s*[\[\]]`)
	jsonObjects = lazy.Regexp(`^\s*(\[\s*)?\{\s*"`)
)

const secondList = "more follows the end of the list. Give each list a file of its own"

const jsonForm = "attest reads JSON as Freqtrade writes it: [[time, open, high, low, close, volume], ...]"

// jsonRecords reads a list of lists. Its lines are the positions in that list.
type jsonRecords struct {
	decoder *json.Decoder
	values  []json.RawMessage
	record  []string
	count   int
	// noVolume is set if the first candle has none. In any other file, a row as short has lost an unknown value.
	noVolume bool
}

func openJSON(guard *rowGuard) (*table, error) {
	decoder := json.NewDecoder(guard)
	if _, err := decoder.Token(); err != nil {
		return nil, unreadable(err)
	}
	const binanceWidth = 12
	return &table{
		layout: &layout{
			separator: ',', time: timeColumns{0}, numbers: []int{1, 2, 3, 4, 5},
			narrowest: len(numberNames) + 1, widest: binanceWidth,
		},
		records: &jsonRecords{decoder: decoder}, guard: guard,
	}, nil
}

func (j *jsonRecords) read() (record []string, line int, err error) {
	if !j.decoder.More() {
		return nil, 0, j.end()
	}
	j.count++
	if err := j.decoder.Decode(&j.values); err != nil {
		return nil, j.count, j.explain(err)
	}
	// Other exchanges' lists have the volume elsewhere. Binance's start as Freqtrade's do.
	if j.count == 1 && !slices.Contains([]int{5, 6, 12}, len(j.values)) {
		return nil, 1, refuse(1, "the candle has %d values, so their meaning is unknown. %s", len(j.values), jsonForm)
	}
	j.record = appendCells(j.record[:0], j.values)
	if j.count == 1 {
		j.noVolume = len(j.record) == prices+1
	}
	if j.noVolume {
		j.record = append(j.record, "")
	}
	return j.record, j.count, nil
}

func appendCells(record []string, values []json.RawMessage) []string {
	for _, value := range values {
		record = append(record, strings.Trim(string(value), `"`))
	}
	return record
}

// end returns io.EOF if the list is closed and nothing follows it.
func (j *jsonRecords) end() error {
	if _, err := j.decoder.Token(); err != nil {
		return j.explain(err)
	}
	_, err := j.decoder.Token()
	if err == nil {
		return refuse(j.count, secondList)
	} else if errors.Is(err, io.EOF) {
		return err
	}
	return j.explain(err)
}

func (j *jsonRecords) explain(err error) error { return explainJSON(err, j.count, "candles", jsonForm) }

func explainJSON(err error, position int, rows, remedy string) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return refuse(position, "the file ends before its list does. Download it again")
	}
	if errors.As(err, new(*json.SyntaxError)) || errors.As(err, new(*json.UnmarshalTypeError)) {
		return refuse(position, "this is not a list of %s (%v). %s", rows, err, remedy)
	}
	return err
}
