package report

import (
	"fmt"
	"testing"
)

func TestFoldsKeepTheLatestWithinTheirBudget(t *testing.T) {
	var folds Folds
	key := func(n int) foldKey { return foldKey{account: fmt.Sprint(n)} }
	large := &progress{sampler: sampler{slotting: slotting{slots: mostSlots}, tracks: make([]*track, 4)}}
	for n := range 1000 {
		folds.put(fold{foldKey: key(0), final: large})
		folds.put(fold{foldKey: key(n), final: large})
	}
	if size := len(folds.kept) * folds.kept[0].size(); size != folds.size || size > foldsBudget {
		t.Errorf("they take %d bytes, counted as %d", size, folds.size)
	}
	for n, want := range map[int]bool{0: true, 1: false, 999: true} {
		if found, _ := folds.get(key(n)); (found.final != nil) != want {
			t.Errorf("fold %d is kept: %t", n, !want)
		}
	}
}
