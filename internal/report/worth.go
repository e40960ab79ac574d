package report

import (
	"cmp"

	"attest/internal/account"
	"attest/internal/money"
)

// A worth is the books' equity at some prices, and the notional of their positions.
type worth struct {
	equity   figure
	notional exposure
}

// An exposure is a sum over the positions of both sides, and the part of it that is short.
type exposure struct{ all, short money.Amount }

// value prices the books as they stand.
func (w *walk) value(marks marker) worth {
	v := worth{equity: figure{Amount: w.state.Cash}}
	for _, symbol := range w.state.Held() {
		mark, err := marks(symbol)
		v.equity = figure{v.equity.Add(w.state.ValuePosition(symbol, mark).Value), cmp.Or(v.equity.err, err)}
		held := w.state.Positions[symbol]
		notional := held.Quantity.Mul(mark)
		v.notional.all = v.notional.all.Add(notional)
		if held.Short {
			v.notional.short = v.notional.short.Add(notional)
		}
	}
	return v
}

// exposure is the notional as a percentage of equity. An account that is worth nothing has nothing at stake.
func (v worth) exposure() exposure {
	share := func(notional money.Amount) money.Amount {
		if notional.IsZero() || v.equity.IsZero() {
			return money.Zero
		}
		return account.Percent(notional, v.equity.Amount)
	}
	return exposure{share(v.notional.all), share(v.notional.short)}
}

// plus adds an exposure that lasted for some milliseconds.
func (e exposure) plus(other exposure, milliseconds int64) exposure {
	weight := money.Int(milliseconds)
	return exposure{e.all.Add(other.all.Mul(weight)), e.short.Add(other.short.Mul(weight))}
}
