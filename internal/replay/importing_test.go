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

// days has a candle for each opening time, and the price of each is its position from the first price on.
func days(t *testing.T, firstPrice int, openings ...string) File {
	t.Helper()
	var text strings.Builder
	for i, opened := range openings {
		fmt.Fprintf(&text, "%s,%[2]d,%[2]d,%[2]d,%[2]d,1\n", opened, firstPrice+i)
	}
	path := filepath.Join(t.TempDir(), "days.csv")
	if err := os.WriteFile(path, []byte(text.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	return File{Symbol: btc.Symbol, Path: path}
}

func TestDaysAcrossDaylightSavingAreQuotedOnceClosedAndWithoutAGap(t *testing.T) {
	summer := days(t, 1, "2024-11-01 00:00-04:00", "2024-11-02 00:00-04:00")
	autumn := days(t, 3, "2024-11-03 00:00-04:00", "2024-11-04 00:00-05:00", "2024-11-05 00:00-05:00")
	firstClose := time.Date(2024, 11, 2, 5, 0, 0, 0, time.UTC)
	for _, files := range [][]File{{summer, autumn}, {autumn, summer}} {
		feed := feedOf(t, files...)
		for hours := range 5 * 24 {
			feed.Now = firstClose.Add(time.Duration(hours) * time.Hour)
			got := feed.Quotes(t.Context(), []market.Pair{btc}).Quotes[btc.Symbol].Bid
			if want := fmt.Sprint(1 + hours/24); got.String() != want {
				t.Fatalf("at %s: got %s, want %s", feed.Now, got, want)
			}
		}
	}
}

func TestTheSameCandlesInAnyOrderGiveTheSameBlocks(t *testing.T) {
	books := newLedger(t)
	ordered := minutes(0, blockCandles+10)
	reversed := slices.Clone(ordered)
	slices.Reverse(reversed)
	var firstBlocks, warnings []string
	for _, list := range [][]int{ordered, reversed, slices.Concat(ordered[500:], ordered[:502])} {
		imported, err := Import(t.Context(), books, []File{file(t, btc.Symbol, list...)}, nil)
		if err != nil {
			t.Fatal(err)
		}
		block, err := books.BlockFrom(t.Context(), imported.Recording, btc.Symbol, minute(0))
		if err != nil {
			t.Fatal(err)
		}
		firstBlocks, warnings = append(firstBlocks, block), append(warnings, imported.Warnings...)
	}
	if len(slices.Compact(firstBlocks)) != 1 {
		t.Error("the blocks differ")
	}
	if len(warnings) != 2 || !strings.Contains(warnings[0], "sorted 1 row") ||
		!strings.Contains(warnings[1], "2 rows") {
		t.Errorf("got the warnings %q", warnings)
	}
}
