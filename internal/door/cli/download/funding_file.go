package download

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/money"
)

const (
	fundingHeader = "time,rate"
	// maxFundingBytes is decades of hourly rates.
	maxFundingBytes = 16 << 20
)

// A FundingFile is a CSV of one perpetual's rates. It is replaced whole, and keeps the
// rates that it had, since a venue forgets old ones.
type FundingFile struct {
	path  string
	rates []account.FundingRate // oldest first
}

// OpenFundingFile reads the rates that a file has, if it is there.
func OpenFundingFile(path string) (*FundingFile, error) {
	f := &FundingFile{path: path}
	foreign := unfit("%s was not written by --funding, so it may hold other rates; choose a new file", path)
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		if _, err := os.Stat(filepath.Dir(path)); err != nil {
			return nil, unfit("cannot write %s: %w", path, err)
		}
		return f, nil
	case err != nil:
		return nil, Unfit{err}
	case !info.Mode().IsRegular():
		return nil, unfit("%s is not a file", path)
	case info.Size() > maxFundingBytes:
		return nil, foreign
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, Unfit{err}
	}
	for i, line := range strings.Fields(string(text)) {
		if i == 0 && line == fundingHeader {
			continue
		}
		rate, isRate := parseRate(line)
		if i == 0 || !isRate {
			return nil, foreign
		}
		f.rates = append(f.rates, rate)
	}
	return f, nil
}

// parseRate takes a time only as write spells it, since any other might not be written back the same.
func parseRate(line string) (rate account.FundingRate, isRate bool) {
	stamp, number, _ := strings.Cut(line, ",")
	at, timeErr := time.Parse(time.RFC3339, stamp)
	amount, rateErr := money.Parse(number)
	return account.FundingRate{Time: at, Rate: amount}, timeErr == nil && rateErr == nil && market.Stamp(at) == stamp
}

// save adds rates to the file's. No row names its contract, so the two must agree where they
// overlap, and must overlap unless they go with candles that are being continued.
func (f *FundingFile) save(rates []account.FundingRate, continues bool) error {
	byTime := func(a, b account.FundingRate) int { return a.Time.Compare(b.Time) }
	others := unfit("%s holds the rates of another contract, venue or period; choose a new file", f.path)
	agrees := continues || len(f.rates) == 0
	all := slices.Clone(rates)
	for _, old := range f.rates {
		i, found := slices.BinarySearchFunc(rates, old, byTime)
		switch {
		case found && rates[i].Rate.Equal(old.Rate):
			agrees = true
		case found || 0 < i && i < len(rates):
			return others
		default:
			all = append(all, old)
		}
	}
	if !agrees {
		return others
	}
	slices.SortFunc(all, byTime)
	f.rates = all
	return f.write()
}

// write replaces the file in one step, so that it is never left with some of its rates.
func (f *FundingFile) write() error {
	rows := [][]string{strings.Split(fundingHeader, ",")}
	for _, rate := range f.rates {
		rows = append(rows, []string{market.Stamp(rate.Time), rate.Rate.String()})
	}
	out, err := os.OpenFile(f.path+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666) //nolint:gosec // As with >.
	if err != nil {
		return unfit("cannot write %s: %w", f.path, err)
	}
	_, err = out.Write(encode(rows))
	if err = errors.Join(err, out.Sync(), out.Close()); err == nil {
		err = os.Rename(out.Name(), f.path)
	}
	if err != nil {
		_ = os.Remove(out.Name()) // The first fault is the one to report.
	}
	return err
}
