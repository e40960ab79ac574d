package claims

import (
	"slices"
	"strings"
	"unicode/utf8"

	"attest/internal/lazy"
)

// Replies draw tables in Markdown, and in code blocks with box characters or with spaces alone.
const (
	cellBorders = "|│┃║"
	ruleMarks   = cellBorders + "-=:+ \t\r\n─━═┼├┤┌┐└┘┬┴╞╡╪"
	maxColumns  = 32
)

// tableRows returns the cells of each line of the table that lines begin with, if they do.
func (f *finder) tableRows(lines []line) [][]span {
	header := f.cells(lines[0])
	if len(header) < 2 || len(lines) < 2 {
		return nil
	}
	isHeader := len(header) > 2 && !strings.ContainsAny(f.text(lines[0].span), "0123456789")
	if !isHeader && !f.isRule(lines[1].span) {
		return nil
	}
	rows := [][]span{header}
	for _, l := range lines[1:] {
		cells := f.cells(l)
		switch {
		case f.isRule(l.span), logRow().MatchString(f.text(l.span)):
			cells = nil
		case len(cells) < 2 || l.opensBlock:
			return rows
		}
		rows = append(rows, cells)
	}
	return rows
}

// logRow begins with a number and a time, as a list of orders does. The rest, notes included, is of that time.
var logRow = lazy.Regexp(`^\d+  +` + dateOrTime)

func (f *finder) isRule(s span) bool {
	return strings.Trim(f.text(s), ruleMarks) == "" && strings.TrimSpace(f.text(s)) != ""
}

func (f *finder) cells(l line) []span {
	row := strings.TrimRight(f.text(l.span), " \t\r\n")
	border := "  "
	if at := strings.IndexAny(row, cellBorders); at >= 0 {
		_, size := utf8.DecodeRuneInString(row[at:])
		border = row[at : at+size]
	} else if !l.code {
		return nil
	}
	cells := make([]span, 0, min(maxColumns, strings.Count(row, border)+1))
	start := l.start
	for cell := range strings.SplitSeq(row, border) {
		edge := len(cells) == 0 && start == l.start || start == l.start+len(row)
		if blank := strings.TrimSpace(cell) == ""; len(cells) < maxColumns && (!blank || !edge && border != "  ") {
			cells = append(cells, span{start, start + len(cell)})
		}
		start += len(cell) + len(border)
	}
	return cells
}

// readTable reads each cell as the line "row name, column name: cell", so one
// set of rules serves prose and tables in both directions.
func (f *finder) readTable(rows [][]span, within scope) {
	header := f.tokenizeRow(rows[0])
	f.doubtWordsIn(header, true)
	if len(header) == 2 && summarize(header[1]).amounts > 0 {
		// The first pair of a list was put where the header belongs.
		first := header
		header = make([][]token, 2)
		f.readRow(first, header, within)
	}
	for i := range header {
		header[i] = clip(header[i])
	}
	kind, columns := summarize(header[0]).roles, summarize(slices.Concat(header[1:]...)).roles
	within.roles = within.with(kind.only(supposed, elsewhere, dealing))
	if kind == portfolio && len(header) > 2 {
		within.roles = within.with(elsewhere) // a row for each account
	}
	if columns.has(units, position, hold, avgCost, unrealized) || columns.has(worth) && len(header) > 2 {
		within.roles = within.with(position, columns.only(units))
	}
	if kind == leverage { // a row for each that could be chosen
		within.roles = within.with(supposed)
	}
	if f.isOfPerps() { // Closed positions have a side and an entry too.
		within.roles = within.with(columns.only(dealing))
	}
	within.caption, f.listed = none, none
	for _, row := range rows[1:] {
		// With a cell missing, there is no telling which column the others are in.
		bordered := len(row) > 0 && strings.ContainsAny(f.source[row[0].end:row[1].start], cellBorders)
		if len(row) == len(header) || bordered {
			f.readRow(f.tokenizeRow(row), header, within)
		}
	}
}

func (f *finder) tokenizeRow(row []span) [][]token {
	cells := make([][]token, len(row))
	for i, cell := range row {
		cells[i] = f.tokenize(cell)
	}
	return cells
}

func (f *finder) readRow(cells, header [][]token, within scope) {
	cells = cells[:min(len(cells), len(header))]
	f.doubtWordsIn(cells, len(cells) == 2)
	var name []token
	for i, cell := range cells {
		said := summarize(cell)
		besides := said.without(coin, numeral, opening, closing, dash)
		if said.has(long, short) {
			besides = besides.without(long, short, position)
		}
		switch {
		case name == nil && said.ticker != "" && besides == none:
			name = []token{{sense: sense{roles: coin, ticker: said.ticker}}}
		case said.figures > 0:
		case i == 0 && said.has(date) && len(cells) > 2:
			within.roles = within.with(past, period, dealing)
		case said.has(dealing) && len(cells) > 2 && (i == 0 || len(cell) == 1):
			within.roles = within.with(dealing)
		case i == 0:
			name = cell
		}
	}
	for i, cell := range cells {
		said := summarize(cell)
		if said.figures > 0 || said.without(long, short) == position && said.has(long, short) {
			f.readLabelled(slices.Concat(clip(name), header[i]), cell, within)
		} else if len(cell) > 1 {
			f.readProse(cell, within)
		}
		if summarize(name).has(coin) && len(cell) <= openingWords {
			within.roles = within.with(said.only(long, short))
		}
	}
}

// clip keeps one more word of a name than a label can have, so that a name too long is still no label.
func clip(name []token) []token { return name[:min(len(name), longestLabel+1)] }

// readLabelled reads a value whose name stands elsewhere in the text.
func (f *finder) readLabelled(name, value []token, within scope) {
	tokens := make([]token, 0, len(name)+1+len(value))
	for _, t := range name {
		if t.has(numeral) {
			t.roles = none
		}
		if !t.has(boundary, colon, dash) {
			tokens = append(tokens, t)
		}
	}
	tokens = append(tokens, token{sense: sense{roles: colon}})
	f.readProse(append(tokens, value...), within)
}
