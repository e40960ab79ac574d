package trial

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/nyse"
	"attest/internal/replay"
	"attest/internal/service"
)

// stockSessions describes a recording of one stock, for some sessions from a time on.
func stockSessions(from time.Time, count int, interval time.Duration) (r service.Recording) {
	first := nyse.From(from)
	r.Symbols, r.IntervalSeconds, r.First = []account.Symbol{"ACME"}, int64(interval/time.Second), first.Opens
	for r.End = first.Opens; count > 0; count-- {
		r.End = nyse.From(r.End).Closes
	}
	firstClose := market.Earliest(first.Opens.Add(interval), first.Closes)
	r.Periods = map[account.Symbol]replay.Period{"ACME": {From: firstClose, To: r.End}}
	return r
}

// July 3, 2024 was a half day before a holiday, and July 5 a Friday.
func TestStepsPassOverNightsWeekendsAndHolidays(t *testing.T) {
	for step, want := range map[time.Duration]string{
		3 * time.Hour: "[3 16:30 3 17:00 5 16:30 5 19:30 5 20:00 8 16:30]",
		day:           "[3 17:00 5 20:00 8 20:00 9 20:00 10 20:00 11 20:00]",
		7 * day:       "[10 20:00 17 20:00 24 20:00 31 20:00 7 20:00 14 20:00]",
	} {
		var got []string
		for at := time.Date(2024, time.July, 2, 20, 0, 0, 0, time.UTC); len(got) < 6; {
			at = stepAfter(account.Calendar{}, at, step)
			got = append(got, at.Format("2 15:04"))
		}
		if fmt.Sprint(got) != want {
			t.Errorf("steps of %s: %v", step, got)
		}
	}
}

func TestAStocksPeriodsHaveTheSameNumberOfSessions(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 100 {
		count, weeks, spare := 1+random.IntN(6), 1+random.IntN(4), random.IntN(150)
		r := stockSessions(epoch.AddDate(0, 0, random.IntN(365)), 1+count*weeks*5+spare, day)
		p, err := newPlan(Choices{Periods: count, Length: time.Duration(weeks) * 7 * day}, r, nil)
		if err != nil || p.Calls != count*weeks*5 || !p.Ends[count-1].Equal(r.End) && spare > 100 {
			t.Fatalf("%d of %d weeks with %d to spare: %+v, %v", count, weeks, spare, p, err)
		}
		free := r.FirstClose()
		for _, period := range p.periods("t") {
			isAtBell := nyse.Latest(period.from).Closes.Equal(period.from)
			if period.from.Before(free) || !isAtBell || period.to.After(r.End) {
				t.Fatalf("%d of %d weeks with %d to spare: %v", count, weeks, spare, p.periods("t"))
			}
			free = period.to
		}
		if isShort := p.shortHistory(r) != ""; isShort != (spare < 99) {
			t.Fatalf("with %d sessions to spare, the history is %q", spare, p.shortHistory(r))
		}
	}
}

func TestAPlanForStocksThatCannotWorkIsRefused(t *testing.T) {
	for want, c := range map[string]Choices{
		"10 trading days do not fit": {Periods: 2, Length: 14 * day},
		"must be whole days":         {Periods: 1, Length: 36 * time.Hour},
		"multiples of a candle":      {Periods: 1, Length: day, Step: 90 * time.Minute},
		"longer than":                {Periods: 1, Length: day, Step: 2 * day},
	} {
		_, err := newPlan(c, stockSessions(epoch, 19, time.Hour), nil)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: %v", c, err)
		}
	}
}
