package report

import (
	"math/bits"
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/money"
)

// curveSlots is the most equal parts that a period is cut into. The curve keeps four
// points of each at most.
const curveSlots = 200

// A Point is the account at one moment. Its figures are for drawing, and are
// rounded to 8 decimals.
type Point struct {
	Time   time.Time     `json:"time"`
	Equity *money.Amount `json:"equity"`
	// Hold is what the starting equity would be worth in the benchmark.
	Hold        *money.Amount `json:"hold"`
	DrawdownPct *money.Amount `json:"drawdown_pct"`
}

// A level is a value, and the highest that it had been until then.
type level struct{ value, peak money.Amount }

// deeper reports whether l lies further under its peak than other does.
func (l level) deeper(other level) bool {
	if l.peak.Equal(other.peak) {
		return l.value.Below(other.value)
	}
	return l.value.Mul(other.peak).Below(other.value.Mul(l.peak))
}

func (l level) drawdownPct() money.Amount {
	if l.peak.IsZero() {
		return money.Zero
	}
	return account.Percent(l.peak.Sub(l.value), l.peak)
}

// A drawdown follows a value for its deepest fall from a peak.
type drawdown struct {
	peak  money.Amount
	worst level
}

func (d *drawdown) add(value money.Amount) level {
	d.peak = money.Max(d.peak, value)
	now := level{value, d.peak}
	if d.worst.peak.IsZero() || now.deeper(d.worst) {
		d.worst = now
	}
	return now
}

// A sample is the data for one Point. Its equity and price are nil if unknown.
type sample struct {
	at     time.Time
	equity *level
	// price is the benchmark's, with its splits and dividends.
	price *money.Amount
}

// A curve thins samples as they come. Of each slot it keeps the lowest, the
// highest, the deepest under its peak and the last, so no extreme is lost.
type curve struct {
	from  time.Time
	width time.Duration
	kept  []*sample

	slot                     int64
	low, high, deepest, last *sample
}

// newCurve rounds the width up to three binary digits, so that it stays the same while a period grows.
func newCurve(p period) curve {
	width := p.length()/curveSlots + 1
	step := time.Duration(1) << max(0, bits.Len64(uint64(width))-3)
	return curve{from: p.from, width: (width + step - 1) / step * step}
}

func (c *curve) add(s *sample) {
	if c.kept == nil {
		c.kept = []*sample{s}
		return
	}
	if slot := int64(s.at.Sub(c.from) / c.width); slot != c.slot {
		c.flush()
		c.slot = slot
	}
	c.last = s
	if s.equity == nil {
		return
	}
	if c.low == nil || s.equity.value.Below(c.low.equity.value) {
		c.low = s
	}
	if c.high == nil || s.equity.value.Above(c.high.equity.value) {
		c.high = s
	}
	if c.deepest == nil || s.equity.deeper(*c.deepest.equity) {
		c.deepest = s
	}
}

func (c *curve) flush() {
	slot := slices.DeleteFunc([]*sample{c.low, c.high, c.deepest, c.last}, func(s *sample) bool { return s == nil })
	slices.SortFunc(slot, func(a, b *sample) int { return a.at.Compare(b.at) })
	c.kept = append(c.kept, slices.Compact(slot)...)
	c.low, c.high, c.deepest, c.last = nil, nil, nil, nil
}

func (c *curve) points() []Point {
	const decimals = 8
	c.flush()
	first, points := c.kept[0], make([]Point, len(c.kept))
	for i, s := range c.kept {
		points[i].Time = s.at
		if s.equity != nil {
			points[i].Equity = new(s.equity.value.RoundNearest(decimals))
			points[i].DrawdownPct = new(s.equity.drawdownPct().RoundNearest(decimals))
		}
		if first.equity != nil && first.price != nil && s.price != nil {
			points[i].Hold = new(first.equity.value.Mul(*s.price).DivNearest(*first.price, decimals))
		}
	}
	return points
}
