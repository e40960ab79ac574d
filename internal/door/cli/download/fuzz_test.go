package download

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/money"
)

// A file is refused as it is, or is added to without losing a whole row.
func FuzzContinuedFile(f *testing.F) {
	const header = "time,open,high,low,close,volume,symbol,interval,source\n"
	const row = "2026-01-01T00:00:00Z,1,1,1,1,1,A,1m,x\n"
	for _, seed := range []string{"", header[:9], header, header + row, header + row + row[:25] + "\x00"} {
		f.Add(seed)
	}
	path := filepath.Join(f.TempDir(), "candles.csv")
	f.Fuzz(func(t *testing.T, before string) {
		candle := api.Candle{Time: time.Date(9000, time.January, 1, 0, 0, 0, 0, time.UTC)}
		after, err := changeFile(t, path, before, func() error {
			file, err := OpenFile(path)
			if err != nil {
				return err
			}
			label := Label{"A", "1m", "x"}
			if !file.Last.IsZero() {
				label, candle.NoVolume = file.Label, file.noVolume
			}
			sheet := &Sheet{ofStock: strings.Contains(strings.SplitN(before, "\n", 2)[0], "split_ratio")}
			return errors.Join(file.Append(sheet, []api.Candle{candle}, label), file.Close())
		})
		if err != nil {
			return
		}
		if whole := before[:strings.LastIndexByte(before, '\n')+1]; !strings.HasPrefix(after, whole) {
			t.Errorf("%q became %q", before, after)
		}
	})
}

// A file of funding is refused as it is, or keeps every rate that it had.
func FuzzFundingFile(f *testing.F) {
	f.Add("time,rate\n2026-01-01T00:00:00Z,0.0001\n2026-01-01T08:00:00Z,-2e-5\n")
	f.Add("time,rate\n2026-01-01T00:00:00.5Z,0.0001\n")
	f.Add("time,rate\n0000-01-01T00:00:00+01:00,0.0001\n")
	path := filepath.Join(f.TempDir(), "funding.csv")
	added := account.FundingRate{Time: time.Date(2026, time.January, 1, 16, 0, 0, 0, time.UTC), Rate: money.New(1, -4)}
	f.Fuzz(func(t *testing.T, before string) {
		var had []account.FundingRate
		_, err := changeFile(t, path, before, func() error {
			file, err := OpenFundingFile(path)
			if err != nil {
				return err
			}
			had = file.rates
			return file.save([]account.FundingRate{added}, true)
		})
		if err != nil {
			return
		}
		file, err := OpenFundingFile(path)
		if err != nil {
			t.Fatalf("what it wrote for %q is refused: %v", before, err)
		}
		kept := map[string]bool{}
		name := func(r account.FundingRate) string { return r.Time.UTC().String() + r.Rate.String() }
		for _, rate := range file.rates {
			kept[name(rate)] = true
		}
		for _, rate := range append(had, added) {
			if !kept[name(rate)] {
				t.Errorf("%q has lost %v", before, rate)
			}
		}
	})
}

// changeFile runs a change on a file with some text. One that fails must be an Unfit, and leave the text alone.
func changeFile(t *testing.T, path, before string, change func() error) (after string, err error) {
	t.Helper()
	if err := os.WriteFile(path, []byte(before), 0o600); err != nil {
		t.Fatal(err)
	}
	err = change()
	text, _ := os.ReadFile(path)
	if err != nil && (!errors.As(err, new(Unfit)) || string(text) != before) {
		t.Errorf("%q became %q, with the error %v", before, text, err)
	}
	return string(text), err
}
