package service_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/diagnose/sandbox"
	"attest/internal/money"
	"attest/internal/service"
)

func TestCandlesAreFinishedAndOldestFirst(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		s.Settings("sources: okx")
		// Minute n opens at 100 + n, and minute 2400 at noon.
		start := s.Now().Add(-40 * time.Hour)
		for n := range int64(2500) {
			s.Exchanges["okx"].AddCandles("SOL", account.Candle{
				Time: start.Add(time.Duration(n) * time.Minute), Volume: money.New(5, -1),
				Open: money.Int(100 + n), High: money.Int(102 + n), Low: money.Int(99 + n), Close: money.Int(101 + n),
			})
		}
		s.Exchanges["okx"].SetPageSize(70)
		s.Wait(90 * time.Second)
		const minutes = `, "interval": "1m"`
		for _, c := range []struct{ arguments, want string }{
			{"", "interval=1h source=okx candles.#=30 candles.29.0=2026-03-02T11:00:00Z " +
				"candles.29.1=2440 candles.29.2=2501 candles.29.3=2439 candles.29.4=2500 candles.29.5=30"},
			{minutes + `, "limit": 2`, "candles.#=2 candles.0.0=2026-03-02T11:59:00Z candles.1.0=2026-03-02T12:00:00Z"},
			{minutes + `, "limit": 1000`, "candles.#=1000 candles.0.1=1501"},
			{minutes + `, "from": "2026-03-02T11:00:00Z"`,
				"candles.#=30 candles.0.0=2026-03-02T11:00:00Z next=2026-03-02T11:30:00Z"},
			{minutes + `, "from": "2026-03-02T11:50:00Z"`, "candles.#=11 next=absent"},
			{minutes + `, "to": "2026-03-02T11:00:00Z"`, "candles.#=30 candles.29.0=2026-03-02T10:59:00Z"},
			{`, "from": "2026-03-03T00:00:00Z"`, "candles.#=0"},
			{`, "limit": 1001`, "code=invalid_argument"},
			{`, "interval": "1M"`, "code=invalid_argument"},
			{`, "interval": "10s"`, "code=invalid_argument"},
			{`, "interval": "120m", "limit": 3`, "interval=2h candles.#=3 candles.2.0=2026-03-02T10:00:00Z " +
				"candles.2.1=2380 candles.2.2=2501 candles.2.3=2379 candles.2.4=2500 candles.2.5=60"},
			{`, "interval": "3m"`, "interval=3m candles.#=30 candles.29.0=2026-03-02T11:57:00Z"},
			// The history begins at 20:00, inside a candle.
			{`, "interval": "12h"`, "candles.#=3 candles.0.0=2026-03-01T00:00:00Z candles.0.5=360"},
			{`, "interval": "2h", "from": "2026-03-02T03:00:00Z", "limit": 2`,
				"candles.#=2 candles.0.0=2026-03-02T04:00:00Z next=2026-03-02T07:00:00Z"},
			{`, "interval": "2h", "from": "2026-03-02T07:00:00Z", "limit": 2`,
				"candles.#=2 candles.0.0=2026-03-02T08:00:00Z next=absent"},
			{`, "interval": "1h", "from": "2026-03-02T10:00:30Z", "limit": 1`, "candles.#=1 next=absent"},
			{`, "from": "2026-03-02T11:00:00Z", "to": "2026-03-02T10:00:00Z"`, "code=invalid_argument"},
		} {
			s.Do("get_candles", `"symbol": "sol"`+c.arguments).Has(c.want)
		}
		s.Do("get_candles", `"symbol": "NOPE"`).Rejected("no_quote").Says("reason", "no such pair")
		s.Exchanges["okx"].FailCandlesAfter(1)
		s.Do("get_candles", `"symbol": "SOL", "limit": 100`+minutes).Rejected("no_quote").Has("candles=absent")
	})
}

func TestCandlesThatNeedTooManyOthersAreRefusedUnfetched(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		s.Do("get_candles", `"symbol": "SOL", "interval": "11m", "limit": 910`).
			Rejected("invalid_argument").Says("reason", "a limit of 909 or less")
		s.Do("get_candles", `"symbol": "SOL", "interval": "10001m", "limit": 1`).
			Rejected("invalid_argument").Says("reason", "whole hours or days")
		s.Expect(s.Requests() == 0, "an exchange was asked")

		s.Do("get_candles", `"symbol": "SOL", "interval": "11m", "limit": 909`).Has("interval=11m")
		s.Do("get_candles", `"symbol": "SOL", "interval": "11m", "limit": 1000, "from": "2026-03-01T00:00:00Z"`).
			Has("interval=11m")
	})
}

func TestAnIntervalUnderAnotherNameIsNotIgnored(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		for _, argument := range []string{
			`"bar": "H4"`, `"granularity": 3600`, `"resolution": "60"`, `"period": "month"`, `"TF": 15`,
			`"candle_interval": "ONE_DAY"`, `"size": "15m"`, `"every": "1M"`, `"bar": ["1d"]`,
		} {
			s.Do("get_candles", `"symbol": "SOL", `+argument).Rejected("invalid_argument").Says("reason", "as interval")
			s.Do("get_candles", `"symbol": "SOL", "interval": "4h", `+argument).Has("interval=4h")
		}
		s.Do("get_candles", `"symbol": "SOL", "exchange": "okx", "count": 5`).Has("interval=1h")
	})
}

// replayOfRows opens a replay whose clock stands after the last of some rows. Row n
// opens at 100 + n.
func replayOfRows(t *testing.T, s *sandbox.Script, first time.Time, step time.Duration, count int) {
	t.Helper()
	var text strings.Builder
	text.WriteString("time,open,high,low,close,volume\n")
	for n := range count {
		opens := first.Add(time.Duration(n) * step).Format(time.RFC3339)
		fmt.Fprintf(&text, "%s,%d,%d,%d,%d,1\n", opens, 100+n, 102+n, 99+n, 101+n)
	}
	path := filepath.Join(t.TempDir(), "rows.csv")
	must(t, os.WriteFile(path, []byte(text.String()), 0o600))
	openReplay(s, path, service.NewReplay{})
	advanceClock(s, time.Duration(count)*step)
}

func TestAReplayGivesAndNamesMultiplesOfItsInterval(t *testing.T) {
	wednesday := time.Date(2024, time.January, 3, 0, 0, 0, 0, time.UTC)
	play(t, func(s *sandbox.Script) {
		replayOfRows(t, s, wednesday, 2*time.Hour, 12*21)
		s.Do("get_candles", `"symbol": "BTC"`).Has("interval=2h candles.#=30")
		s.Do("get_candles", `"symbol": "BTC", "interval": "weekly"`).Has("interval=1w candles.#=2 " +
			"candles.0.0=2024-01-08T00:00:00Z candles.0.1=160 candles.0.4=244 candles.0.5=84")
		s.Do("get_candles", `"symbol": "BTC", "interval": "1w", "from": "2024-01-01T00:00:00Z", "limit": 2`).
			Has("candles.#=1 next=2024-01-15T00:00:00Z")
		s.Do("get_candles", `"symbol": "BTC", "interval": "1000d", "limit": 1000`).Has("candles.#=0")
		s.Do("get_candles", `"symbol": "BTC", "interval": "3h"`).Rejected("no_quote").Says("reason", "2h long")
	})
	play(t, func(s *sandbox.Script) {
		replayOfRows(t, s, wednesday, 10*time.Second, 12)
		s.Do("get_candles", `"symbol": "BTC"`).Has("interval=10s candles.#=12")
		s.Do("get_candles", `"symbol": "BTC", "interval": "30s"`).Has("interval=30s candles.#=4 candles.3.5=3")
	})
}

// listMinutes gives some exchanges SOL's last 600 minutes.
func listMinutes(s *sandbox.Script, exchanges ...string) {
	for _, name := range exchanges {
		for n := range time.Duration(600) {
			p := money.Int(100)
			s.Exchanges[name].AddCandles("SOL",
				account.Candle{Time: s.Now().Add(-(n + 1) * time.Minute), Open: p, High: p, Low: p, Close: p})
		}
	}
}

func TestCandlesSayWhereTheirSourceChanges(t *testing.T) {
	for _, arguments := range []string{`"interval": "1m", "limit": 300`, `"interval": "3m", "limit": 100`} {
		play(t, func(s *sandbox.Script) {
			listMinutes(s, "okx", "kraken")
			s.Exchanges["okx"].SetPageSize(60)
			s.Exchanges["okx"].FailCandlesAfter(1)
			s.Do("get_candles", `"symbol": "SOL", "from": "2026-03-02T07:00:00Z", `+arguments).
				Has("source=okx warnings.#=1").Says("warnings.0", "changes from okx to kraken at 2026-03-02T08:00:00Z")
		})
	}
}

func TestAnEmptySourceDoesNotHideAnother(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		listMinutes(s, "binance")
		s.Do("get_candles", `"symbol": "SOL", "limit": 3`).Has("source=binance candles.#=3")
		s.Do("get_candles", `"symbol": "SOL", "limit": 3, "source": "okx"`).Has("source=okx candles.#=0")
	})
}

func TestOnlyAnUnlistedCoinCastsDoubtOnTheSymbol(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		s.Settings("sources: okx")
		s.Do("get_candles", `"symbol": "NOPE"`).Says("reason", "(okx: no such pair). Check the symbol.")
		s.Exchanges["okx"].FailCandlesAfter(0)
		s.Do("get_candles", `"symbol": "SOL"`).Has("source_failure=absent").Says("reason", "(okx: down). Try again")
		s.Do("get_candles", `"symbol": "SOL", "source": "okx"`).
			Has("source_failure.cause=down source_failure.retry_after_seconds=1")
	})
}

// The first release's schema listed these, so they are promised.
func TestTheFirstReleasesIntervalsAreStillOffered(t *testing.T) {
	play(t, func(s *sandbox.Script) {
		for interval := range strings.FieldsSeq("1m 5m 15m 30m 1h 4h 1d") {
			s.Do("get_candles", fmt.Sprintf(`"symbol": "SOL", "interval": %q`, interval)).Has("interval=" + interval)
		}
	})
}
