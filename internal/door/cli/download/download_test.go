package download_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"attest/internal/api"
	"attest/internal/market"
)

const forever = math.MaxInt

func rateLimited(retryAfter time.Duration) error {
	return &market.Failure{Kind: market.RateLimited, Reason: "HTTP 429", RetryAfter: retryAfter}
}

func badGateway() error { return &market.Failure{Reason: "HTTP 502"} }

func blocked() error { return &market.Failure{Reason: "HTTP 451", Lasting: true} }

func TestSlowRepliesAndTimeoutsKeepTheSource(t *testing.T) {
	for _, interval := range []string{"1m", "3m"} {
		inWorld(t, func(w *world) {
			w.okx.list(0, 1200)
			w.binance.list(0, 1200)
			w.okx.fault = func(ctx context.Context, n int) error {
				select {
				case <-ctx.Done():
				case <-time.After(map[int]time.Duration{1: 8 * time.Second, 3: time.Hour}[n]):
				}
				return ctx.Err()
			}
			d := w.download(0, 1200)
			d.Interval = interval
			w.expect(d, "0-1200@100")
			equal(w.T, fmt.Sprint(w.said), "[okx: no answer within 10s. Waiting 1s before retry 1 of 6.]")
			equal(w.T, w.okx.requests, 5)
			equal(w.T, w.kraken.requests+w.binance.requests, 0)
		})
	}
}

func TestRetryAfterIsWaitedOut(t *testing.T) {
	inWorld(t, func(w *world) {
		w.okx.list(0, 900)
		var asked []time.Time
		w.okx.fault = func(_ context.Context, n int) error {
			asked = append(asked, time.Now())
			return map[int]error{2: rateLimited(90 * time.Second)}[n]
		}
		w.expect(w.download(0, 900), "0-900@100")
		equal(w.T, asked[2].Sub(asked[1]), 90*time.Second)
		contains(w.T, w.said, "Waiting 1m30s")
	})
}

func TestEachPageHasItsOwnRetries(t *testing.T) {
	inWorld(t, func(w *world) {
		w.okx.list(0, 3000)
		w.okx.fault = func(_ context.Context, n int) error { return map[int]error{0: badGateway()}[n%2] }
		w.expect(w.download(0, 3000), "0-3000@100")
		equal(w.T, len(w.said), 9)
	})
}

func TestAFinalFailureNamesItsCause(t *testing.T) {
	for _, c := range []struct {
		failure  error
		requests int
		outcome  string
	}{
		{rateLimited(0), 8, "HTTP 429, even after 6 retries"},
		{badGateway(), 8, "HTTP 502, even after 6 retries"},
		{blocked(), 2, "HTTP 451"},
		{rateLimited(time.Hour), 2,
			"HTTP 429, and asks for no request for 1h0m0s; a download waits at most 5 minutes for a page"},
	} {
		inWorld(t, func(w *world) {
			w.okx.list(0, 900)
			w.binance.list(0, 900)
			w.okx.fail(2, forever, c.failure)
			w.expectStop(w.download(0, 900), "0-300@100",
				"The download stopped before the candle of 1999-12-29T05:00:00Z (okx: "+c.outcome+").")
			equal(w.T, w.okx.requests, c.requests)
		})
	}
}

func TestAServerThatDropsOutIsAskedAgain(t *testing.T) {
	inWorld(t, func(w *world) {
		w.okx.list(0, 900)
		d, calls := w.download(0, 900), 0
		ask := d.Ask
		d.Ask = func(ctx context.Context, args api.Args) (*api.Candles, *api.Rejection, error) {
			if calls++; calls == 3 {
				return nil, nil, errors.New("the server cannot be reached")
			}
			return ask(ctx, args)
		}
		w.expect(d, "0-900@100")
		contains(w.T, w.said, "the server cannot be reached. Waiting 1s")
	})
}

func TestTheFirstSourceIsLeftOnlyIfItStaysOut(t *testing.T) {
	for _, c := range []struct {
		failures int
		failure  error
		want     string
		warnings []string
	}{
		{2, badGateway(), "0-900@100", nil},
		{forever, badGateway(), "0-900@300", []string{"okx was passed over: HTTP 502."}},
		{1, blocked(), "0-900@300", []string{"okx was passed over: HTTP 451."}},
	} {
		inWorld(t, func(w *world) {
			w.okx.list(0, 900)
			w.binance.list(0, 900)
			w.okx.fail(1, c.failures, c.failure)
			w.expect(w.download(0, 900), c.want, c.warnings...)
		})
	}
}

func TestAnOutageDoesNotShortenTheHistory(t *testing.T) {
	for failures, want := range map[int]string{5: "0-4320@100", forever: ""} {
		inWorld(t, func(w *world) {
			w.okx.list(0, present)
			w.kraken.list(0, present)
			w.okx.fail(1, failures, rateLimited(0))
			got, err := w.run(w.download(0, present))
			if equal(w.T, got, want); want == "" {
				contains(w.T, err, "(okx: HTTP 429, even after 6 retries). Run the same command again later, "+
					"or add --source kraken.")
			}
		})
	}
}

func TestTheEarliestHistoryWins(t *testing.T) {
	const year = 365 * 24 * 60
	const late = "The candles begin at 1999-12-29T01:40:00Z. No earlier ones were found."
	for _, c := range []struct {
		from, okxStart int
		want           string
		warnings       []string
	}{
		{100, 2000, "100-4320@300", nil},
		{100, 101, "100-4320@300", nil},
		{-3 * year, 2000, "100-4320@300", []string{late}},
		{-3 * year, 100, "100-4320@100", []string{late}},
	} {
		inWorld(t, func(w *world) {
			w.okx.list(c.okxStart, present)
			w.kraken.list(0, present)
			w.binance.list(100, present)
			w.expect(w.download(c.from, present), c.want, c.warnings...)
			equal(w.T, w.kraken.requests, 1)
			// Three empty years are 5,256 of OKX's pages of minutes.
			equal(w.T, w.okx.requests < 50, true)
		})
	}
}

func TestKrakenAloneGivesWhatItKeeps(t *testing.T) {
	inWorld(t, func(w *world) {
		w.kraken.list(0, present)
		w.expect(w.download(0, present), "3620-4320@200",
			"The candles begin at 1999-12-31T12:20:00Z. No earlier ones were found.")
		equal(w.T, w.kraken.requests, 2)
	})
}

func TestNoCandlesAtAll(t *testing.T) {
	inWorld(t, func(w *world) {
		const lead = "No 1m candles of ETHUSDT were downloaded "
		w.expectStop(w.download(0, 900), "",
			lead+"(okx: no such pair; kraken: no such pair; binance: no such pair). Check the symbol.")

		w.okx.list(1000, 1100)
		w.kraken.list(0, present)
		const others = "kraken: keeps none from before 1999-12-31T12:20:00Z; binance: no such pair). "
		w.expectStop(w.download(0, 900), "", lead+"(okx: has none in that period; "+others+"Choose another period.")

		w.okx.fail(1, forever, rateLimited(0))
		w.expectStop(w.download(0, 900), "",
			lead+"(okx: HTTP 429, even after 6 retries; "+others+"Run the same command again later.")
	})
}

func TestGapsAndAnEarlyEndAreReported(t *testing.T) {
	inWorld(t, func(w *world) {
		w.okx.list(0, 100)
		w.okx.list(2000, 2100)
		w.expect(w.download(0, 3000), "0-100@100 2000-2100@100",
			"The candles end early: okx has none after that of 1999-12-30T10:59:00Z.",
			"okx lacks 1900 of the candles in between, the first at 1999-12-29T01:40:00Z.")
	})
}

func TestMadeCandlesSurvivePagesAndOutages(t *testing.T) {
	for interval, want := range map[string]string{"7m": "4-284@100 298-1005@100", "3m": "0-282@100 300-1002@100"} {
		inWorld(t, func(w *world) {
			w.okx.list(0, 280)
			w.okx.list(301, 1100)
			d := w.download(0, 1000)
			d.Interval = interval
			got, err := w.run(d)
			must(w.T, err)
			equal(w.T, got, want)
		})
	}
}

func TestALimitEndsTheDownloadAndNamesTheNextCandle(t *testing.T) {
	inWorld(t, func(w *world) {
		w.okx.list(0, 900)
		d := w.download(0, 900)
		d.Limit = "450"
		w.expect(d, "0-450@100")
		equal(w.T, d.Result.Next, minute(450))

		d.Limit = "1001"
		contains(w.T, d.Open(w.Context()), "limit must be a whole number from 1 to 1,000")
	})
}

func TestANamedSourceIsTheOnlyOneAsked(t *testing.T) {
	inWorld(t, func(w *world) {
		w.okx.list(0, 900)
		w.binance.list(0, 900)
		d := w.download(0, 900)
		d.Source = "Binance"
		w.expect(d, "0-900@300")
		equal(w.T, w.okx.requests, 0)

		d.Source = "nasdaq"
		contains(w.T, d.Open(w.Context()), "It has: okx, kraken, binance.")

		d = w.download(0, 900)
		d.Symbol, d.Source = "LIT", "binance"
		_, err := w.run(d)
		equal(w.T, strings.Contains(err.Error(), "its LIT is Litentry") && len(w.said) == 0, true)
	})
}

func TestALateStartSaysThatOnlyOneSourceWasAsked(t *testing.T) {
	inWorld(t, func(w *world) {
		w.okx.list(100, 900)
		d := w.download(0, 900)
		d.Source = "okx"
		w.expect(d, "100-900@100",
			"The candles begin at 1999-12-29T01:40:00Z. Only okx was asked, and another source may have earlier ones.")
	})
}
