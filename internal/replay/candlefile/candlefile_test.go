package candlefile

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"attest/internal/test/testkit"
)

const header = "time,open,high,low,close,volume\n"

func write(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "candles.csv")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// readAll returns a line of text for each candle, oldest first.
func readAll(path string) (lines []string, summary Summary, err error) {
	summary, err = File{Path: path, Coin: "BTC"}.Read(context.Background(), func(r Row) error {
		lines = append(lines, fmt.Sprint(stamp(r.Time), " ",
			r.Open.Amount(), r.High.Amount(), r.Low.Amount(), r.Close.Amount(), r.Volume.Amount()))
		return nil
	})
	return lines, summary, err
}

// zipped packs pairs of name and content.
func zipped(t *testing.T, files ...string) string {
	t.Helper()
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for file := range slices.Chunk(files, 2) {
		w, err := archive.Create(file[0])
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprint(w, file[1])
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return packed.String()
}

func gzipped(t *testing.T, content string) string {
	t.Helper()
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	fmt.Fprint(w, content)
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return packed.String()
}

func timed(first, second string) string {
	return header + `"` + first + `",1200.5,1300,1100.25,1250,7.5` + "\n" +
		`"` + second + `",1250,1260,1240,1245.125,0` + "\n"
}

func TestFilesAsPeopleHaveThem(t *testing.T) {
	want := []string{
		"2024-03-14T13:00:00Z 1200.5 1300 1100.25 1250 7.5",
		"2024-03-14T13:01:00Z 1250 1260 1240 1245.125 0",
	}
	own := strings.ReplaceAll(timed("2024-03-14T13:00:00Z", "2024-03-14T13:01:00Z"), `"`, "")
	binance := "1710421200000,1200.50000000,1300.00000000,1100.25000000,1250.00000000,7.50000000," +
		"1710421259999,9000.1,12,3.0,4000.0,0\n" +
		"1710421260000,1250.00000000,1260.00000000,1240.00000000,1245.12500000,0.00000000," +
		"1710421319999,0.0,0,0.0,0.0,0\n"
	tabbed := strings.ReplaceAll(own, ",", "\t")
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(tabbed)
	if err != nil {
		t.Fatal(err)
	}
	rows := strings.SplitAfter(own, "\n")
	const freqtrade = "[[1710421200000,1200.5,1300.0,1100.25,1250.0,7.5],[1710421260000,1.25e3,1260,1240,1245.125,0.0]]"
	files := map[string]string{
		"Freqtrade":          freqtrade,
		"Freqtrade, gzipped": gzipped(t, freqtrade),
		"JSON, indented and quoted": "\ufeff[\n [\n" + `1710421200000, "1200.5", "1300", "1100.25", "1250", "7.5"` +
			"\n ],\n [1710421260000, 1250, 1260, 1240, 1245.125, 0]\n]\n",
		"gzipped":             gzipped(t, own),
		"a title in brackets": "[BTC]\n" + own,
		"Investing.com": "Date,Price,Open,High,Low,Vol.,Change %\n" +
			`"03/14/2024 13:01","1,245.125","1,250.0","1,260.0","1,240.0","0.00M","-0.39%"` + "\n" +
			`"03/14/2024 13:00","1,250.0","1,200.5","1,300.0","1,100.25","0.0075K","4.12%"` + "\n",
		"MetaStock": "<TICKER>,<PER>,<DATE>,<TIME>,<OPEN>,<HIGH>,<LOW>,<CLOSE>,<VOL>,<OPENINT>\n" +
			"X,1,20240314,130000,1200.5,1300,1100.25,1250,7.5,0\nX,1,20240314,130100,1250,1260,1240,1245.125,0,0\n",
		"MetaStock, spaced": "<DATE> <TIME> <OPEN> <HIGH> <LOW> <CLOSE> <VOL>\n" +
			"20240314 130000 1200.5 1300 1100.25 1250 7.5\n20240314 130100 1250 1260 1240 1245.125 0\n",
		"MetaStock, bare": "20240314,130000,1200.5,1300,1100.25,1250,7.5\n20240314,130100,1250,1260,1240,1245.125,0\n",
		"MetaTrader 5 with real volume": "<DATE>\t<TIME>\t<OPEN>\t<HIGH>\t<LOW>\t<CLOSE>\t<TICKVOL>\t<VOL>\n" +
			"2024.03.14\t13:00:00\t1200.5\t1300\t1100.25\t1250\t40\t7.5\n" +
			"2024.03.14\t13:01:00\t1250\t1260\t1240\t1245.125\t9\t0\n",
		"an hour beside a whole time": "date,hour,timestamp,open,high,low,close,volume\n" +
			"2024-03-14,13,1710421200,1200.5,1300,1100.25,1250,7.5\n" +
			"2024-03-14,13,1710421260,1250,1260,1240,1245.125,0\n",
		"times rounded further down": "unix,date,open,high,low,close,volume\n" +
			"1710421200,3/14/2024 13:0,1200.5,1300,1100.25,1250,7.5\n" +
			"1.71E+12,3/14/2024 13:1,1250,1260,1240,1245.125,0\n",
		"attest's own": own,
		"Binance":      binance,
		"Binance with a header": "open_time,open,high,low,close,volume," +
			"close_time,quote_volume,count,taker_buy_volume,taker_buy_quote_volume,ignore\n" + binance,
		"Binance zipped": zipped(t, "BTCUSDT-1m.csv", binance, "__MACOSX/._BTCUSDT-1m.csv", "x"),
		"TradingView": "time,open,high,low,close,EMA,Volume MA,Volume\n" +
			"2024-03-14T09:00:00-04:00,1200.5,1300,1100.25,1250,NaN,3,7.5\n" +
			"2024-03-14T09:01:00-04:00,1250,1260,1240,1245.125,,3,0\n",
		"CryptoDataDownload": "https://example.com\nUnix,Date,Symbol,Open,High,Low,Close,Volume USDT,Volume BTC\n" +
			"1710421260000,2024-03-14 13:01:00,BTCUSDT,1250,1260,1240,1245.125,0,0\n" +
			"1710421200,2024-03-14 13:00:00,BTCUSDT,1200.5,1300,1100.25,1250,9000,7.5\n",
		"a date beside a rounded time": "unix,date,open,high,low,close,volume\n" +
			"1.71E+12,3/14/2024 13:00,1200.5,1300,1100.25,1250,7.5\n" +
			"1.71E+12,3/14/2024 13:01,1250,1260,1240,1245.125,0\n",
		"Yahoo": "Date,Open,High,Low,Close,Adj Close,Volume\n2024-03-14 12:59,null,null,null,null,null,null\n" +
			"2024-03-14 13:00,1200.5,1300,1100.25,1250,1,7.5\n2024-03-14 13:01,1250,1260,1240,1245.125,1,0\n",
		"yfinance": "Price,Close,High,Low,Open,Volume\nTicker,1X-USD,1X-USD,1X-USD,1X-USD,1X-USD\nDatetime,,,,,\n" +
			"2024-03-14 13:00:00+00:00,1250,1300,1100.25,1200.5,7.5\n" +
			"2024-03-14 13:01:00+00:00,1245.125,1260,1240,1250,0\n",
		"a German sheet": "\ufeffsep=;\r\nMy \"best\" coin;;\r\n;;\r\n" +
			"VOLUME;Close Price;Low;High;Open;Time (UTC);Date;\r\n" +
			"7,5;1.250;1.100,25;1.300;1.200,5;13:00;14.03.2024;\r\n\r\n" +
			"0;1.245,125;1.240;1.260;1.250;13:01;14.03.2024;\r\n;;;;;;;\r\n",
		"quoted thousands": header + `1710421200,"$1,200.50","$1,300","1,100.25","1,250",7.5` + "\n" +
			`1710421260,"1,250",1260,1240,1.245125E+03,0`,
		"spaced thousands": "1710421200;1 200,5;1\u00a0300;1'100,25;1250;7,5\n1710421260;1250;1260;1240;1245,125;0\n",
		"date, time, bare": "2024.03.14,13:00,1200.5,1300,1100.25,1250,7.5\n" +
			"2024.03.14,13:01,1250,1260,1240,1245.125,0\n",
		"UTF-16":       wide,
		"bare returns": strings.ReplaceAll(own, "\n", "\r"),
		"joined files": rows[0] + rows[1] + rows[0] + rows[2],
	}
	for _, times := range [][2]string{
		{"1710421200000000", "1710421260000000"}, {"1710421200.0", "1,710,421,260,000"},
		{"45365.541667", "45365.542361"},
		{"14/03/2024 13:00", "14/03/2024 13:01"}, {"3/14/24 1:00 pm", "3/14/24 1:01 PM"},
		{"14-Mar-24 13:00", "14-MAR-24 13:01"},
		{"Mar 14, 2024 13:00 UTC", "March 14, 2024, 13:01"},
		{"2024-03-14 18:30:00.000+0530", "2024/03/14 13:01"},
		{"20240314 130000", "20240314130100"},
	} {
		files[times[0]] = timed(times[0], times[1])
	}
	for name, content := range files {
		got, summary, err := readAll(write(t, content))
		summarized := summary.Interval == time.Minute && !summary.NoVolume && summary.First.Unix() == 1710421200
		if err != nil || !slices.Equal(got, want) || !summarized || summary.Changes != nil {
			t.Errorf("%s: got %q, %+v, %v", name, got, summary, err)
		}
	}
}

func TestLaterRowsSettleEarlierOnes(t *testing.T) {
	for _, c := range []struct{ content, want string }{
		{header + "02/03/2024,1,1,1,1,1\n03/03/2024,1,1,1,1,1\n13/03/2024,1,1,1,1,1\n",
			"2024-03-02T00:00:00Z 1 1 1 1 1"},
		{header + "02/03/2024,1,1,1,1,1\n02/04/2024,1,1,1,1,1\n02/13/2024,1,1,1,1,1\n",
			"2024-02-03T00:00:00Z 1 1 1 1 1"},
		{header + "02.03.2024,1.234,1.234,1.234,1.234,1\n03.03.2024,1,1,1,1,1\n",
			"2024-03-02T00:00:00Z 1.234 1.234 1.234 1.234 1"},
		{"2024-03-02;1.234;1.234;1.234;1.234;1\n2024-03-03;1.234;1.234;1.234;1.234;0,5\n",
			"2024-03-02T00:00:00Z 1234 1234 1234 1234 1"},
		{"2024-03-02;1,234;1,234;1,234;1,234;1\n2024-03-03;1,234;1,234;1,234;1,234;0,25\n",
			"2024-03-02T00:00:00Z 1.234 1.234 1.234 1.234 1"},
	} {
		if got, _, err := readAll(write(t, c.content)); err != nil || got[0] != c.want {
			t.Errorf("%q: got %q, %v; want %s first", c.content, got, err, c.want)
		}
	}
}

func TestRefusalsNameTheLineAndTheCause(t *testing.T) {
	const a, b, c = "1710421200,5,6,4,5,1\n", "1710421260,5,6,4,5,1\n", "1710421320,5,6,4,5,1\n"
	hours := header
	for minute := range steadyRun + 5 {
		hours += fmt.Sprintf("%d,5,6,4,5,1\n", 1710421200+minute*60)
	}
	for hour := 1; hour <= steadyRun+1; hour++ {
		hours += fmt.Sprintf("%d,5,6,4,5,1\n", 1710421200+hour*3600)
	}
	whole := zipped(t, "a.csv", a+b)
	for _, test := range []struct {
		content string
		line    int
		cause   string
	}{
		{timed("02/03/2024 13:00", "02/03/2024 13:01"), 2, `"02/03/2024 13:00" is ambiguous`},
		{timed("14/03/24 13:00", "14/03/24 13:01"), 2, "is ambiguous"},
		{timed("14/03/2024", "03/15/2024"), 3, "not spelled like those above"},
		{timed("2024-03-01", "02/03/2024"), 3, "not spelled like those above"},
		{timed("1.71E+12", "1.71E+12"), 2, `"1.71E+12" has lost digits`},
		{"1.71E+12,5,6,4,5,1\n", 1, "has lost digits"},
		{timed("2024-03-14 13:00 EST", "2024-03-14 13:01 EST"), 2, "with an offset"},
		{timed("1710421259999", "1710421319999"), 2, "when the candle closed"},
		{"Time (UTC+2),open,high,low,close\n2024-03-14 13:00,5,6,4,5\n", 1, "no column for the opening time"},
		{"time,open,high,close\n" + a, 1, "no column named low"},
		{"Zeit,Erster,Hoch,Tief,Schluss,Umsatz\n" + a + b, 1, "are not known"},
		{"time,open,high,low,close,Close\n" + a, 1, "more than one column"},
		{"1710421200;1,234;1,234;1,234;1,234;1\n", 1, `"1,234" is ambiguous`},
		{"1710421200;5.5;6;4;5;1\n1710421260;5,5;6;4;5;1\n", 2, "as line 1 has"},
		{header + a + "1710421260,5,4,6,5,1\n", 3, `the high "4" is below the low "6"`},
		{header + a + "1710421260,5,6,4,7,1\n", 3, `below the close "7"`},
		{header + a + "1710421260,5,6,0,5,1\n", 3, "above zero"},
		{header + "1710421200,5,6,4,5,-1\n1710421260,5,6,4,5,-1\n", 2, "is negative"},
		{header + a + "1710421260,,6,4,5,1\n", 3, `the open "" is not a number`},
		{header + a + "1710421260,5,1e30,4,5,1\n", 3, "out of range"},
		{header + a + "1710421200,5,6,4,6,1\n", 2, "on 2 rows with different prices"},
		{header + a + b + "1710421350,5,6,4,5,1\n", 3, "others are 90s apart"},
		{hours, steadyRun + 2, "interval is ambiguous"},
		{header + a + "1710421320,5,6", 3, "ends after 3 of 6 columns"},
		{header + a + "1710421260,1,005,1,006,1,004,1,005,1\n", 3, "needs quotes"},
		{header + a + "1710421260,5,6,4,5,\"1\n" + c, 3, "quotation mark"},
		{header + a + strings.Repeat("9", 2*maxRowBytes), 3, "longer than the limit"},
		{header + a, 2, "fewer than two"},
		{header, 1, "no candles"},
		{"", 0, "empty"},
		{zipped(t, "a.csv", a+b, "b.csv", c), 0, "holds 2 files"},
		{zipped(t, "[Content_Types].xml", ""), 0, "Save the sheet as CSV"},
		{zipped(t, "a.csv", strings.Repeat(a, 200_000)), 0, "times its size"},
		{whole[:len(whole)-10], 0, "download it again"},
		{gzipped(t, strings.Repeat(a, 200_000)), 0, "times its size"},
		{gzipped(t, a+b)[:30], 0, "download it again"},
		{"ARROW1\x00\x00", 0, "Feather"},
		{"date,time,open,high,low,close\n20240314,100,5,6,4,5\n20240314,200,5,6,4,5\n", 2, `"100" is ambiguous`},
		{header + a + strings.Repeat("soon,5,6,4,5,1\n", 2*maxBadTimes), maxBadTimes + 3, "limit is 1000 such rows"},
		{"[[1710421200,5,6,4,5,1],[1710421260,5,6,4,5,1]", 2, "ends before its list"},
		{"[[1710421200,5,6,4,5,1],[1710421260,5,6", 2, "ends before its list"},
		{"[[1710421200,5,6,4,5,1],[1710421260,5,6,4,5,1]][]", 2, "more follows"},
		{"[[1710421200,5,6,4,5,1],[1710421260,NaN,6,4,5,1]]", 2, "not a list of candles"},
		{"[[1710421200,5,6,4,5,5,1,9]]", 1, "has 8 values"},
		{"[[1710421200,5,6,4,5,1],[" + strings.Repeat("9", 4*maxRowBytes), 2, "longer than the limit"},
		{`[{"time": 1710421200}]`, 0, "made of objects"},
	} {
		_, _, err := readAll(write(t, test.content))
		refusal, ok := errors.AsType[*Error](err)
		if !ok || refusal.Line != test.line || !strings.Contains(refusal.Reason, test.cause) {
			t.Errorf("%.90q: got %v; want line %d, %s", test.content, err, test.line, test.cause)
		}
	}
}

func TestAnEmptyColumnOfVolumesIsNone(t *testing.T) {
	_, summary, err := readAll(write(t, header+"1710421200,5,6,4,5,\n1710421260,5,6,4,5,\n"))
	if err != nil || !summary.NoVolume || summary.NoTrades {
		t.Errorf("got %+v, %v", summary, err)
	}
}

func TestAFilePastTheLimitIsNotRead(t *testing.T) {
	path := write(t, header)
	if err := os.Truncate(path, maxBytes+1); err != nil {
		t.Fatal(err)
	}
	if _, _, err := readAll(path); err == nil || !strings.Contains(err.Error(), "limit of 2 GiB") {
		t.Errorf("got %v", err)
	}
}

func TestRecordedHoursWithGaps(t *testing.T) {
	_, summary, err := readAll(testkit.Shared(t, "market-data/candles/BTCUSDT_1h_2020-11-17.csv"))
	lastDay := summary.Last.Format(time.DateOnly)
	if err != nil || summary.Candles != 4309 || summary.Interval != time.Hour || lastDay != "2021-05-16" {
		t.Errorf("got %+v, %v", summary, err)
	}
}

func TestParseTime(t *testing.T) {
	for text, want := range map[string]string{
		"2021-02-19": "2021-02-19T00:00:00Z", " 2021-02-19 14:30 ": "2021-02-19T14:30:00Z",
		"2021-02-19t14:30+01:00": "2021-02-19T13:30:00Z",
		"19/02/2021":             "2021-02-19T00:00:00Z", "1 feb 2021": "2021-02-01T00:00:00Z",
		"1613692800000": "2021-02-19T00:00:00Z",
		"01/02/2021":    "more than one date", "yesterday": "not a time", "2021-02-30": "not a time", "": "not a time",
	} {
		parsed, err := ParseTime(text)
		if got := fmt.Sprint(parsed.Format(time.RFC3339), err); !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}
