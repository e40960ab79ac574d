package replay

import (
	"errors"
	"slices"
	"testing"
	"time"

	"attest/internal/market"
	"attest/internal/nyse"
	"attest/internal/replay/candlefile"
)

// Any bytes under a right checksum are read whole or refused, and what is read survives being stored again.
// With one more byte changed, they are refused.
func FuzzBlock(f *testing.F) {
	var seed blockWriter
	seed.add(60, candlefile.Number{Digits: 1005, Exponent: -1})
	seed.add(120, candlefile.Number{Digits: unknownDigits})
	f.Add(seed.data, uint16(3))
	rewrite := func(block string) (string, error) {
		var w blockWriter
		var n candlefile.Number
		r := openBlock(block)
		for r.next(&n) {
			w.add(r.time, n)
		}
		return w.seal(), r.err
	}
	f.Fuzz(func(t *testing.T, data []byte, place uint16) {
		block := (&blockWriter{data: slices.Clone(data)}).seal()
		once, err := rewrite(block)
		if err != nil {
			return
		}
		if twice, err := rewrite(once); err != nil || twice != once {
			t.Errorf("%s is read back as %s (%v)", once, twice, err)
		}
		damaged := []byte(block)
		damaged[int(place)%len(data)] ^= 1
		if _, err := rewrite(string(damaged)); !errors.Is(err, errDamagedBlock) {
			t.Errorf("%s passes for %s", damaged, block)
		}
	})
}

// A stock's file that is imported gives all its candles back, with splits and dividends that the books can take.
func FuzzImportStock(f *testing.F) {
	f.Add(tradingDays(",dividend,split", "70,0,1", "11,0.5,7", "", "90,0,0.1"))
	f.Add(tradingDays(",Dividends,Stock Splits,Adj Close", "10,0,0,9", "11,0.5,7,10"))
	f.Add("time,open,high,low,close,split\n2024-07-01T19:00Z,4,4,4,4,\n2024-07-01T19:30Z,4,4,4,4,\n" +
		"2024-07-02T13:30Z,2,2,2,2,2\n")
	books := newLedger(f)
	f.Fuzz(func(t *testing.T, text string) {
		im, err := Import(t.Context(), books, []File{stockFile(t, acme.Symbol, text)}, nil)
		if errors.As(err, new(*candlefile.Error)) {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = books.DropUnclaimed(t.Context(), im.Recording) }()
		feed, from := Feed{books, im.Replay, im.End}, im.First.Add(-time.Second)
		page, err := feed.Candles(t.Context(), acme, im.Interval(), from, im.End)
		if err != nil || len(page.Candles) != min(im.Candles, pageCandles) {
			t.Errorf("of %d candles, %d came back (%v)", im.Candles, len(page.Candles), err)
		}
		for _, a := range page.Actions {
			isNothing := !a.Dividend.IsPositive() && !a.Split.New.Mul(a.Split.Old).IsPositive()
			if isNothing || !a.Time.After(from) || !nyse.From(a.Time).Opens.Equal(a.Time) {
				t.Errorf("the action %+v came back", a)
			}
			from = a.Time
		}
		if prices := feed.Quotes(t.Context(), []market.Pair{acme}); !prices.Quotes[acme.Symbol].Bid.IsPositive() {
			t.Errorf("at the end it has no price: %v", prices.Missing)
		}
	})
}
