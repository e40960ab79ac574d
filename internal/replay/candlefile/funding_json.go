package candlefile

import (
	"encoding/json"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"
)

// jsonRates reads the first list in a file, which a venue may have wrapped in an object. Its
// entries are objects or lists, and its lines are their positions.
type jsonRates struct {
	decoder *json.Decoder
	// keys are those of the first entry, if that is an object.
	keys  []string
	count int
	// first has been read to find the columns, and waits to be passed on.
	first []string
}

func openRatesJSON(guard *rowGuard, hints hints) (*table, error) {
	j := &jsonRates{decoder: json.NewDecoder(guard)}
	if found, err := j.enterList(); err != nil {
		return nil, err
	} else if !found || !j.decoder.More() {
		return nil, refuse(0, "this JSON has no list of funding rates. Export or download it again")
	}
	first, _, err := j.read()
	if err != nil {
		return nil, err
	}
	j.first = first
	l, err := j.layout(hints)
	return &table{layout: l, hints: hints, records: j, guard: guard}, err
}

func (j *jsonRates) layout(hints hints) (*layout, error) {
	if j.keys == nil {
		return ratesWithoutHeader(j.first, ',', 0)
	}
	l := &layout{
		separator: ',', header: j.keys, time: findTime(j.keys, j.first, hints), numbers: findRate(j.keys),
		narrowest: len(j.keys), widest: len(j.keys),
	}
	if l.time == nil || l.numbers == nil {
		return nil, refuse(1, "the fields %.100q name no time or no rate. Name them time and rate",
			strings.Join(j.keys, ", "))
	}
	return l, nil
}

// enterList reads up to the start of the next list.
func (j *jsonRates) enterList() (found bool, _ error) {
	for {
		switch token, err := j.decoder.Token(); {
		case errors.Is(err, io.EOF):
			return false, nil
		case err != nil:
			return false, j.explain(err)
		case token == json.Delim('['):
			return true, nil
		}
	}
}

func (j *jsonRates) read() (record []string, line int, err error) {
	if record, j.first = j.first, nil; record != nil {
		return record, j.count, nil
	}
	if !j.decoder.More() {
		return nil, 0, j.end()
	}
	j.count++
	values, err := j.nextValues()
	if err != nil {
		return nil, j.count, j.explain(err)
	}
	return appendCells(nil, values), j.count, nil
}

func (j *jsonRates) nextValues() (values []json.RawMessage, _ error) {
	var entry json.RawMessage
	if err := j.decoder.Decode(&entry); err != nil {
		return nil, err
	}
	if entry[0] == '[' && j.keys == nil {
		err := json.Unmarshal(entry, &values)
		return values, err
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(entry, &fields); err != nil {
		return nil, err
	}
	if j.count == 1 {
		j.keys = slices.Sorted(maps.Keys(fields))
	}
	for _, key := range j.keys {
		values = append(values, fields[key])
	}
	return values, nil
}

// end returns io.EOF if the list is closed and no other follows it.
func (j *jsonRates) end() error {
	if _, err := j.decoder.Token(); err != nil {
		return j.explain(err)
	}
	if found, err := j.enterList(); err != nil {
		return err
	} else if found {
		return refuse(j.count, secondList)
	}
	return io.EOF
}

func (j *jsonRates) explain(err error) error {
	return explainJSON(err, j.count, "funding rates", "Each needs a time and a rate")
}
