package replay

import (
	"time"

	"attest/internal/account"
	"attest/internal/money"
	"attest/internal/replay/candlefile"
)

// A sum gathers rows into one candle.
type sum struct {
	started bool
	opened  time.Time
	prices  candlefile.Row
	volume  money.Amount
}

func (s *sum) add(opened time.Time, row *candlefile.Row) {
	if !s.started {
		*s = sum{started: true, opened: opened, prices: *row, volume: row.Volume.Amount()}
		return
	}
	if s.prices.High.Below(row.High) {
		s.prices.High = row.High
	}
	if row.Low.Below(s.prices.Low) {
		s.prices.Low = row.Low
	}
	s.prices.Close, s.prices.NoVolume = row.Close, s.prices.NoVolume || row.NoVolume
	s.volume = s.volume.Add(row.Volume.Amount())
}

func (s *sum) take() account.Candle {
	s.started = false
	p := &s.prices
	return account.Candle{
		Time: s.opened, Open: p.Open.Amount(), High: p.High.Amount(), Low: p.Low.Amount(), Close: p.Close.Amount(), Volume: s.volume, NoVolume: p.NoVolume,
	}
}
