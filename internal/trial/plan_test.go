package trial

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/replay"
	"attest/internal/service"
)

var epoch = time.Date(2024, time.January, 1, 0, 0, 0, 0, time.UTC)

func hour(n int) time.Time { return epoch.Add(time.Duration(n) * time.Hour) }

// hourly describes a recording with a coin for each span of hours.
func hourly(spans ...[2]int) (r service.Recording) {
	r.IntervalSeconds, r.First, r.Periods = 3600, epoch, map[account.Symbol]replay.Period{}
	for i, span := range spans {
		r.Periods[account.SpotSymbol(string(rune('A'+i)))] = replay.Period{From: hour(span[0] + 1), To: hour(span[1])}
		r.End = hour(max(span[1], int(r.End.Sub(epoch).Hours())))
	}
	return r
}

func TestPeriodsAreSpreadEvenlyWhereEveryCoinHasPrices(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 2000 {
		count, length := 1+random.IntN(12), 4+random.IntN(300)
		first, spare := random.IntN(50), random.IntN(3000)
		last := first + 1 + count*length + spare
		choices := Choices{Periods: count, Length: time.Duration(length) * time.Hour}
		p, err := newPlan(choices, hourly([2]int{first, last + 7}, [2]int{0, last}), nil)
		if err != nil {
			t.Fatal(err)
		}
		periods := p.periods("t")
		history := int(periods[0].from.Sub(hour(first + 1)).Hours())
		if len(periods) != count || !periods[count-1].to.Equal(hour(last)) || history < min(spare, max(length, 100)) {
			t.Fatalf("%d of %dh in %d to %d: %v", count, length, first, last, periods)
		}
		for i := 1; i < count; i++ {
			gap, firstGap := periods[i].from.Sub(periods[i-1].to), periods[1].from.Sub(periods[0].to)
			if gap < 0 || (gap-firstGap).Abs() > time.Hour || gap%time.Hour != 0 {
				t.Fatalf("%d of %dh in %d to %d: %v", count, length, first, last, periods)
			}
		}
	}
}

func TestPeriodsKeepOutOfLongGaps(t *testing.T) {
	gaps := []replay.Period{{From: hour(301), To: hour(3000)}, {From: hour(400), To: hour(500)}}
	choices := Choices{Periods: 4, Length: 168 * time.Hour}
	p, err := newPlan(choices, hourly([2]int{0, 4000}), gaps)
	want := []time.Time{hour(133), hour(3168), hour(3500), hour(3832)}
	if err != nil || !slices.Equal(p.Starts, want) {
		t.Errorf("the starts are %v (%v)", p.Starts, err)
	}
	choices.Periods = 7
	_, err = newPlan(choices, hourly([2]int{0, 4000}), gaps)
	if err == nil || !strings.Contains(err.Error(), "holds 6") {
		t.Errorf("seven periods: %v", err)
	}
}

func TestAPlanThatCannotWorkIsRefused(t *testing.T) {
	for want, c := range map[string]Choices{
		"holds 4 of them": {Periods: 5, Length: 24 * time.Hour},
		"holds 0 of them": {Periods: MaxPeriods, Length: 36_500 * 24 * time.Hour},
		"multiples":       {Periods: 1, Length: 24 * time.Hour, Step: 90 * time.Minute},
		"longer than":     {Periods: 1, Length: time.Hour, Step: 2 * time.Hour},
	} {
		if _, err := newPlan(c, hourly([2]int{0, 100}), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: %v", c, err)
		}
	}
}
