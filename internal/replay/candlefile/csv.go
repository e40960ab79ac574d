package candlefile

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"strings"
)

// openCSV finds the layout in the head of a text, which has only been peeked at.
func openCSV(text *bufio.Reader, head []byte, hints hints) (*table, error) {
	guard := &rowGuard{Reader: text, bareReturns: !bytes.Contains(head, []byte("\n"))}
	newline := "\n"
	if guard.bareReturns {
		newline = "\r"
	}
	lines := strings.SplitAfter(string(head), newline)
	if lines = lines[:min(len(lines), maxLinesAbove)]; strings.TrimSpace(strings.Join(lines, "")) == "" {
		return nil, refuse(0, "the file is empty. Export or download it again")
	}
	find := findLayout
	if hints.ofRates {
		find = findRatesLayout
	}
	found, err := find(lines, hints)
	if err == nil && hints.ofStock {
		found.stock, err = findStockColumns(found)
	} else if err == nil && !hints.ofRates {
		found.stock = findActionColumns(found.header) // To warn of a stock's file that is taken for a coin's.
	}
	if err != nil {
		return nil, err
	}
	if _, err := text.Discard(len(strings.Join(lines[:found.above], ""))); err != nil {
		return nil, unreadable(err)
	}
	rows := csvRecords{newCSV(guard, found.separator), found.above}
	return &table{
		layout: found, hints: hints, records: rows, guard: guard, line: found.above,
		tickers: tickerFilter{wanted: hints.onlyTicker},
	}, nil
}

type csvRecords struct {
	csv *csv.Reader
	// above counts the lines that the reader was not given.
	above int
}

func (r csvRecords) read() (record []string, line int, err error) {
	if record, err = r.csv.Read(); err == nil {
		line, _ = r.csv.FieldPos(0)
		return record, r.above + line, nil
	}
	malformed, ok := errors.AsType[*csv.ParseError](err)
	if !ok {
		return nil, 0, err
	}
	const reason, remedy = "a quotation mark is out of place or never closed", "Mend it, or delete the row"
	if line = r.above + malformed.StartLine; malformed.Line > malformed.StartLine {
		return nil, line, refuse(line, "%s. %s", reason, remedy) // It has swallowed the rows below.
	}
	return nil, line, flawed(line, remedy, reason)
}

func newCSV(text io.Reader, separator rune) *csv.Reader {
	r := csv.NewReader(text)
	r.Comma, r.FieldsPerRecord, r.ReuseRecord, r.TrimLeadingSpace = separator, -1, true, separator != '\t'
	return r
}

// split returns nothing for a line that is not CSV, such as some titles.
func split(line string, separator rune) []string {
	record, err := newCSV(strings.NewReader(line), separator).Read()
	if err != nil {
		return nil
	}
	return record
}
