package account

import (
	"bytes"
	standard "encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/segmentio/encoding/json"
)

// ErrNewer marks stored data that only a later version of attest understands.
// Reading past what is unknown could take a leveraged trade for a plain one.
var ErrNewer = errors.New("a newer attest is needed to read it")

// DecodeEvent reads the JSON of an event of the given kind. A kind, a field, a fill
// model or a version of the rules that it does not know is an ErrNewer.
func DecodeEvent(kind string, data []byte) (Event, error) {
	event, err := decodeKind(kind, data)
	if err != nil {
		return nil, err
	}
	return event, checkKnownValues(event)
}

// checkKnownValues finds the values that later versions are expected to add.
func checkKnownValues(event Event) error {
	if fill, ok := event.(Filled); ok && fill.Rules > RulesVersion {
		return fmt.Errorf("it follows version %d of the rules, and this attest knows version %d, so %w",
			fill.Rules, RulesVersion, ErrNewer)
	}
	if opened, ok := event.(Opened); ok && opened.Market != "" && opened.Market.rulesVersion() == 0 {
		return fmt.Errorf("it has the unknown market %.20q, so %w", opened.Market, ErrNewer)
	}
	storedBases := []DayBasis{"", AtMidnight, AtFirstMeasurement}
	if day, ok := event.(DayStarted); ok && !slices.Contains(storedBases, day.Basis) {
		return fmt.Errorf("it has the unknown basis %.20q, so %w", day.Basis, ErrNewer)
	}
	if ofOrder, ok := event.(OrderEvent); ok {
		order, _ := ofOrder.Standing()
		if m := order.Symbol.Market(); m != Perps && order.usesMargin() || m != Stocks && order.keepsHours() {
			return fmt.Errorf("its order has terms that the %s market lacks, so %w", m, ErrNewer)
		}
		if model := order.Terms.FillModel; model != "" && model != TopOfBook && model != WalkBook {
			return fmt.Errorf("it has the unknown fill model %.20q, so %w", model, ErrNewer)
		}
	}
	return nil
}

func decodeKind(kind string, data []byte) (Event, error) {
	switch kind {
	case Opened{}.Kind():
		return decode[Opened](data)
	case Reset{}.Kind():
		return decode[Reset](data)
	case Filled{}.Kind():
		return decodeFill(data)
	case Placed{}.Kind():
		return decode[Placed](data)
	case Cancelled{}.Kind():
		return decode[Cancelled](data)
	case WrittenOff{}.Kind():
		return decode[WrittenOff](data)
	case DayStarted{}.Kind():
		return decode[DayStarted](data)
	case Tripped{}.Kind():
		return decode[Tripped](data)
	case Resumed{}.Kind():
		return decode[Resumed](data)
	case Amended{}.Kind():
		return decode[Amended](data)
	case Trailed{}.Kind():
		return decode[Trailed](data)
	case Peaked{}.Kind():
		return decode[Peaked](data)
	case DrawdownTripped{}.Kind():
		return decode[DrawdownTripped](data)
	case Funded{}.Kind():
		return decode[Funded](data)
	case Split{}.Kind():
		return decode[Split](data)
	case Dividend{}.Kind():
		return decode[Dividend](data)
	}
	return nil, fmt.Errorf("it is of the unknown kind %.40q, so %w", kind, ErrNewer)
}

func decode[E Event](data []byte) (Event, error) {
	var event E
	err := DecodeStrictly(data, &event)
	return event, err
}

// scratchFills saves allocating a fill twice, to decode it and to make it an Event. Fills are large and many.
var scratchFills = sync.Pool{New: func() any { return new(Filled) }}

func decodeFill(data []byte) (Event, error) {
	fill, _ := scratchFills.Get().(*Filled)
	defer scratchFills.Put(fill)
	*fill = Filled{}
	err := DecodeStrictly(data, fill)
	return *fill, err
}

// DecodeStrictly is json.Unmarshal for stored data: an unknown field is an
// ErrNewer. Its errors speak of the data as "it". A RawMessage points into the data.
func DecodeStrictly(data []byte, into any) error {
	// This library reads JSON as the standard one does, in under half the time.
	rest, err := json.Parse(data, into, json.DisallowUnknownFields|json.DontCopyRawMessage)
	if err != nil {
		// It has no type for this error.
		if name, unknown := strings.CutPrefix(err.Error(), "json: unknown field "); unknown {
			return fmt.Errorf("it has the unknown field %.60s, so %w", name, ErrNewer)
		}
		return fmt.Errorf("it cannot be read: %w", err)
	}
	if len(rest) > 0 {
		return errors.New("it cannot be read: more text follows its JSON")
	}
	if mayHaveOddTime(data) {
		// Into a new value, since a RawMessage in this one would be written over the data.
		if err := standard.Unmarshal(data, reflect.New(reflect.TypeOf(into).Elem()).Interface()); err != nil {
			return fmt.Errorf("it cannot be read: %w", err)
		}
	}
	return nil
}

// mayHaveOddTime looks for text that ends as a time does, but lacks its separators. The
// quicker library checks only some of their bits, and would take 12:00>00Z for 12:00:00Z.
func mayHaveOddTime(data []byte) bool {
	for {
		before, after, found := bytes.Cut(data, []byte(`Z"`))
		if !found {
			return false
		}
		t := before[bytes.LastIndexByte(before, '"')+1:]
		if len(t) >= len(time.DateTime) && string([]byte{t[4], t[7], t[10], t[13], t[16]}) != "--T::" {
			return true
		}
		data = after
	}
}
