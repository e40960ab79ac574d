package download_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"attest/internal/door/cli/download"
)

const header = "time,open,high,low,close,volume,symbol,interval,source\n"

// rows is a file's text for the minutes in [from, to).
func rows(from, to, price int, source string) string {
	var text strings.Builder
	for n := from; n < to; n++ {
		fmt.Fprintf(&text, "%s,%d,%[2]d,%[2]d,%[2]d,1,ETHUSDT,1m,%s\n", minute(n).Format(time.RFC3339), price, source)
	}
	return text.String()
}

// save runs a download into a file with some text, and returns its text afterwards.
func (w *world) save(d *download.Download, before string) (after string, err error) {
	w.Helper()
	path := filepath.Join(w.TempDir(), "eth.csv")
	must(w.T, os.WriteFile(path, []byte(before), 0o600))
	must(w.T, d.Open(w.Context()))
	file, err := download.OpenFile(path)
	if err == nil {
		err = errors.Join(d.RunInto(w.Context(), file), file.Close())
	}
	text, readErr := os.ReadFile(path)
	must(w.T, readErr)
	left, _ := os.ReadDir(filepath.Dir(path))
	equal(w.T, len(left), 1)
	return string(text), err
}

func TestAFileCutOffAnywhereIsCompleted(t *testing.T) {
	inWorld(t, func(w *world) {
		w.okx.list(0, 100)
		whole := header + rows(0, 100, okxPrice, "okx")
		cuts := []string{whole, whole[:len(whole)-1], whole[:5000], whole[:5000] + "\x00\x00"}
		for n := range len(header + rows(0, 2, okxPrice, "okx")) {
			cuts = append(cuts, whole[:n])
		}
		for _, before := range cuts {
			after, err := w.save(w.download(0, 100), before)
			if err != nil || after != whole {
				w.Fatalf("%q became %.300q: %v", before, after, err)
			}
		}
	})
}

func TestAFileGoesOnAtItsOwnSourceUnlessTold(t *testing.T) {
	inWorld(t, func(w *world) {
		w.okx.list(0, present)
		w.binance.list(0, present)
		before := header + rows(0, 50, binancePrice, "binance")
		d := w.download(0, 0)
		d.From, d.To = time.Time{}, time.Time{}
		after, err := w.save(d, before)
		must(w.T, err)
		equal(w.T, after == header+rows(0, present, binancePrice, "binance"), true)
		equal(w.T, len(d.Result.Warnings), 0)

		d = w.download(-10, 60)
		d.Source = "okx"
		after, err = w.save(d, before)
		must(w.T, err)
		equal(w.T, after, before+rows(50, 60, okxPrice, "okx"))
		contains(w.T, d.Result.Warnings, "The source changes from binance to okx at 1999-12-29T00:50:00Z.")
		contains(w.T, d.Result.Warnings, "rows are only added at its end")
	})
}

func TestAFileThatCannotGoOnIsLeftAsItWas(t *testing.T) {
	ours := header + rows(0, 3, okxPrice, "okx")
	for _, c := range []struct {
		from           int
		before, reason string
	}{
		{0, strings.ReplaceAll(ours, "ETH", "BTC") + "1999-12", "holds 1m candles of BTCUSDT"},
		{0, strings.ReplaceAll(ours, ",1m,", ",1h,"), "holds 1h candles of ETHUSDT"},
		{0, "time,open,high,low,close,volume\n1999-12-29T00:00:00Z,1,1,1,1,1\n", "not written by --out"},
		{0, "a shopping list", "not written by --out"},
		{0, ours + "a note", "mend it"},
		{0, ours + "a note\n", "mend it"},
		{0, ours + strings.Repeat("9", 5000), "mend it"},
		{0, header + rows(2, 3, okxPrice, "okx") + rows(1, 2, okxPrice, "okx"), "mend it"},
		{4, ours, "would leave a hole"},
		{0, header + rows(0, 3, krakenPrice, "kraken") + "1999", "so some would be missing"},
		{0, header + rows(0, 3, binancePrice, "binance") + "1999", "binance: no such pair"},
		{0, header + rows(0, 3, 1, "replay"), "not a source of this account"},
	} {
		inWorld(t, func(w *world) {
			w.okx.list(0, 10)
			w.kraken.list(present-10, present)
			after, err := w.save(w.download(c.from, present), c.before)
			contains(w.T, err, c.reason)
			equal(w.T, after, c.before)
		})
	}
}

func TestOneDownloadAtATime(t *testing.T) {
	inWorld(t, func(w *world) {
		w.okx.list(0, 10)
		path := filepath.Join(w.TempDir(), "eth.csv")
		file, err := download.OpenFile(path)
		must(w.T, err)
		defer file.Close()
		_, err = download.OpenFile(path)
		contains(w.T, err, "another download is writing")
		_, err = download.OpenFile(filepath.Dir(path))
		contains(w.T, err, "is not a file")

		must(w.T, os.WriteFile(path, []byte("another program's"), 0o600))
		d := w.download(0, 10)
		must(w.T, d.Open(w.Context()))
		contains(w.T, d.RunInto(w.Context(), file), "something else has changed")
	})
}
