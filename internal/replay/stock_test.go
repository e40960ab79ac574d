package replay

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/nyse"
)

var acme = market.Pair{Symbol: "ACME", ToSettle: true}

func july(date, hour, minute int) time.Time {
	return time.Date(2024, time.July, date, hour, minute, 0, 0, time.UTC)
}

func stockFile(t *testing.T, symbol account.Symbol, text string) File {
	t.Helper()
	path := filepath.Join(t.TempDir(), "stock.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return File{Symbol: symbol, Path: path}
}

// tradingDays has a row for each session from July 1, 2024. Each is a price and then its further columns, or is
// empty for a day without a candle. July 3 is a half day, and July 4 a holiday.
func tradingDays(columns string, rows ...string) string {
	text, session := "Date,Open,High,Low,Close"+columns+"\n", nyse.From(july(1, 0, 0))
	for _, row := range rows {
		if price, _, _ := strings.Cut(row, ","); row != "" {
			text += session.Opens.Format(time.DateOnly) + strings.Repeat(","+price, 3) + "," + row + "\n"
		}
		session = nyse.From(session.Closes)
	}
	return text
}

func wordActions(page account.Page) string {
	var words []string
	for _, a := range page.Actions {
		words = append(words, fmt.Sprintf("%s %s:%s %s", a.Time.Format("Jan 2"), a.Split.New, a.Split.Old, a.Dividend))
	}
	return strings.Join(words, ", ")
}

func TestOnlyWhatThePricesDoNotAllowForIsBooked(t *testing.T) {
	const plain, yahooAdjusted = ",dividend,split", ",Dividends,Stock Splits"
	const yahoo = yahooAdjusted + ",Adj Close"
	for _, c := range []struct{ text, booked, says string }{
		{tradingDays(plain, "70,0,1", "11,0.5,7"), "Jul 2 7:1 0.5", ""},
		{tradingDays(plain, "2,0,1", "17,0,0.1"), "Jul 2 1:10 0", ""},
		{tradingDays(plain, "10,0,1", "11,0.5,7"), "Jul 2 0:0 0.5", "the split is not applied again"},
		{tradingDays(plain, "20,0,1", "17,0,0.1"), "", "the split is not applied again"},
		{tradingDays(plain, "70,0,1", "10,0,0.142857"), "Jul 2 7:1 0", "the other way round"},
		{tradingDays(plain, "70,3,7", "70,0,1"), "", ""},
		{tradingDays(plain, "70,0,1", ",0,7", "10,0,1"), "Jul 3 7:1 0", "no candle for some trading days"},
		// A small split hides in a night's move.
		{tradingDays(plain, "10,0,1", "10,0,1.05"), "Jul 2 21:20 0", "they are as traded"},
		{tradingDays(plain, "10,0,1", "10,0,1.05", "10,0,2"), "", "By the rest of the file the prices are already"},
		{tradingDays(yahoo, "10,0,0,9", "9.5,0,1.05,9"), "", "By the rest of the file the prices are already"},
		{tradingDays(yahoo, "10,0,0,9", "10,0.5,4,9"), "Jul 2 0:0 0.5", "the split is not applied again"},
		{tradingDays(yahoo, "40,0,0,9", "10,0,4,9"), "Jul 2 4:1 0", ""},
		{tradingDays(yahooAdjusted, "10,0,0", "10,0.5,0"), "", "so none is credited"},
		{tradingDays(",Adj Close", "10,9", "10,9"), "", "no dividend is credited"},
		{tradingDays("", "30", "20"), "", "jumps from 30.00 to 20.00 on 2024-07-02, as in a split"},
		{tradingDays("", "2", "20", "2", "20", "2", "20"), "", "(and 2 more such days)"},
		{tradingDays("", "30", "23"), "", ""},
		{tradingDays(plain, "30,0,1", "15,15,1"), "Jul 2 0:0 15", ""},
	} {
		books := newLedger(t)
		im, err := Import(t.Context(), books, []File{stockFile(t, acme.Symbol, c.text)}, nil)
		if err != nil {
			t.Fatal(err)
		}
		page, err := Feed{books, im.Replay, im.End}.Candles(t.Context(), acme, day, july(1, 0, 0), im.End)
		said := strings.Join(slices.DeleteFunc(im.Warnings, func(w string) bool {
			return strings.Contains(w, "gives no volume")
		}), "\n")
		if err != nil || wordActions(page) != c.booked ||
			!strings.Contains(said, c.says) || c.says == "" && said != "" {
			t.Errorf("%sbooked %q, said %q, %v", c.text, wordActions(page), said, err)
		}
	}
}

func TestASplitBetweenTwoFilesIsJudgedByBoth(t *testing.T) {
	feed := feedOf(t, stockFile(t, acme.Symbol, tradingDays(",split", "", "", "10,7", "10,1")),
		stockFile(t, acme.Symbol, tradingDays("", "70", "70")))
	page, err := feed.Candles(t.Context(), acme, day, july(1, 0, 0), feed.End)
	if got := wordActions(page); err != nil || got != "Jul 3 7:1 0" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestActionsThatCannotBeBookedAreRefused(t *testing.T) {
	for want, text := range map[string]string{
		"no less than the price":      tradingDays(",dividend", "10,0", "10,47"),
		"with no candle between them": tradingDays(",dividend", "10,0", "10,0", ",1", "10,2"),
	} {
		_, err := Import(t.Context(), newLedger(t), []File{stockFile(t, acme.Symbol, text)}, nil)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestADaysCandleAndItsSplitShowAtTheBell(t *testing.T) {
	feed := feedOf(t, stockFile(t, acme.Symbol, tradingDays(",split", "20,1", "22,1", "12,2", "13,1")))
	for now, want := range map[time.Time]string{
		july(2, 19, 59): "20 last_close, 1 candles ",
		july(2, 20, 0):  "22 last_close, 2 candles ",
		july(3, 16, 59): "22 last_close, 2 candles ",
		july(3, 17, 0):  "12 last_close, 3 candles Jul 3 2:1 0",
		july(4, 20, 0):  "12 last_close, 3 candles Jul 3 2:1 0",
		july(7, 12, 0):  "13 last_close, 4 candles Jul 3 2:1 0",
		july(16, 12, 0): "0 , 4 candles Jul 3 2:1 0",
	} {
		feed.Now = now
		quote := feed.Quotes(t.Context(), []market.Pair{acme}).Quotes[acme.Symbol]
		page, err := feed.Candles(t.Context(), acme, day, july(1, 0, 0), july(31, 0, 0))
		got := fmt.Sprintf("%s %s, %d candles %s", quote.Bid, quote.Basis, len(page.Candles), wordActions(page))
		if err != nil || got != want {
			t.Errorf("at %s: %q, %v", now, got, err)
		}
	}
}

// halfHours has July 2 and the half day after it. The nth bar's price is 100+n.
func halfHours(t *testing.T, without ...int) File {
	text, n := "time,open,high,low,close,volume\n", 0
	for at := july(2, 13, 30); at.Before(july(4, 0, 0)); at = at.Add(30 * time.Minute) {
		if nyse.From(at).Holds(at) {
			if n++; !slices.Contains(without, n) {
				text += fmt.Sprintf("%d,%d,%[2]d,%[2]d,%[2]d,1\n", at.Unix(), 100+n)
			}
		}
	}
	return stockFile(t, acme.Symbol, text)
}

func TestOnlyAFreshBarOfTheSessionGivesAPriceToFillAt(t *testing.T) {
	feed := feedOf(t, halfHours(t, 3))
	for now, want := range map[time.Time]string{
		july(2, 14, 0): "101 ", july(2, 14, 59): "102 ", july(2, 15, 0): "102 last_trade",
		july(2, 20, 0): "113 last_close", july(3, 13, 59): "113 last_close", july(3, 14, 0): "114 ",
	} {
		feed.Now = now
		quote := feed.Quotes(t.Context(), []market.Pair{acme}).Quotes[acme.Symbol]
		if got := fmt.Sprint(quote.Bid, " ", quote.Basis); got != want {
			t.Errorf("at %s: %q", now, got)
		}
	}
}

func TestAStocksLongerCandlesCountFromTheOpen(t *testing.T) {
	feed := feedOf(t, halfHours(t))
	feed.Now = july(3, 16, 59)
	for interval, want := range map[time.Duration]string{
		3 * time.Hour: "[2 13:30 101 106 2 16:30 107 112 2 19:30 113 113 3 13:30 114 119]",
		day:           "[2 13:30 101 113]",
		week:          "[]",
	} {
		page, err := feed.Candles(t.Context(), market.Pair{Symbol: acme.Symbol}, interval, july(1, 0, 0), feed.End)
		var got []string
		for _, c := range page.Candles {
			got = append(got, fmt.Sprint(c.Time.Format("2 15:04 "), c.Open, c.Close))
		}
		if err != nil || fmt.Sprint(got) != want {
			t.Errorf("%s: %v, %v", interval, got, err)
		}
	}
}

func TestOnlyMissingSessionsAreAStocksGaps(t *testing.T) {
	books := newLedger(t)
	text := tradingDays("", "9", "9", "9", "9", "9", "", "", "9", "9", "9")
	im, err := Import(t.Context(), books, []File{stockFile(t, acme.Symbol, text)}, nil)
	if err != nil {
		t.Fatal(err)
	}
	gaps, err := Gaps(t.Context(), books, im, 7*time.Hour)
	if err != nil || !slices.Equal(gaps, []Period{{july(8, 20, 0), july(11, 20, 0)}}) {
		t.Errorf("got %v, %v", gaps, err)
	}
}

// A report compares with SPY or, without it, with the first stock.
func TestTheStockToCompareWithSurvivesImportAndDisguise(t *testing.T) {
	for _, c := range []struct {
		given []account.Symbol
		first account.Symbol
	}{{[]account.Symbol{"ZZZ", "MMM", "AAA"}, "ZZZ"}, {[]account.Symbol{"ZZZ", "SPY", "AAA"}, "SPY"}} {
		var files []File
		for _, symbol := range c.given {
			files = append(files, stockFile(t, symbol, tradingDays("", "9", "9")))
		}
		books := newLedger(t)
		im, err := Import(t.Context(), books, files, nil)
		if err != nil || !slices.Equal(im.Symbols, c.given) {
			t.Fatalf("got %v, %v", im.Symbols, err)
		}
		shown, disguise, err := Blind(t.Context(), books, im)
		if err != nil || disguise.Coins[shown.Symbols[0]].Real != c.first {
			t.Errorf("%v became %v by %+v, %v", c.given, shown.Symbols, disguise, err)
		}
	}
}
