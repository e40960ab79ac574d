package candlefile

import (
	"strings"
	"time"
)

const (
	// floatNoise is more than a price loses by passing through a 32-bit float, as Yahoo's do.
	floatNoise = 1e-6
	// widestMend is how far outside its candle a price may lie and still be believed.
	widestMend = 0.05
)

// A rowReader turns the cells of each row into a candle, and mends what it can.
type rowReader struct {
	spelling
	tally    *tally
	badTimes int
	// closingTimes are those that end in .999.
	closingTimes changed
	// inUTC is set if the header gives the times their zone.
	inUTC bool
}

// read fills in an entry. The error is a *flaw if only this row is lost.
func (r *rowReader) read(c *cells, e *entry) error {
	*e = entry{line: c.line}
	if err := r.readTime(c, e); err != nil {
		return err
	}
	numbers := e.numbers()
	for i, text := range c.numbers[:prices] {
		n, err := parseNumber(text, r.mark)
		if err != nil {
			return r.explainNumber(c.line, numberNames[i], text, err)
		} else if n.Digits == 0 {
			return flawed(c.line, correctIt, "the %s is %.40q, but a price must be above zero", numberNames[i], text)
		}
		*numbers[i] = n
	}
	widened, err := widen(c, e)
	if err != nil {
		return err
	}
	if err := r.readVolume(c, e); err != nil {
		lost, ok := asFlaw(err)
		if !ok {
			return err
		}
		if widened == nil {
			widened = lost
		}
	}
	if widened != nil {
		r.tally.noteFlaw(mended, widened)
	}
	return nil
}

// skip leaves out a flawed row, unless that is one too many or the file can be read again in a better way.
func (r *rowReader) skip(f *flaw, mayAvoidUnix bool) error {
	if mayAvoidUnix {
		return errRoundedLater
	}
	r.tally.noteFlaw(skipped, f)
	if r.badTimes > maxBadTimes {
		return refuse(f.line, "%s. %s. The limit is %d such rows", f.reason, f.remedy, maxBadTimes)
	}
	if r.tally.flaws > mostFlaws {
		return r.tally.refusal(mostFlaws)
	}
	return nil
}

func (r *rowReader) parseTime(c *cells) (time.Time, error) {
	text := c.timeText(r.clockDigits)
	t, err := r.dates.parse(text)
	switch {
	case err != nil && isTime(text), err == nil && !r.orderKnown && needsOrder(text):
		// Rows that fit both spellings may have been misread, so this is more than one row's flaw.
		return t, refuse(c.line, "the time %.40q is not spelled like those above it. "+
			"Write all dates with the year first, like 2024-01-31", text)
	case err != nil:
		r.badTimes++
		reason, remedy, _ := strings.Cut(err.Error(), ". ")
		return t, flawed(c.line, remedy, "the time %.40q %s", text, reason)
	}
	return t, nil
}

func (r *rowReader) readTime(c *cells, e *entry) error {
	t, err := r.parseTime(c)
	if err != nil {
		return err
	}
	e.Time, e.roundedUp = t.Unix(), t.Nanosecond() != 0
	e.zone = r.dates.zone
	e.zone.isGiven = e.zone.isGiven || r.inUTC
	if e.roundedUp {
		e.Time++
	}
	if time.Duration(t.Nanosecond()) >= time.Second-time.Millisecond {
		if r.closingTimes.rows++; r.closingTimes.rows == 1 {
			r.closingTimes.line, r.closingTimes.reason = c.line, c.timeText(r.clockDigits)
		}
	}
	return nil
}

// widen stretches a candle's range to hold its open and its close. It returns the flaw that it
// mended, unless that was only float noise, or an error if the prices are too far apart to believe.
func widen(c *cells, e *entry) (mended *flaw, err error) {
	const open, high, low, closing = 0, 1, 2, 3
	n := [prices]Number{e.Open, e.High, e.Low, e.Close}
	for _, pair := range [...][2]int{{high, low}, {high, open}, {high, closing}, {open, low}, {closing, low}} {
		upper, lower := pair[0], pair[1]
		if !n[upper].Below(n[lower]) {
			continue
		}
		if !n[upper].within(floatNoise, n[lower]) {
			mended = flawed(c.line, "Correct the row, or if the columns are in another order, name them in a header",
				"the %s %.40q is below the %s %.40q",
				numberNames[upper], c.numbers[upper], numberNames[lower], c.numbers[lower])
			if upper == high && lower == low || !n[upper].within(widestMend, n[lower]) {
				return nil, mended
			}
		}
		if e.High.Below(n[lower]) {
			e.High = n[lower]
		}
		if n[upper].Below(e.Low) {
			e.Low = n[upper]
		}
	}
	return mended, nil
}

// readVolume leaves a volume that is blank or flawed unknown.
func (r *rowReader) readVolume(c *cells, e *entry) (err error) {
	if c.ticks != "" {
		e.ticks, _ = parseNumber(c.ticks, r.mark) // One that cannot be read counts no price changes.
	}
	text := c.numbers[prices]
	if e.NoVolume = isBlank(text); e.NoVolume {
		return nil
	}
	if e.Volume, err = parseVolume(text, r.mark); err != nil {
		e.NoVolume = true
		return r.explainNumber(c.line, "volume", text, err)
	}
	if c.turnover == "" {
		return nil
	}
	// CryptoDataDownload's older rows have the money under the coin's heading, and the coins under the money's.
	other, err := parseVolume(c.turnover, r.mark)
	if err == nil && !e.buys(other, e.Volume) && e.buys(e.Volume, other) {
		e.Volume = other
		r.tally.note(swapped, c.line)
	}
	return nil
}

// buys reports whether some money pays for some coins at about the candle's prices.
func (e *entry) buys(money, coins Number) bool {
	const leeway = 1.1 // Small volumes are coarsely rounded.
	price := money.float() / coins.float()
	return price*leeway >= e.Low.float() && price <= e.High.float()*leeway
}

func (r *rowReader) explainNumber(line int, name, text string, cause error) error {
	for _, mark := range []byte{'.', ','} {
		if _, err := parseNumber(text, mark); err == nil {
			// Numbers that fit both marks may have been misread, so this is more than one row's flaw.
			return refuse(line, "the %s %.40q does not have its decimals after a %q, as line %d has. "+
				"Write all numbers in one way", name, text, r.mark, r.markLine)
		}
	}
	return flawed(line, correctIt, "the %s %.40q %v", name, text, cause)
}
