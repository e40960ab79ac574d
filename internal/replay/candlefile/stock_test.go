package candlefile

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"attest/internal/nyse"
)

// readStock returns when each of ACME's candles opened.
func readStock(t *testing.T, text string) (opened []string, summary Summary, err error) {
	t.Helper()
	summary, err = File{Path: write(t, text), Coin: "ACME", IsStock: true}.Read(t.Context(), func(r Row) error {
		opened = append(opened, stamp(r.Time))
		return nil
	})
	return opened, summary, err
}

func actionsOf(summary Summary) string {
	var actions []string
	for _, a := range summary.Actions {
		actions = append(actions, fmt.Sprint(stamp(a.Time), " ", a.Split, " ", a.Dividend.Amount()))
	}
	return strings.Join(actions, "; ")
}

// stampedRows is a file with the same candle at each time.
func stampedRows(times ...string) string {
	return header + strings.Join(times, ",10,11,9,10,5\n") + ",10,11,9,10,5\n"
}

// barsOf is a file of some trading days from a date on, each with bars at the same times of day.
func barsOf(from string, days int, clocks ...string) string {
	date, _ := time.Parse(time.DateOnly, from)
	var times []string
	for session := nyse.From(date); days > 0; session, days = nyse.From(session.Closes), days-1 {
		for _, clock := range clocks {
			times = append(times, strings.TrimSpace(session.Opens.Format(time.DateOnly)+" "+clock))
		}
	}
	return stampedRows(times...)
}

// every lists times of day a step apart, the last included.
func every(step time.Duration, first, last string) (clocks []string) {
	for t, _ := time.Parse("15:04", first); t.Day() == 1 && t.Format("15:04") <= last; t = t.Add(step) {
		clocks = append(clocks, t.Format("15:04"))
	}
	return clocks
}

// Each file has a Friday, and a Monday after the clocks went forward, with a split of 2 for 1 and a dividend.
func TestTheLayoutsOfStocksFiles(t *testing.T) {
	const ohlc, yahoo = "open,high,low,close", "Date,Open,High,Low,Close,"
	for name, c := range map[string]struct {
		text string
		want Conventions
	}{
		"Quandl's WIKI": {text: "ticker,date," + ohlc + ",volume,ex-dividend,split_ratio,adj_open,adj_close\n" +
			"ACME,2024-03-08,20,22,18,20,5,0.0,1.0,1,1\nACME,2024-03-11,10,11,9,10,5,0.25,2.0,1,1\n"},
		"Quandl's EOD": {text: yahoo + "Volume,Dividend,Split,Adj_Close\n" +
			"2024-03-11,10,11,9,10,5,0.25,2,1\n2024-03-08,20,22,18,20,5,0,1,1\n"},
		"Tiingo": {text: "date," + ohlc + ",adjClose,divCash,splitFactor\n" +
			"2024-03-08T00:00:00.000Z,20,22,18,20,1,0.0,1.0\n2024-03-11T00:00:00.000Z,10,11,9,10,1,0.25,2.0\n"},
		"Alpha Vantage": {text: "timestamp," + ohlc + ",adjusted_close,volume,dividend_amount,split_coefficient\n" +
			"2024-03-11,10,11,9,10,1,5,0.2500,2.0\n2024-03-08,20,22,18,20,1,5,0.0000,1.0\n"},
		"a spreadsheet's": {text: "Date;Open;High;Low;Close;Dividend;Split\n" +
			"08.03.2024;20;22;18;20,5;;\n11.03.2024;10;11;9;10;$0,25;2:1\n"},
		"on rows of their own": {text: "date," + ohlc + ",dividend,split\n2024-03-08,20,22,18,20,,\n" +
			"2024-03-09,,,,,,2-for-1\n2024-03-11,,,,,0.25,\n2024-03-11,10,11,9,10,,\n"},
		"among other stocks": {text: "symbol,date," + ohlc + ",dividend,split\nZZZ,2024-03-08,1,1,1,1,0.5,3\n" +
			"acme.us,2024-03-08,20,22,18,20,0,0\nNYSE:ACME,2024-03-11,10,11,9,10,0.25,2\nZZZ,2024-03-12,1,1,1,1,0,0\n"},
		"yfinance, not adjusting": {yahoo + "Adj Close,Volume,Dividends,Stock Splits,Capital Gains\n" +
			"2024-03-08 00:00:00-05:00,10,11,9,10,1,5,0.0,0.0,0.0\n" +
			"2024-03-11 00:00:00-04:00,10,11,9,10,1,5,0.2,2.0,0.05\n", Conventions{SplitAdjusted: true}},
		"yfinance, from 1969": {yahoo + "Volume,Dividends,Stock Splits\n" +
			strings.Repeat("1969-12-31 00:00:00-05:00,1,1,1,1,5,0.1,0.0\n", 2*maxBadTimes) +
			"2024-03-08 00:00:00-05:00,10,11,9,10,5,0.0,0.0\n2024-03-11 00:00:00-04:00,10,11,9,10,5,0.25,2.0\n",
			Conventions{SplitAdjusted: true, DividendAdjusted: true}},
	} {
		opened, summary, err := readStock(t, c.text)
		if err != nil || !slices.Equal(opened, []string{"2024-03-08T14:30:00Z", "2024-03-11T13:30:00Z"}) ||
			actionsOf(summary) != "2024-03-11T13:30:00Z 2 for 1 0.25" || summary.Conventions != c.want {
			t.Errorf("%s: %v, %+v, %v", name, opened, summary, err)
		}
	}
}

func TestADaysCandleOpensWithItsSessionHoweverItIsStamped(t *testing.T) {
	for _, times := range [][]string{
		{"2024-03-14", "2024-03-15"},
		{"3/14/2024 16:00", "3/15/2024 16:00"},
		{"2024-03-14T04:00:00Z", "2024-03-15T04:00:00Z"},
		{"2024-03-14T00:00:00+09:00", "2024-03-15T00:00:00+09:00"},
		{"2024-03-15T05:00:00+09:00", "2024-03-16T05:00:00+09:00"},
		{"2024-03-13T20:00:00-04:00", "2024-03-14T20:00:00-04:00"},
		{"1710374400", "1710460800"},
		{"1710423000000", "1710509400000"},
		{"45365", "45366"},
	} {
		opened, summary, err := readStock(t, stampedRows(times...))
		if err != nil || !slices.Equal(opened, []string{"2024-03-14T13:30:00Z", "2024-03-15T13:30:00Z"}) ||
			summary.Interval != 24*time.Hour || summary.Changes != nil {
			t.Errorf("%v: %v, %+v, %v", times, opened, summary, err)
		}
	}
}

func TestTheRatioOfASplit(t *testing.T) {
	for text, want := range map[string]Ratio{
		"": {}, "0": {}, "1.000": {}, "1:1": {}, "NaN": {},
		"7": {7, 1}, "7.0": {7, 1}, "7:1": {7, 1}, "07:01": {7, 1}, "3 for 2": {3, 2}, "1.5": {3, 2},
		"1/10": {1, 10}, "0.1": {1, 10}, "0.333": {1, 3}, "0.14285714285714285": {1, 7}, "1.3333334": {4, 3},
		"0.0667": {1, 15}, "1.05": {21, 20}, "1.324": {331, 250}, "1.998": {999, 500}, "1957:1000": {1957, 1000},
	} {
		if got, err := parseRatio(text, '.'); err != nil || got != want {
			t.Errorf("%q is %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"yes", "-2", "2:0", "10-Jan", "7:01:00", "1e9"} {
		if got, err := parseRatio(text, '.'); err == nil {
			t.Errorf("%q is %v", text, got)
		}
	}
}

// The three days are in New York's summer, in which the regular hours are 13:30 to 20:00 UTC.
func TestBarsKeepToTheRegularHours(t *testing.T) {
	const half = 30 * time.Minute
	inUTC := func(first, last string, step time.Duration) (clocks []string) {
		for _, clock := range every(step, first, last) {
			clocks = append(clocks, clock+"Z")
		}
		return clocks
	}
	yahooExtended := slices.Concat(inUTC("08:00", "13:00", time.Hour), inUTC("13:30", "19:30", time.Hour),
		inUTC("20:00", "23:00", time.Hour))
	for _, c := range []struct {
		clocks     []string
		want, says string
	}{
		{inUTC("13:30", "19:30", half), "39 of 30m from 13:30", ""},
		{inUTC("12:00", "21:00", half), "39 of 30m from 13:30", "left out 18 rows outside the regular hours"},
		{every(half, "09:30", "16:00"), "39 of 30m from 13:30", "read as New York's"},
		{every(half, "08:30", "17:00"), "39 of 30m from 13:30", "read as New York's"},
		{every(half, "13:30", "19:30"), "39 of 30m from 13:30", "read as UTC"},
		{inUTC("09:30", "15:30", half), "15 of 30m from 13:30", "see that its times have the right zone"},
		{inUTC("12:00", "21:00", time.Hour), "18 of 1h from 14:00", "3 rows that mix trades"},
		{yahooExtended, "21 of 1h from 13:30", "left out 30 rows outside"},
		{inUTC("13:30", "19:30", 90*time.Minute), "15 of 90m from 13:30", ""},
		{[]string{"13:30Z", "17:30Z"}, "6 of 4h from 13:30", ""},
		// Bars that keep to the clock. To take the short first one for the interval would show the others early.
		{append(inUTC("14:00", "19:00", time.Hour), "13:30Z"), "21 of 1h from 13:30", "sorted"},
		{[]string{"13:30Z", "14:00Z", "17:00Z"}, "9 of 3h from 13:30", ""},
		{[]string{"13:30Z", "16:00Z"}, "6 of 4h from 13:30", ""},
		{[]string{"13:30Z", "18:00Z"}, "6 of 6h from 13:30", ""},
	} {
		_, summary, err := readStock(t, barsOf("2024-03-14", 3, c.clocks...))
		got := fmt.Sprintf("%d of %s from %s", summary.Candles, Span(summary.Interval), summary.First.Format("15:04"))
		said := strings.Join(summary.Changes, "\n")
		if err != nil || got != c.want || !strings.Contains(said, c.says) || c.says == "" && said != "" {
			t.Errorf("%v: %s, %q, %v", c.clocks, got, said, err)
		}
	}
}

func TestAnActionOnABarOutsideTheHoursStillCounts(t *testing.T) {
	_, summary, err := readStock(t, "time,open,high,low,close,dividend\n"+
		"2024-03-14 15:58-04:00,9,9,9,9,0\n2024-03-14 15:59-04:00,9,9,9,9,0\n"+
		"2024-03-15 04:00-04:00,9,9,9,9,0.5\n2024-03-15 09:30-04:00,9,9,9,9,0.5\n")
	if got := actionsOf(summary); err != nil || got != "2024-03-15T13:30:00Z 0 for 0 0.5" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestWhatIsSaidOfAStocksFile(t *testing.T) {
	for want, text := range map[string]string{
		"1 row of days on which the NYSE is closed": stampedRows("2024-07-03", "2024-07-04", "2024-07-05"),
		"some trading days, first 2024-07-02":       stampedRows("2024-06-28", "2024-07-01", "2024-07-03"),
		"left out 1 row from before 1970":           stampedRows("1969-12-31", "1970-01-02", "1970-01-05"),
		// The market closes at 13:00 that day.
		"1 row outside the regular hours": barsOf("2024-07-03", 1, "12:58-04:00", "12:59-04:00", "13:00-04:00"),
		`say "ZZZ", and were taken for ACME`: "ticker," + header +
			"ZZZ,2024-07-01,1,1,1,1,1\nZZZ,2024-07-02,1,1,1,1,1\n",
	} {
		if _, summary, err := readStock(t, text); err != nil || !strings.Contains(fmt.Sprint(summary.Changes), want) {
			t.Errorf("got %q, %v; want %s", summary.Changes, err, want)
		}
	}
}

func TestAStocksFileThatCouldBeMisreadIsRefused(t *testing.T) {
	days := func(numbers ...int) string {
		var dates []string
		for _, n := range numbers {
			dates = append(dates, fmt.Sprintf("2024-04-%02d", n))
		}
		return stampedRows(dates...)
	}
	with := func(columns, cells string) string {
		text := strings.ReplaceAll(barsOf("2024-04-01", 8, ""), ",5\n", ",5,"+cells+"\n")
		return strings.Replace(text, "volume", "volume,"+columns, 1)
	}
	for _, c := range [][2]string{
		{"each seems to cover several", days(1, 8, 15)},
		{"each seems to cover several", days(7, 14, 21)},
		{"each seems to cover several", days(1, 3, 5, 8, 9, 11, 15, 17, 19)},
		{"a day off", days(7, 8, 9, 10, 11, 14, 15, 16, 17, 18)},
		{"when the bars closed", barsOf("2024-04-01", 2, every(time.Minute, "09:31", "16:00")...)},
		{"Write them with an offset", barsOf("2024-04-01", 2, every(time.Minute, "08:30", "14:59")...)},
		{"fewer than two of its candles", barsOf("2024-04-01", 2, "02:00Z", "02:01Z")},
		{"on its ex-date only", with("split", "2")},
		{`the split "yes"`, with("split", "yes")},
		{`the dividend "2%"`, with("dividend", "2%")},
		{`the dividend "-1" is negative`, with("dividend", "-1")},
		{"seem to say the same", with("dividend,divCash", "0,0")},
		{"a different split or dividend", "date,open,high,low,close,dividend\n" +
			"2024-04-01,9,9,9,9,0\n2024-04-02,9,9,9,9,1\n2024-04-02,,,,,2\n"},
		{"its time \"soon\" cannot be read", "date,open,high,low,close,dividend\n" +
			"2024-04-01,9,9,9,9,0\n2024-04-02,9,9,9,9,0\nsoon,9,9,9,9,1\n"},
		{"none of ACME", "ticker," + header + "A,2024-04-01,1,1,1,1,1\nB,2024-04-02,1,1,1,1,1\n"},
	} {
		if _, _, err := readStock(t, c[1]); err == nil || !strings.Contains(err.Error(), c[0]) {
			t.Errorf("got %v, want %s", err, c[0])
		}
	}
}

func TestAStocksFileThatIsTakenForACoinsWarns(t *testing.T) {
	const text = "Date,Open,High,Low,Close,Dividends,Stock Splits\n2024-04-01,9,9,9,9,0.0,0.0\n2024-04-02,9,9,9,9,0.0,"
	for split, want := range map[string]bool{"0.0": false, "2.0": true} {
		_, summary, err := readAll(write(t, text+split))
		if err != nil || strings.Contains(fmt.Sprint(summary.Changes), "--market stocks") != want {
			t.Errorf("with a split of %s: %q, %v", split, summary.Changes, err)
		}
	}
}
