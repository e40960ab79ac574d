package candlefile

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func FuzzRead(f *testing.F) {
	f.Add("time,open,high,low,close,volume\n2024-03-14T13:00:00Z,1,3,1,2,5\n2024-03-14T13:01:00Z,2,3,1,2,0\n")
	f.Add("My coin\n\nDate;Time;Close;Low;High;Open\n" +
		"15.03.2024;1:00 PM;1.234,5;1.200,0;1.300,0;1.250,0\n14.03.2024;1:00 PM;2,5;1,0;3,0;2,0\n")
	f.Add("1710421200000,1.5,2.5e0,1,2,7,0,0\n1710421260000,\"1,000.5\",\"$2,000.0\",1,2,7,0,0\n")
	path := filepath.Join(f.TempDir(), "candles.csv")
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		seen := map[int64]bool{}
		summary, err := File{Path: path, Coin: "BTC"}.Read(func(r Row) error {
			outOfRange := r.Open.Below(r.Low) || r.Close.Below(r.Low) || r.High.Below(r.Open) || r.High.Below(r.Close)
			if seen[r.Time] || r.Low.Digits <= 0 || outOfRange || r.Volume.Digits < 0 {
				t.Errorf("an impossible candle was read: %+v", r)
			}
			seen[r.Time] = true
			return nil
		})
		if err != nil && !errors.As(err, new(*Error)) ||
			err == nil && (summary.Candles != len(seen) || summary.Interval <= 0) {
			t.Errorf("%+v, %v", summary, err)
		}
	})
}
