package replay

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"attest/internal/market"
)

var perpetual = market.Pair{Symbol: "BTC-PERP", ToSettle: true, WithForecast: true}

// rates has a funding at each minute n, of n millionths.
func rates(t *testing.T, list ...int) File {
	t.Helper()
	var text strings.Builder
	for _, n := range list {
		fmt.Fprintf(&text, "%d,%de-6\n", minute(n).Unix(), n)
	}
	path := filepath.Join(t.TempDir(), "rates.csv")
	if err := os.WriteFile(path, []byte(text.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	return File{Symbol: perpetual.Symbol, Path: path, IsFunding: true}
}

func fundingOf(t *testing.T, feed Feed, from, to int) (list []string) {
	t.Helper()
	page, err := feed.Candles(t.Context(), perpetual, time.Minute, minute(from), minute(to))
	if err != nil {
		t.Fatal(err)
	}
	for _, rate := range page.Funding {
		list = append(list, fmt.Sprint(rate.Time.Sub(minute(0)).Minutes(), rate.Rate, rate.Mark))
	}
	return list
}

func TestAPageHasTheFundingUpToTheClockAtTheLastClose(t *testing.T) {
	feed := feedOf(t, rates(t, 7, 9), file(t, perpetual.Symbol, 1, 2, 3, 8, 9), rates(t, 1, 3, 7))
	all := []string{"1 0.000001 0", "3 0.000003 102.5", "7 0.000007 103.5", "9 0.000009 108.5"}
	for _, c := range []struct {
		now      time.Time
		from, to int
		want     []string
	}{
		{minute(10), 0, 99, all},
		{minute(9), 0, 99, all},
		{minute(9).Add(-time.Second), 0, 99, all[:3]},
		{minute(10), 2, 6, all[1:2]},
		{minute(10), 6, 7, all[2:3]},
	} {
		if feed.Now = c.now; !slices.Equal(fundingOf(t, feed, c.from, c.to), c.want) {
			t.Errorf("%+v: got %q", c, fundingOf(t, feed, c.from, c.to))
		}
	}
}

func TestFundingIsReadAcrossBlocks(t *testing.T) {
	const count = 2*blockCandles + 5
	feed := feedOf(t, file(t, perpetual.Symbol, minutes(0, count)...), rates(t, minutes(1, count+1)...))
	got := fundingOf(t, feed, 0, count)
	if len(got) != count || got[blockCandles] != "1025 0.001025 1124.5" {
		t.Errorf("got %d rates", len(got))
	}
}

func TestTheForecastIsTheLastSettledRate(t *testing.T) {
	feed := feedOf(t, file(t, perpetual.Symbol, minutes(0, 9)...), rates(t, 2, 4, 8))
	for now, want := range map[int]string{1: "", 2: "00:04 0.000002", 3: "00:04 0.000002", 4: "00:08 0.000004", 8: ""} {
		feed.Now = minute(now)
		got := ""
		if next := feed.Quotes(t.Context(), []market.Pair{perpetual}).Quotes[perpetual.Symbol].Funding; next != nil {
			got = next.Time.Format("15:04 ") + next.Rate.String()
		}
		if got != want {
			t.Errorf("at minute %d: got %q, want %q", now, got, want)
		}
	}
}

func TestGapsInFundingAreToldFromAChangeOfInterval(t *testing.T) {
	for want, hours := range map[string][]int{
		"":          {0, 8, 12, 16, 17, 18, 19, 20, 24, 32, 40},
		"8-24 ":     {0, 8, 24, 32, 40, 48},
		"3-5 7-48 ": {1, 2, 3, 5, 6, 7},
		"0-36 ":     {36, 40, 44},
		"0-48 ":     {100, 108},
	} {
		for i := range hours {
			hours[i] *= 60
		}
		feed := feedOf(t, file(t, perpetual.Symbol, 0, 1), rates(t, hours...))
		gaps, err := feed.FundingGaps(t.Context(), perpetual.Symbol, Period{minute(0), minute(48 * 60)})
		got := ""
		for _, gap := range gaps {
			got += fmt.Sprintf("%v-%v ", gap.From.Sub(minute(0)).Hours(), gap.To.Sub(minute(0)).Hours())
		}
		if err != nil || got != want {
			t.Errorf("got %q and %v, want %q", got, err, want)
		}
	}
}

func TestFundingFilesThatDisagreeAreRefused(t *testing.T) {
	other := rates(t)
	if err := os.WriteFile(other.Path, fmt.Appendf(nil, "%d,0.5%%\n", minute(1).Unix()), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := Import(t.Context(), newLedger(t), []File{file(t, perpetual.Symbol, 0, 1), rates(t, 1), other}, nil)
	if err == nil || !strings.Contains(err.Error(), "is not that of another funding file") {
		t.Errorf("got %v", err)
	}
}
