package replay

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/ledger"
	"attest/internal/market"
	"attest/internal/money"
	"attest/internal/replay/candlefile"
)

var btc = market.Pair{Symbol: "BTCUSDT"}

func minute(n int) time.Time { return time.Date(2024, 3, 4, 0, n, 0, 0, time.UTC) }

func minutes(from, to int) (list []int) {
	for n := from; n < to; n++ {
		list = append(list, n)
	}
	return list
}

// file has a candle for each minute n, which opens at 100+n and closes at 100.5+n.
func file(t *testing.T, symbol account.Symbol, list ...int) File {
	t.Helper()
	var text strings.Builder
	for _, n := range list {
		fmt.Fprintf(&text, "%d,%d,%d,%d,%d.5,0.25\n", minute(n).Unix(), 100+n, 102+n, 99+n, 100+n)
	}
	path := filepath.Join(t.TempDir(), "candles.csv")
	if err := os.WriteFile(path, []byte(text.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	return File{Symbol: symbol, Path: path}
}

func newLedger(t testing.TB) *ledger.Ledger {
	t.Helper()
	books, err := ledger.OpenSQLite(t.Context(), filepath.Join(t.TempDir(), "attest.db"), time.Now)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { books.Close() })
	return books
}

func feedOf(t *testing.T, files ...File) Feed {
	t.Helper()
	books := newLedger(t)
	recording, err := Import(t.Context(), books, files, nil)
	if err != nil {
		t.Fatal(err)
	}
	return Feed{Ledger: books, Replay: recording.Replay, Now: recording.End}
}

func TestAQuoteIsTheLastCloseForOneInterval(t *testing.T) {
	feed := feedOf(t, file(t, btc.Symbol, 0, 1, 5))
	for seconds, want := range map[int]string{
		59: "0", 60: "100.5", 119: "100.5", 120: "101.5", 179: "101.5", 180: "0", 359: "0", 360: "105.5",
	} {
		feed.Now = minute(0).Add(time.Duration(seconds) * time.Second)
		prices := feed.Quotes(t.Context(), []market.Pair{btc, {Symbol: "ETHUSDT"}})
		quote, quoted := prices.Quotes[btc.Symbol]
		wrongPrice := quote.Bid.String() != want || quote.Ask.String() != want
		if wrongPrice || quoted && !quote.Time.Equal(feed.Now) || quoted == (prices.Missing[btc.Symbol] != "") {
			t.Errorf("after %d s: got %+v, want %s", seconds, prices, want)
		}
		if !strings.Contains(prices.Missing["ETHUSDT"], "BTC only") {
			t.Errorf("ETH: got %q", prices.Missing["ETHUSDT"])
		}
	}
}

func TestPagesGiveEveryFinishedCandleOnce(t *testing.T) {
	const count = 2*pageCandles + 100
	newestFirst := minutes(3000, count)
	slices.Reverse(newestFirst)
	feed := feedOf(t, file(t, btc.Symbol, newestFirst...), file(t, btc.Symbol, minutes(0, 3000)...))
	feed.Now = minute(count - 10).Add(30 * time.Second)
	n := 0
	for from := minute(-5); ; {
		page, err := feed.Candles(t.Context(), btc, time.Minute, from, minute(count))
		if err != nil {
			t.Fatal(err)
		}
		for _, candle := range page.Candles {
			if !candle.Time.Equal(minute(n)) || !candle.Open.Equal(money.Int(int64(100+n))) {
				t.Fatalf("candle %d is %+v", n, candle)
			}
			n++
		}
		if page.Through.Equal(from) {
			break
		}
		from = page.Through
	}
	if n != count-10 {
		t.Errorf("got %d candles, want %d", n, count-10)
	}
}

func TestLongerCandlesAreSummedOnceFinished(t *testing.T) {
	feed := feedOf(t, file(t, btc.Symbol, minutes(0, 300)...))
	feed.Now = minute(239)
	page, err := feed.Candles(t.Context(), btc, time.Hour, minute(1), minute(300))
	var got []string
	for _, c := range page.Candles {
		got = append(got, fmt.Sprint(c.Time.Format("15:04 "), c.Open, c.High, c.Low, c.Close, c.Volume))
	}
	want := []string{"01:00 160 221 159 219.5 15", "02:00 220 281 219 279.5 15"}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
	if _, err := feed.Candles(t.Context(), btc, 90*time.Second, minute(0), minute(9)); err == nil {
		t.Error("made 90 s candles out of minutes")
	}
}

func TestFilesThatDoNotFitTogetherAreRefused(t *testing.T) {
	for cause, files := range map[string][]File{
		"one interval":   {file(t, btc.Symbol, 0, 1), file(t, "ETHUSDT", 0, 5)},
		"other moments":  {file(t, btc.Symbol, 0, 5), file(t, "ETHUSDT", 1, 6)},
		"overlap":        {file(t, btc.Symbol, 0, 1, 2), file(t, btc.Symbol, 1, 2)},
		"fewer than two": {file(t, btc.Symbol, 0, 1), file(t, "ETHUSDT", 0)},
		"Check its name": {{Symbol: btc.Symbol, Path: filepath.Join(t.TempDir(), "missing.csv")}},
	} {
		_, err := Import(t.Context(), newLedger(t), files, nil)
		refusal, ok := errors.AsType[*candlefile.Error](err)
		if !ok || !strings.Contains(refusal.Reason, cause) || refusal.Path != files[len(files)-1].Path {
			t.Errorf("got %v, want %s", err, cause)
		}
	}
}

func TestLostCandlesAreNotTakenForAGap(t *testing.T) {
	feed := feedOf(t, file(t, btc.Symbol, 0, 1))
	feed.Ledger = newLedger(t)
	if _, err := feed.Candles(t.Context(), btc, time.Minute, minute(0), minute(2)); err == nil {
		t.Error("a ledger without the recording gave a page")
	}
}

func TestTheStoredFormOfABlock(t *testing.T) {
	one := candlefile.Number{Digits: 15, Exponent: -1}
	rows := []candlefile.Row{
		{Time: 1709510400, Open: one, High: one, Low: one, Close: one,
			Volume: candlefile.Number{Digits: 7, Exponent: 3}},
		{Time: 1709510460, Open: one, High: one, Low: one, Close: one, NoVolume: true},
	}
	const stored = "gLyo3gweAR4BHgEeAQ4GeB4BHgEeAR4BAQBMsmcV"

	books := newLedger(t)
	out := recorderOf(t, books)
	for _, row := range rows {
		_ = out.addCandle(t.Context(), btc.Symbol, row) // It only fails when a batch is full.
	}
	if out.closeBlock(btc.Symbol); out.batch[0].Candles != stored {
		t.Errorf("wrote %s", out.batch[0].Candles)
	}
	last := rows[1].Time
	if got, err := readBlock(t, books, stored, last); err != nil || !slices.Equal(got, rows) {
		t.Errorf("read %v, %v", got, err)
	}
	if _, err := readBlock(t, books, "h"+stored[1:], last); !errors.Is(err, errDamagedBlock) {
		t.Errorf("a changed block gave %v", err)
	}
	if _, err := readBlock(t, books, stored, last+60); !errors.Is(err, errDamagedBlock) {
		t.Errorf("a block that ends too early gave %v", err)
	}
}

func recorderOf(t *testing.T, books *ledger.Ledger) *recorder {
	t.Helper()
	id, err := books.StartRecording(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return &recorder{books: books, recording: id}
}

// readBlock stores a block as one that reaches a time, and reads its candles.
func readBlock(t *testing.T, books *ledger.Ledger, block string, through int64) (rows []candlefile.Row, err error) {
	t.Helper()
	out := recorderOf(t, books)
	out.batch = []ledger.Block{{Symbol: btc.Symbol, Through: time.Unix(through, 0), Candles: block}}
	if err := out.finish(t.Context(), btc.Symbol); err != nil {
		t.Fatal(err)
	}
	err = scanStored(t.Context(), books, out.recording, btc.Symbol, time.Unix(0, 0), func(row *candlefile.Row) bool {
		rows = append(rows, *row)
		return true
	})
	return rows, err
}
