package synthetic

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestRequestsOverALimitAreRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		source := New("strict", time.Now)
		source.SetHabits(Habits{
			Limit: 10, Window: time.Minute, OwnLimits: map[Endpoint]int{Marks: 2},
			Weigh: func(_ Endpoint, rows int) int { return 1 + rows },
		})
		for i, request := range []struct {
			after    time.Duration
			endpoint Endpoint
			rows     int
			refused  int
		}{
			{0, Candles, 8, 0}, {0, Marks, 1, 0}, {0, Tickers, 0, 0},
			{0, Marks, 0, 1},
			{time.Minute - time.Millisecond, Book, 0, 2},
			{time.Millisecond, Candles, 8, 2}, // The refused request still counts.
			{0, Tickers, 0, 3},
		} {
			time.Sleep(request.after)
			before := source.Refused()
			_, err := source.receive(t.Context(), request.endpoint, request.rows)
			if source.Refused() != request.refused || (err != nil) != (request.refused > before) {
				t.Errorf("after request %d, %d were refused, and it got %v", i, source.Refused(), err)
			}
		}
	})
}
