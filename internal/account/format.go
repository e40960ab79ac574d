package account

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
)

// NewestFormat is the highest format of an entry that this attest can read.
const NewestFormat = 1

// ErrNewer marks stored data that only a later version of attest understands.
// Reading past what is unknown could take a leveraged trade for a plain one.
var ErrNewer = errors.New("a newer attest is needed to read it")

// Each event is stored in the oldest format that has all the fields and values
// it uses. So a journal that uses nothing new stays readable by older versions.

// Format implements Event.
func (Opened) Format() int { return 1 }

// Format implements Event.
func (Reset) Format() int { return 1 }

// Format implements Event.
func (Filled) Format() int { return 1 }

// Format implements Event.
func (Placed) Format() int { return 1 }

// Format implements Event.
func (Cancelled) Format() int { return 1 }

// Format implements Event.
func (WrittenOff) Format() int { return 1 }

// Format implements Event.
func (DayStarted) Format() int { return 1 }

// Format implements Event.
func (Tripped) Format() int { return 1 }

// Format implements Event.
func (Resumed) Format() int { return 1 }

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
	if ofOrder, ok := event.(OrderEvent); ok {
		order, _ := ofOrder.Standing()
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
		return decode[Filled](data)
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
	}
	return nil, fmt.Errorf("it is of the unknown kind %.40q, so %w", kind, ErrNewer)
}

func decode[E Event](data []byte) (Event, error) {
	var event E
	err := DecodeStrictly(data, &event)
	return event, err
}

// DecodeStrictly is json.Unmarshal for stored data: an unknown field is an
// ErrNewer. Its errors speak of the data as "it".
func DecodeStrictly(data []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		// The library has no type for this error.
		if name, unknown := strings.CutPrefix(err.Error(), "json: unknown field "); unknown {
			return fmt.Errorf("it has the unknown field %.60s, so %w", name, ErrNewer)
		}
		return fmt.Errorf("it cannot be read: %w", err)
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return errors.New("it cannot be read: more text follows its JSON")
	}
	return nil
}
