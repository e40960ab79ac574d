package candlefile

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// maxLinesAbove is how far down the first candle may stand.
const maxLinesAbove = 100

// The numbers of a candle. The first four are its prices.
var numberNames = [...]string{"open", "high", "low", "close", "volume"}

const prices = 4

const separators = ",;\t|"

// hints choose between columns that could each serve.
type hints struct {
	coin string
	// avoidUnix is set once a spreadsheet is found to have rounded some of the Unix times.
	avoidUnix bool
	// ofRates is set for a file of funding rates.
	ofRates bool
	// ofStock is set for a stock's file, and onlyTicker once that is found to have several stocks.
	ofStock    bool
	onlyTicker string
}

// A wording is what refusals call the parts of one kind of file.
type wording struct {
	rows, time string
	numbers    []string
}

func (h hints) wording() wording {
	if h.ofRates {
		return wording{"rates", "the time", slices.Repeat([]string{"rate"}, prices)}
	}
	return wording{"candles", "the opening time", numberNames[:]}
}

// A layout says where in a file the parts of a candle are.
type layout struct {
	separator rune
	// above counts the lines before the first candle.
	above int
	// header is nil if the file has none.
	header []string
	time   timeColumns
	// numbers holds the columns of numberNames, less the volume if there is none.
	numbers []int
	// turnover is the column of the volume in money, and ticks that of the count of price changes. Most have neither.
	turnover, ticks []int
	stock           stockColumns
	// A row has between narrowest and widest cells.
	narrowest, widest int
}

func startsWithDigit(text string) bool { return text != "" && text[0] >= '0' && text[0] <= '9' }

// timeColumns is the column of the time, or those of a date and its time of day.
type timeColumns []int

func (c timeColumns) pick(record []string) (time, clock string) {
	return strings.TrimSpace(record[c[0]]), optionalCell(record, c[1:])
}

// findLayout looks down the first lines for a header or, without one, a candle.
func findLayout(lines []string, hints hints) (*layout, error) {
	// badHeader is the refusal of a line that resembles a header but cannot be used.
	var badHeader error
	for i, line := range lines {
		separators := separators
		if strings.HasPrefix(line, "<") {
			separators += " " // MetaStock's headings cannot be taken for the words of a title.
		}
		for _, separator := range separators {
			record := split(line, separator)
			numbers, missing := findNumbers(record, hints.coin)
			switch {
			case len(missing) == 0:
				l := &layout{separator: separator, header: record, numbers: numbers}
				l.turnover, l.ticks = findTurnover(record, numbers), columnsNamed(record, "tickvol", "tickvolume")
				return l, l.completeFromHeader(lines, i, hints)
			case len(missing) < prices-1:
				badHeader = refuse(i+1, "the header has no column named %s. "+
					"It needs time, open, high, low and close", strings.Join(missing, " or "))
			case usedWidth(record) > prices && startsWithTime(record):
				if badHeader == nil && i > 0 && usedWidth(split(lines[i-1], separator)) > prices {
					badHeader = refuse(i, "the names in the header %.80q are not known. "+
						"Name the columns time, open, high, low, close and volume", strings.TrimSpace(lines[i-1]))
				}
				if badHeader != nil {
					return nil, badHeader
				}
				return withoutHeader(record, separator, i)
			}
		}
	}
	return nil, cmp.Or(badHeader, refuse(1, "no candles were found in the first %d lines, which begin %.40q. "+
		"attest reads CSV with the columns time, open, high, low, close and volume",
		maxLinesAbove, strings.TrimSpace(lines[0])))
}

func startsWithTime(record []string) bool {
	first := strings.TrimSpace(record[0])
	return isTime(first) || isRounded(first)
}

// withoutHeader takes the order of columns that Binance and Kraken publish.
func withoutHeader(record []string, separator rune, above int) (*layout, error) {
	width := usedWidth(record)
	l := &layout{separator: separator, above: above, time: timeColumns{0}, narrowest: width, widest: width}
	if isTimeOfDay(record[1]) || hasBareClock(record[:width]) {
		l.time = timeColumns{0, 1}
	}
	if width == len(l.time)+prices && len(record) > width {
		l.widest, l.narrowest = width+1, width+1 // The volume is blank, perhaps in this row only.
	}
	for column := len(l.time); column < l.widest && len(l.numbers) < len(numberNames); column++ {
		l.numbers = append(l.numbers, column)
	}
	if len(l.numbers) < prices {
		return nil, refuse(above+1, "the row has too few columns. "+
			"A candle needs a time, an open, a high, a low and a close")
	}
	return l, nil
}

// hasBareClock reports whether the second cell is a time of day such as 100000, and not the open:
// only the cells after it make a candle.
func hasBareClock(record []string) bool {
	isCandle := func(cells []string) bool {
		var n [prices]Number
		for i := range n {
			n[i], _ = parseNumber(strings.ReplaceAll(strings.TrimSpace(cells[i]), ",", "."), '.')
		}
		open, high, low, closing := n[0], n[1], n[2], n[3]
		return low.Digits > 0 && !high.Below(open) && !high.Below(closing) && !open.Below(low) && !closing.Below(low)
	}
	const withDateAndVolume = prices + 3
	return len(record) >= withDateAndVolume && isBareClock(strings.TrimSpace(record[1])) &&
		!isCandle(record[1:]) && isCandle(record[2:])
}

// completeFromHeader finds the first candle under the header, past any rows of
// units or tickers, and lets it show which column holds the time.
func (l *layout) completeFromHeader(lines []string, at int, hints hints) error {
	words := hints.wording()
	for i, column := range l.numbers {
		if name := columnName(l.header[column]); len(columnsNamed(l.header, name)) > 1 {
			return refuse(at+1, "more than one column is named %.40q, so the %s is ambiguous. "+
				"Delete or rename all but one", l.header[column], words.numbers[i])
		}
	}
	for i := at + 1; i < len(lines); i++ {
		record := split(lines[i], l.separator)
		if record == nil && strings.Contains(lines[i], `"`) {
			l.above = cmp.Or(l.above, i) // It may be a candle, though it cannot show the columns.
		}
		if !slices.ContainsFunc(record, isFigure) {
			continue
		}
		l.above = cmp.Or(l.above, i)
		if i+1 < len(lines) {
			borrowTimeOfDay(record, split(lines[i+1], l.separator))
		}
		if l.time = findTime(l.header, record, hints); l.time == nil {
			return refuse(at+1, "the header %.100q names no column for %s. "+
				"Name it time, and give it in UTC or with an offset", strings.TrimSpace(lines[at]), words.time)
		}
		if column, ok := findUnreadTime(l.header, record, l.time); ok {
			return refuse(at+1, "the column %.40q changes %s, and attest does not read it. "+
				"Give the whole time in one column named time, in UTC or with an offset", l.header[column], words.time)
		}
		l.widest = len(l.header)
		l.narrowest = max(min(usedWidth(l.header), len(record)), slices.Max(l.numbers)+1, slices.Max(l.time)+1)
		return nil
	}
	if l.above > 0 {
		return refuse(l.above+1, "a quotation mark is out of place, or a cell runs over several lines. "+
			"Mend it, or delete the row")
	}
	return refuse(at+1, "there are no %s under the header. Export or download the file again", words.rows)
}

// borrowTimeOfDay keeps a blank in the first row from hiding that the file has a column for the time of day.
func borrowTimeOfDay(first, second []string) {
	for i := range min(len(first), len(second)) {
		if strings.TrimSpace(first[i]) == "" && isTimeOfDay(second[i]) {
			first[i] = second[i]
		}
	}
}

// isFigure tells a cell of a candle from a unit or a ticker, even 1INCH-USD.
func isFigure(cell string) bool {
	numeric := strings.ContainsFunc(cell, unicode.IsDigit) && !strings.ContainsFunc(cell, unicode.IsLetter)
	return numeric || isTime(strings.TrimSpace(cell))
}
