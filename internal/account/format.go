package account

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/segmentio/encoding/json"

	"attest/internal/money"
)

// NewestFormat is the highest format of an entry that this attest can read.
const NewestFormat = 4

// ErrNewer marks stored data that only a later version of attest understands.
// Reading past what is unknown could take a leveraged trade for a plain one.
var ErrNewer = errors.New("a newer attest is needed to read it")

// Each event is stored in the oldest format that has all the fields and values
// it uses. So a journal that uses nothing new stays readable by older versions.

// Format implements Event.
func (e Opened) Format() int { return e.Market.format() }

// Format implements Event.
func (Reset) Format() int { return 1 }

// Format implements Event.
func (e Filled) Format() int {
	return max(e.Rules, e.format(), e.Order.format())
}

// Format implements Event.
func (e Placed) Format() int { return max(formatFor(!e.Mark.IsZero()), e.format()) }

// Format implements Event.
func (e Cancelled) Format() int { return e.format() }

// Format implements Event.
func (e WrittenOff) Format() int { return e.Symbol.Market().format() }

// Format implements Event.
func (e DayStarted) Format() int { return formatFor(e.Basis != "" || len(e.Marks) > 0) }

// Format implements Event.
func (Tripped) Format() int { return 1 }

// Format implements Event.
func (Resumed) Format() int { return 1 }

// Format implements Event.
func (e Amended) Format() int { return max(2, e.format()) }

// Format implements Event.
func (e Trailed) Format() int { return max(2, e.format()) }

// Format implements Event.
func (Peaked) Format() int { return 2 }

// Format implements Event.
func (DrawdownTripped) Format() int { return 2 }

// Format implements Event.
func (Funded) Format() int { return 3 }

// Format implements Event.
func (Split) Format() int { return 4 }

// Format implements Event.
func (Dividend) Format() int { return 4 }

// So far each version of the rules has come with the format of the same number.
func (m Market) format() int { return max(1, m.rules()) }

func (m MarketData) format() int {
	switch {
	case m.Quote != nil && m.Quote.Basis != "", m.Candle != nil && m.Candle.OpensSession:
		return 4
	case m.Quote != nil && !m.Quote.Mark.IsZero(), m.Candle != nil && m.Candle.Mark != nil:
		return 3
	}
	return 1
}

func (r Resting) format() int {
	if !r.Opens.IsZero() {
		return 3
	}
	return max(formatFor(len(r.RestOfCandle) > 0), r.Order.format())
}

func (o Order) format() int {
	switch market := o.Symbol.Market(); {
	case market == Stocks || o.keepsHours():
		return 4
	case market == Perps || o.usesMargin():
		return 3
	}
	limits := o.Terms.OptionalLimits
	return formatFor(anyIsSet(o.Percent, o.TrailsByPct, o.StopLossPct, o.TakeProfitPct, o.TrailPct) ||
		anyIsSet(limits.MaxPositionNotional, limits.MaxDrawdownPct) ||
		o.AllCash || o.Group != "" || o.Pair != 0 || !o.Amended.IsZero() || o.PlacedAs != "" ||
		limits.AllowedSymbols != nil || limits.MaxOrdersPerDay != 0 || limits.MaxOrderExemptsSells)
}

func anyIsSet(amounts ...money.Amount) bool {
	return slices.ContainsFunc(amounts, func(a money.Amount) bool { return !a.IsZero() })
}

func formatFor(usesFormat2 bool) int {
	if usesFormat2 {
		return 2
	}
	return 1
}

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
	if opened, ok := event.(Opened); ok && opened.Market != "" && opened.Market.rules() == 0 {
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

func (o Order) keepsHours() bool {
	return o.ForTheDay || o.IsQueued() || !cmp.Or(o.TradesAt, o.PricedAt, o.Expires).IsZero()
}

func (o Order) usesMargin() bool {
	terms := o.MarginTerms
	return o.ReduceOnly || o.Liquidation ||
		anyIsSet(o.Leverage, terms.Leverage, terms.MaxLeverage, terms.Maintenance.Rate, terms.Maintenance.Deduction)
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

// DecodeStrictly is json.Unmarshal for stored data: an unknown field is an
// ErrNewer. Its errors speak of the data as "it".
func DecodeStrictly(data []byte, into any) error {
	// This library reads JSON as the standard one does, in under half the time.
	rest, err := json.Parse(data, into, json.DisallowUnknownFields)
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
	return nil
}
