package candlefile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

const ratesForm = "Name the columns time and rate"

// fundingTimeNames are the venues' names for the time of a funding.
var fundingTimeNames = []string{
	"calctime", "fundingtime", "fundingratetimestamp", "fundingtimestamp", "settletime", "settlementtime",
}

// findRate returns the column of the rate or, as Freqtrade keeps rates, those of a candle's prices. OKX's
// fundingRate is only its forecast and Kraken's is in money, so the columns beside those come first.
func findRate(header []string) []int {
	for _, name := range []string{
		"realizedrate", "relativefundingrate", "lastfundingrate", "fundingrate", "rate", "funding", "openfund",
	} {
		if found := columnsNamed(header, name, name+"pct", name+"percent"); found != nil {
			return found[:1]
		}
	}
	if numbers, missing := findNumbers(header, ""); missing == nil {
		return numbers[:prices]
	}
	return nil
}

// inPercent reports whether the rate's heading says that it is a percentage.
func (l *layout) inPercent() bool {
	heading := strings.ToLower(optionalCell(l.header, l.numbers))
	return strings.Contains(heading, "%") || strings.Contains(heading, "pct") || strings.Contains(heading, "percent")
}

// findRatesLayout looks down the first lines for a header or, without one, a rate.
func findRatesLayout(lines []string, hints hints) (*layout, error) {
	// badHeader is the refusal of a line that resembles a header, but may be a title.
	var badHeader error
	for i, line := range lines {
		for _, separator := range separators {
			record := split(line, separator)
			if usedWidth(record) < 2 {
				continue
			}
			if numbers := findRate(record); numbers != nil {
				l := &layout{separator: separator, header: record, numbers: numbers}
				if badHeader = l.completeFromHeader(lines, i, hints); badHeader == nil {
					return l, nil
				}
			} else if startsWithTime(record) {
				if badHeader == nil && i > 0 && usedWidth(split(lines[i-1], separator)) > 1 {
					badHeader = refuse(i, "the header %.80q names no column for the rate. %s",
						strings.TrimSpace(lines[i-1]), ratesForm)
				}
				if badHeader != nil {
					return nil, badHeader
				}
				return ratesWithoutHeader(record, separator, i)
			}
		}
	}
	return nil, cmp.Or(badHeader, refuse(1, "no funding rates were found in the first %d lines, which begin %.40q. %s",
		maxLinesAbove, strings.TrimSpace(lines[0]), ratesForm))
}

// ratesWithoutHeader takes a time and a rate, Binance's order of columns, or Freqtrade's.
func ratesWithoutHeader(record []string, separator rune, above int) (*layout, error) {
	width := usedWidth(record)
	if width > prices {
		return withoutHeader(record, separator, above)
	}
	l := &layout{separator: separator, above: above, time: timeColumns{0}, narrowest: width, widest: width}
	if width > 1 && isTimeOfDay(record[1]) {
		l.time = timeColumns{0, 1}
	}
	l.numbers = []int{width - 1}
	if after := width - len(l.time); after == 1 || after == 2 && isFundingInterval(record[width-2]) {
		return l, nil
	}
	return nil, refuse(above+1, "the row has %d columns and no header, so the rate cannot be told. %s",
		width, ratesForm)
}

func isFundingInterval(cell string) bool {
	hours, err := strconv.Atoi(strings.TrimSpace(cell))
	return err == nil && slices.Contains([]int{1, 2, 3, 4, 6, 8, 12, 24}, hours)
}
