package download

import (
	"time"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/market"
)

// lateness is how long after its close a candle may be absent without a warning.
const lateness = 5 * time.Minute

// gaps counts the candles that the source lacks between those that it has.
type gaps struct {
	missing int64
	first   time.Time
}

func (d *Download) count(candles []api.Candle) {
	for _, candle := range candles {
		// A stock has no candle for a time in which it did not trade.
		if due := d.afterLast(); !d.Last.IsZero() && !d.Sheet.ofStock && candle.Time.Sub(due) >= d.interval {
			if d.gaps.missing == 0 {
				d.gaps.first = due
			}
			d.gaps.missing += int64(candle.Time.Sub(due) / d.interval)
		}
		d.Last = candle.Time
	}
	d.Count += len(candles)
}

func (d *Download) warnOfGaps() {
	if d.gaps.missing > 0 {
		d.warn("%s lacks %d of the candles in between, the first at %s.",
			d.Result.Source, d.gaps.missing, market.Stamp(d.gaps.first))
	}
}

func (d *Download) warnOfEarlyEnd(source string) {
	due := d.tradingFrom(d.afterLast())
	if (d.To.IsZero() || due.Before(d.To)) && d.now().Sub(due) > d.interval+lateness {
		d.warn("The candles end early: %s has none after that of %s.", source, market.Stamp(d.Last))
	}
}

// tradingFrom returns the first time at which the market is open that is not before t.
func (d *Download) tradingFrom(t time.Time) time.Time {
	if !d.Sheet.ofStock {
		return t
	}
	return account.Calendar{}.TradingFrom(t)
}
