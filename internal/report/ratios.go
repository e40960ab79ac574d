package report

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"time"

	"attest/internal/money"
)

const (
	// Coins trade on every day of the year.
	year = 365 * day
	// sessionsInYear is the stock market's customary figure.
	sessionsInYear = 252
	// A ratio of fewer returns than this is noise.
	fewestReturns = 7
	// estimateDecimals is the scale of the figures that are worked out in floating point.
	estimateDecimals = 8
)

// dailyReturns sums up the returns of equity from one UTC midnight to the next, or from
// close to close where candles are longer. The part of a day at either end counts as a day.
// For stocks a day ends at the bell, and a time with no trading is no day.
type dailyReturns struct {
	days grid
	// worth is the equity at last, the last day's end, and next is when the day under way ends.
	worth      float64
	last, next time.Time

	count, mean float64
	// spread sums the squared distances from the mean, and downside the squared losses.
	spread, downside float64
}

func newDailyReturns(g grid) dailyReturns {
	return dailyReturns{days: g.of(max(g.interval, day))}
}

func (d *dailyReturns) add(at time.Time, equity money.Amount, isLast bool) {
	if at.Before(d.next) && !isLast {
		return
	}
	worth := equity.Float()
	if d.worth > 0 && (!d.days.keepsHours || d.days.tradingTime(d.last, at) > 0) {
		// Welford's way of keeping a variance loses no digits.
		r := worth/d.worth - 1
		distance := r - d.mean
		d.count++
		d.mean += distance / d.count
		d.spread += float64(distance * (r - d.mean))
		d.downside += float64(min(r, 0) * min(r, 0))
	}
	d.worth, d.last, d.next = worth, at, d.days.after(at)
}

func (d *dailyReturns) sharpe(gap error) figure {
	return d.yearly(d.spread/(d.count-1), gap, "the daily return never varied")
}

func (d *dailyReturns) sortino(gap error) figure {
	return d.yearly(d.downside/d.count, gap, "no day ended in a loss")
}

// yearly is the mean return over the root of a variance, scaled to a year. Cash earns nothing.
func (d *dailyReturns) yearly(variance float64, gap error, ifNoRisk string) figure {
	switch {
	case gap != nil || d.count < fewestReturns:
		return figure{err: cmp.Or(gap, fmt.Errorf("there are fewer than %d daily returns", fewestReturns))}
	case variance == 0:
		return figure{err: errors.New(ifNoRisk)}
	}
	perYear := float64(year) / float64(d.days.interval)
	if d.days.keepsHours {
		perYear = sessionsInYear
	}
	return estimate(d.mean / math.Sqrt(variance) * math.Sqrt(perYear))
}

func estimate(x float64) figure {
	amount, err := money.Parse(strconv.FormatFloat(x, 'f', estimateDecimals, 64))
	if err != nil {
		return figure{err: errors.New("it is too large to work out")}
	}
	return figure{Amount: amount}
}

// closings sums the realized P&L of the closed trades that won, and of those that lost.
type closings struct {
	won, lost money.Amount
	losses    int64
}

func (c *closings) add(realized money.Amount) {
	if realized.IsNegative() {
		c.lost, c.losses = c.lost.Add(realized), c.losses+1
	} else {
		c.won = c.won.Add(realized)
	}
}

const noLoss = "no trade was closed at a loss"

func (c *closings) profitFactor() figure {
	if c.losses == 0 {
		return figure{err: errors.New(noLoss)}
	}
	return figure{Amount: c.won.DivNearest(c.lost.Abs(), ratioDecimals)}
}
