package candlefile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"attest/internal/lazy"
)

// stockColumns are those that only a stock's file has. Most files lack some.
type stockColumns struct {
	ticker, split, dividend, gains []int
	conventions                    Conventions
	// saysUTC is set if the heading of the time does.
	saysUTC bool
}

// Conventions are what a stock's header says of how its prices were adjusted.
type Conventions struct {
	// SplitAdjusted is set for Yahoo's layout, whose prices allow for every split.
	SplitAdjusted bool
	// DividendAdjusted is set for yfinance's without Adj Close, whose prices allow for the dividends too.
	DividendAdjusted bool
	// OmitsDividends is set if an adjusted close is all that the file has of them.
	OmitsDividends bool
}

// stockCells is the text of stockColumns in one row.
type stockCells struct{ ticker, split, dividend, gains string }

var namesUTC = lazy.Regexp(`(?i)(^|[^a-z])(utc|gmt)($|[^a-z])`)

func findActionColumns(header []string) stockColumns {
	return stockColumns{
		split: columnsNamed(header,
			"stocksplits", "stocksplit", "splitratio", "splitfactor", "splitcoefficient", "split", "splits"),
		dividend: columnsNamed(header, "dividends", "dividend", "exdividend", "divcash", "dividendamount",
			"cashdividend", "cashdividends", "dividendpershare", "div"),
		gains: columnsNamed(header, "capitalgains", "capitalgain"),
	}
}

func findStockColumns(l *layout) (stockColumns, error) {
	named := func(names ...string) []int { return columnsNamed(l.header, names...) }
	c := findActionColumns(l.header)
	c.ticker = named("ticker", "symbol", "sym", "code", "name", "stock")
	for _, columns := range [][]int{c.split, c.dividend} {
		if len(columns) > 1 {
			return c, refuse(l.above, "the columns %.40q and %.40q seem to say the same. Delete one of them",
				l.header[columns[0]], l.header[columns[1]])
		}
	}
	hasAdjusted, hasYahooSplits := named("adjclose", "adjustedclose") != nil, named("stocksplits") != nil
	isYahoo := hasYahooSplits || c.split == nil && named("dividends") != nil
	c.conventions = Conventions{
		SplitAdjusted:    isYahoo,
		DividendAdjusted: isYahoo && !hasAdjusted && named("dividends") != nil,
		OmitsDividends:   hasAdjusted && c.dividend == nil,
	}
	saysUTC := func(column int) bool { return namesUTC().MatchString(l.header[column]) }
	c.saysUTC = l.header != nil && slices.ContainsFunc(l.time, saysUTC)
	return c, nil
}

func (c *stockColumns) pick(record []string) stockCells {
	return stockCells{
		optionalCell(record, c.ticker), optionalCell(record, c.split),
		optionalCell(record, c.dividend), optionalCell(record, c.gains),
	}
}

// hasAction reports whether a row may have a split or a dividend, without reading it.
func (c stockCells) hasAction() bool {
	isSet := func(text string) bool { return text != "" && !isBlank(text) && strings.Trim(text, "0.,") != "" }
	return isSet(c.dividend) || isSet(c.gains) ||
		isSet(c.split) && !slices.Contains([]string{"1", "1.0", "1,0"}, c.split)
}

// isBefore1970 reports a row from before attest's times begin. The whole history of an old company has some.
func (c *cells) isBefore1970() bool {
	year, _, _ := strings.Cut(c.time, "-")
	return len(year) == len("1970") && year >= "1900" && year < "1970"
}

// errSeveralTickers is how a table asks to be read again, for the rows of one stock.
var errSeveralTickers = errors.New("the file has several tickers")

// A tickerFilter keeps the rows of different stocks apart.
type tickerFilter struct {
	// wanted is empty until the file is known to have several.
	wanted, first string
	others        int
}

func (f *tickerFilter) admits(cell string) (bool, error) {
	switch {
	case f.wanted != "" && plainTicker(cell) != f.wanted:
		f.others++
		return false, nil
	case f.first == "":
		f.first = cell
	case cell != f.first && cell != "" && plainTicker(cell) != plainTicker(f.first):
		return false, errSeveralTickers
	}
	return true, nil
}

var classMarks = strings.NewReplacer("-", ".", "/", ".", "_", ".", " ", ".")

// plainTicker spells NYSE:BRK-B and Stooq's BRK-B.US as BRK.B.
func plainTicker(text string) string {
	text = strings.ToUpper(text[strings.LastIndex(text, ":")+1:])
	return classMarks.Replace(strings.TrimSuffix(text, ".US"))
}

// noteTickers says what the filter has found, once the file has been read.
func (g *gathered) noteTickers(f tickerFilter, stock string) error {
	switch {
	case f.others > 0 && f.first == "":
		return refuse(0, "it has rows of several tickers, but none of %s. Name one that it has", stock)
	case f.others > 0:
		g.doubts = append(g.doubts,
			fmt.Sprintf("kept to %s, and left out %s of other tickers", stock, countRows(f.others)))
	case f.first != "" && plainTicker(f.first) != stock:
		g.doubts = append(g.doubts, fmt.Sprintf("its rows say %.20q, and were taken for %s", f.first, stock))
	}
	return nil
}
