package candlefile

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A table is the rows of a file from its header on.
type table struct {
	*layout
	csv   *csv.Reader
	guard *rowGuard
	// line is where the last row began.
	line int
}

// cells is the text of one candle.
type cells struct {
	line int
	time string
	// numbers are in the order of numberNames. The volume may be left out.
	numbers [len(numberNames)]string
	count   int
}

func openTable(s *source, coin string, progress func(done, total int64)) (*table, error) {
	raw, err := s.fromStart()
	if err != nil {
		return nil, unreadable(err)
	}
	metered := bufio.NewReaderSize(&meter{Reader: raw, total: s.size, report: progress}, 64<<10)
	text := bufio.NewReaderSize(transform.NewReader(metered, unicode.BOMOverride(transform.Nop)), maxRowBytes)
	head, err := text.Peek(maxRowBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, unreadable(err)
	}
	guard := &rowGuard{Reader: text, bareReturns: !bytes.Contains(head, []byte("\n"))}
	newline := "\n"
	if guard.bareReturns {
		newline = "\r"
	}
	lines := strings.SplitAfter(string(head), newline)
	found, err := findLayout(lines[:min(len(lines), maxLinesAbove)], coin)
	if err != nil {
		return nil, err
	}
	if _, err := text.Discard(len(strings.Join(lines[:found.above], ""))); err != nil {
		return nil, unreadable(err)
	}
	return &table{layout: found, csv: newCSV(guard, found.separator), guard: guard, line: found.above}, nil
}

func newCSV(text io.Reader, separator rune) *csv.Reader {
	r := csv.NewReader(text)
	r.Comma, r.FieldsPerRecord, r.ReuseRecord, r.TrimLeadingSpace = separator, -1, true, separator != '\t'
	return r
}

// next returns the next row that holds a candle, or io.EOF.
func (t *table) next() (cells, error) {
	for {
		record, err := t.csv.Read()
		if err != nil {
			return cells{}, t.explain(err)
		}
		t.guard.taken = 0
		t.line, _ = t.csv.FieldPos(0)
		t.line += t.above
		if usedWidth(record) == 0 || t.isHeader(record) {
			continue
		}
		if len(record) < t.narrowest {
			return cells{}, refuse(t.line, "the row ends after %d of %d columns, at %.40q. "+
				"If the file was cut short, download it again or delete the row",
				len(record), t.narrowest, record[len(record)-1])
		}
		if usedWidth(record) > t.widest {
			return cells{}, refuse(t.line, "the row has %d columns, not %d. "+
				"A number with %q inside needs quotes around it", usedWidth(record), t.widest, t.separator)
		}
		if c := t.pick(record); !c.isGap() {
			return c, nil
		}
	}
}

func (t *table) pick(record []string) cells {
	c := cells{line: t.line, time: t.time.text(record), count: len(t.numbers)}
	for i, column := range t.numbers {
		c.numbers[i] = strings.TrimSpace(record[column])
	}
	if c.numbers[prices] == "" {
		c.count = prices
	}
	return c
}

// isGap reports a row that has no price at all, as Yahoo writes a missing day.
func (c *cells) isGap() bool {
	return !slices.ContainsFunc(c.numbers[:prices], func(text string) bool {
		return text != "" && text != "-" && !strings.EqualFold(text, "null") && !strings.EqualFold(text, "NaN")
	})
}

func (t *table) explain(err error) error {
	if malformed, ok := errors.AsType[*csv.ParseError](err); ok {
		return refuse(t.above+malformed.StartLine, "a quotation mark is out of place or never closed. "+
			"Mend it, or delete the row")
	}
	switch {
	case errors.Is(err, io.EOF):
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
