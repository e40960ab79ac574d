package candlefile

import (
	"archive/zip"
	"compress/gzip"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"attest/internal/money"
	"attest/internal/nyse"
)

func FuzzRead(f *testing.F) {
	f.Add("time,open,high,low,close,volume\n2024-03-14T13:00:00Z,1,3,1,2,5\n2024-03-14T13:01:00Z,2,3,1,2,0\n")
	f.Add("My coin\n\nDate;Time;Close;Low;High;Open\n" +
		"15.03.2024;1:00 PM;1.234,5;1.200,0;1.300,0;1.250,0\n14.03.2024;1:00 PM;2,5;1,0;3,0;2,0\n")
	f.Add("1710421200000,1.5,2.5e0,1,2,7,0,0\n1710421260000,\"1,000.5\",\"$2,000.0\",1,2,7,0,0\n")
	f.Add("[[1710421200000,1,3,1,2,5],[1710421260000,2,3,1,2,null],[1710421260000,2,3,1,2.01,1]]")
	f.Add("<DATE>,<TIME>,<OPEN>,<HIGH>,<LOW>,<CLOSE>,<TICKVOL>,<VOL>\n" +
		"20240314,0,2,3,1,2,5,0\n20240314,100000,2,3,1,3.01,5,1.5K\n20240314,90000,2,3,1,2,5,0\n")
	f.Add("1710421200,2,3,1,2\n1710424800,2,3,1,2\n1710428500.5,2,3,1,2\n1710432100.5,2,3,1,2\n1710435600,2,3,1,2\n")
	const short = "1710421200,2,3,1,2\n1710421260,2,3,1,2\n"
	var gzipped, zipped strings.Builder
	packer, archive := gzip.NewWriter(&gzipped), zip.NewWriter(&zipped)
	member, _ := archive.Create("candles.csv")
	if _, err := io.WriteString(io.MultiWriter(packer, member), short); err != nil {
		f.Fatal(err)
	}
	_, _ = packer.Close(), archive.Close() // They write to memory.
	f.Add(gzipped.String())
	f.Add(zipped.String())
	path := filepath.Join(f.TempDir(), "candles.csv")
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		var times []int64
		summary, err := File{Path: path, Coin: "BTC"}.Read(t.Context(), func(r Row) error {
			outOfRange := r.Open.Below(r.Low) || r.Close.Below(r.Low) || r.High.Below(r.Open) || r.High.Below(r.Close)
			if r.Low.Digits <= 0 || outOfRange || r.Volume.Digits < 0 {
				t.Errorf("an impossible candle was read: %+v", r)
			}
			times = append(times, r.Time)
			return nil
		})
		if err != nil && !errors.As(err, new(*Error)) ||
			err == nil && (summary.Candles != len(times) || summary.Interval <= 0) {
			t.Fatalf("%+v, %v", summary, err)
		}
		for i := 1; err == nil && i < len(times); i++ {
			if step := seconds(times[i] - times[i-1]); step <= 0 || step%summary.Interval != 0 {
				t.Errorf("candles of %s open at %v", summary.Interval, times)
			}
		}
	})
}

func FuzzReadFunding(f *testing.F) {
	f.Add("calc_time,funding_interval_hours,last_funding_rate\n1710403200004,8,0.0001\n1710432000000,8,-2.5e-5\n")
	f.Add("My coin\n\nDate;Time;Rate (%)\n15.03.2024;1:00 PM;(0,01)\n14.03.2024;1:00 PM;0,02%\n")
	f.Add(`{"data":[{"fundingTime":"1710403200000","realizedRate":"0.0001"},{"fundingTime":1710432000000}]}`)
	f.Add("[[1710403200000,0.0001,0,0,0,0],[1710432000000,-0.0002,0,0,0,0]]")
	path := filepath.Join(f.TempDir(), "funding.csv")
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		rates, _, err := ReadFunding(t.Context(), path)
		if err != nil && !errors.As(err, new(*Error)) || err == nil && len(rates) == 0 {
			t.Fatalf("%v, %v", rates, err)
		}
		for i, rate := range rates {
			size := rate.Share.float()
			if size*size >= 1 || rate.Time%60 != 0 || i > 0 && rate.Time <= rates[i-1].Time {
				t.Errorf("impossible rates were read: %v", rates)
			}
		}
	})
}

func FuzzReadStock(f *testing.F) {
	f.Add("ticker,date,open,high,low,close,dividend,split\n" +
		"ACME,2024-03-08,4,4,4,4,0,1\nACME,2024-03-11,2,2,2,2,.5,2:1\n")
	f.Add(barsOf("2024-07-02", 2, "09:00", "09:30", "10:00", "15:30"))
	f.Add(barsOf("2024-03-08", 2, "14:30Z", "16:00Z"))
	f.Fuzz(func(t *testing.T, text string) {
		opened, summary, err := readStock(t, text)
		if err != nil {
			if !errors.As(err, new(*Error)) {
				t.Fatal(err)
			}
			return
		}
		for i, text := range opened {
			at, _ := time.Parse(time.RFC3339, text)
			if !nyse.From(at).Holds(at) || i > 0 && text <= opened[i-1] || summary.Interval <= 0 {
				t.Fatalf("candles of %s open at %v", summary.Interval, opened)
			}
		}
		for _, a := range summary.Actions {
			if a.Dividend.Digits < 0 || a.Split != (Ratio{}) && min(a.Split.New, a.Split.Old) <= 0 {
				t.Errorf("an impossible action was read: %+v", a)
			}
		}
	})
}

// A number that money can read too is the same there, and any number survives being written out.
func FuzzNumber(f *testing.F) {
	for _, seed := range []string{"1234.5", "$1,234.50", "1.2345E+03", "68.52K", "1 234,5", "0.000", "1e-40", "-1"} {
		f.Add(seed, "1234.6")
	}
	f.Fuzz(func(t *testing.T, text, other string) {
		n, err := parseVolume(text, '.')
		if err != nil {
			return
		}
		if amount, err := money.Parse(text); err == nil && !amount.Equal(n.Amount()) {
			t.Errorf("%q is %s, not %s", text, amount, n.Amount())
		}
		if again, err := parseNumber(n.Amount().String(), '.'); again != n || err != nil {
			t.Errorf("%q is %v, which is read back as %v (%v)", text, n, again, err)
		}
		if m, err := parseVolume(other, ','); err == nil && n.Below(m) != n.Amount().Below(m.Amount()) {
			t.Errorf("%s and %s compare wrongly", n.Amount(), m.Amount())
		}
	})
}

func FuzzParseTime(f *testing.F) {
	for _, seed := range []string{
		"2024-03-14T13:00:00.5+01:00", "14/03/2024 13:00", "3/14/24 1:00 PM", "14 Mar 2024", "20240314", "45292.5",
		"1710421200000", "01/02/03", "1970-01-01T00:30:00+01:00", "2199-12-31T23:30:00-01:00",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		read, err := ParseTime(text)
		if err != nil {
			return
		}
		if standard, err := time.Parse(time.RFC3339, text); err == nil && !standard.Equal(read) {
			t.Errorf("%q is %s, not %s", text, standard, read)
		}
		if again, err := ParseTime(read.Format(time.RFC3339Nano)); !again.Equal(read) || read.Unix() < 0 {
			t.Errorf("%q is %s, which is read back as %s (%v)", text, read, again, err)
		}
	})
}

func FuzzSplitRatio(f *testing.F) {
	for _, seed := range []string{"7", "7:1", "3-for-2", "1/10", "0.333", "1.0", "1.0625", "0:0", "1e-5"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		ratio, err := parseRatio(text, '.')
		if err != nil || ratio == (Ratio{}) {
			return
		}
		tooWide := ratio.New > 2*widestRatio*ratio.Old || ratio.Old > 2*widestRatio*ratio.New
		if min(ratio.New, ratio.Old) <= 0 || ratio.New == ratio.Old || tooWide {
			t.Errorf("%q is %s", text, ratio)
		}
	})
}
