package candlefile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A table is the rows of a file from its header on.
type table struct {
	*layout
	hints
	records records
	guard   *rowGuard
	// line is where the last row began.
	line    int
	tickers tickerFilter
	// tooEarly is a stock's rows from before 1970.
	tooEarly changed
}

// records are the rows of one format.
type records interface {
	// read returns the next row, which is valid until the call after, and the line that it began on.
	read() (record []string, line int, err error)
}

// cells is the text of one candle.
type cells struct {
	line int
	// clock is the time of day, if that has a column of its own.
	time, clock string
	// numbers are in the order of numberNames. The volume may be blank.
	numbers [len(numberNames)]string
	// turnover and ticks are blank unless the layout has them.
	turnover, ticks string
	stock           stockCells
}

func openTable(s *source, hints hints, progress func(done int64)) (*table, error) {
	raw, err := s.fromStart(progress)
	if err != nil {
		return nil, unreadable(err)
	}
	text := bufio.NewReaderSize(transform.NewReader(raw, unicode.BOMOverride(transform.Nop)), maxRowBytes)
	head, err := text.Peek(maxRowBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, unreadable(err)
	}
	switch {
	case hints.ofRates && (jsonObjects().Match(head) || jsonRows().Match(head)):
		s.unit = "entry"
		return openRatesJSON(&rowGuard{Reader: text}, hints)
	case jsonObjects().Match(head):
		return nil, refuse(0, "this JSON is made of objects. %s", jsonForm)
	case jsonRows().Match(head):
		s.unit = "candle"
		return openJSON(&rowGuard{Reader: text})
	}
	return openCSV(text, head, hints)
}

// next fills in the next row that has prices. The error is io.EOF at the end, and a *flaw if only that row is lost.
func (t *table) next(c *cells) error {
	for {
		record, line, err := t.records.read()
		t.guard.taken, *c = 0, cells{line: line}
		if err != nil {
			return t.explain(err)
		}
		t.line = line
		width := usedWidth(record)
		switch {
		case width == 0:
			continue
		case t.isHeader(record):
			if err := t.checkHeader(record, line); err != nil {
				return err
			}
			continue
		case len(record) < t.narrowest:
			return flawed(line, "If the file was cut short, download it again or delete the row",
				"the row ends after %d of %d columns, at %.40q", len(record), t.narrowest, record[len(record)-1])
		case width > t.widest:
			return flawed(line, fmt.Sprintf("A number with %q inside needs quotes around it", t.separator),
				"the row has %d columns, not %d", width, t.widest)
		}
		t.pick(record, c)
		if isOurs, err := t.tickers.admits(c.stock.ticker); err != nil {
			return err
		} else if !isOurs || c.isGap() && !t.ofRates && !c.stock.hasAction() {
			continue
		}
		if t.ofStock && c.isBefore1970() {
			t.tooEarly.add(line)
			continue
		}
		if len(t.time) > 1 && c.clock == "" {
			// Taken for midnight, the candle would be seen before it happened.
			return flawed(line, correctIt, "the time of day is missing")
		}
		return nil
	}
}

// isHeader reports whether a row is another header, as in files that were joined end to end.
func (t *table) isHeader(record []string) bool {
	if open := t.numbers[0]; t.header == nil || open >= len(record) || startsWithDigit(record[open]) {
		return false
	}
	if t.ofRates {
		return findRate(record) != nil
	}
	_, missing := findNumbers(record, "")
	return missing == nil
}

// checkHeader refuses a later header that gives a column in use another meaning.
func (t *table) checkHeader(record []string, line int) error {
	used := slices.Concat(t.time, t.numbers)
	if t.ofStock {
		used = slices.Concat(used, t.stock.ticker, t.stock.split, t.stock.dividend, t.stock.gains)
	}
	for _, column := range used {
		if name := optionalCell(record, []int{column}); columnName(name) != columnName(t.header[column]) {
			return refuse(line, "this header has %.40q where the first has %.40q. "+
				"Give each part a file of its own", name, t.header[column])
		}
	}
	return nil
}

// mayAvoidUnix reports a rounded Unix time in a table that may have its times in another column too.
func (t *table) mayAvoidUnix(c *cells) bool {
	return !t.avoidUnix && t.header != nil && isRounded(c.time)
}

func (t *table) pick(record []string, c *cells) {
	c.time, c.clock = t.time.pick(record)
	for i, column := range t.numbers {
		c.numbers[i] = strings.TrimSpace(record[column])
	}
	c.turnover, c.ticks = optionalCell(record, t.turnover), optionalCell(record, t.ticks)
	c.stock = t.stock.pick(record)
}

// optionalCell returns the cell in the first of some columns, if there is one.
func optionalCell(record []string, columns []int) string {
	if len(columns) == 0 || columns[0] >= len(record) {
		return ""
	}
	return strings.TrimSpace(record[columns[0]])
}

// isGap reports a row that has no price at all, as Yahoo writes a missing day.
func (c *cells) isGap() bool {
	return !slices.ContainsFunc(c.numbers[:prices], func(text string) bool { return !isBlank(text) })
}

// isBlank reports the ways that programs write a missing value.
func isBlank(text string) bool {
	if startsWithDigit(text) {
		return false
	}
	return slices.Contains([]string{"", "-", "null", "nan", "na", "n/a", "#n/a", "none"}, strings.ToLower(text))
}

func (t *table) explain(err error) error {
	switch {
	case errors.Is(err, io.EOF), errors.As(err, new(*flaw)):
		return err
	case errors.Is(err, errLongRow):
		return refuse(t.line+1, "the row is longer than the limit of %d KiB. "+
			"Look for a quotation mark that is never closed", maxRowBytes>>10)
	}
	return unreadable(err)
}

// usedWidth counts the cells up to the last that is not blank.
func usedWidth(record []string) int {
	n := len(record)
	for n > 0 && strings.TrimSpace(record[n-1]) == "" {
		n--
	}
	return n
}
