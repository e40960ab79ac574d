package service_test

import (
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/diagnose/sandbox"
	"attest/internal/money"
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
			{`, "interval": "7m"`, "code=invalid_argument"},
			{`, "from": "2026-03-02T11:00:00Z", "to": "2026-03-02T10:00:00Z"`, "code=invalid_argument"},
		} {
			s.Do("get_candles", `"symbol": "sol"`+c.arguments).Has(c.want)
		}
		s.Do("get_candles", `"symbol": "NOPE"`).Rejected("no_quote").Says("reason", "no such pair")
		s.Exchanges["okx"].FailCandlesAfter(1)
		s.Do("get_candles", `"symbol": "SOL", "limit": 100`+minutes).Rejected("no_quote").Has("candles=absent")
	})
}
