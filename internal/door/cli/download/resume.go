package download

import (
	"cmp"
	"context"

	"attest/internal/api"
	"attest/internal/market"
)

// RunInto is Run for a file. If that has rows, the download goes on after the last, at the same source.
func (d *Download) RunInto(ctx context.Context, f *File) error {
	if !f.Last.IsZero() {
		if err := d.continueAfter(f); err != nil {
			return err
		}
	} else if d.From.IsZero() {
		return unfit("%s has no candles to go on from; give --from", f.path)
	}
	return d.Run(ctx, func(candles []api.Candle) error {
		return f.Append(d.Sheet, candles, Label{string(d.Result.Symbol), d.Result.Interval, d.Result.Source})
	})
}

func (d *Download) continueAfter(f *File) error {
	d.Last = f.Last
	next := d.afterLast()
	switch {
	case f.Symbol != string(d.Result.Symbol) || f.Interval != d.Result.Interval:
		return unfit("%s holds %.20s candles of %.40s, not %s candles of %s; ask for the same, or choose a new file",
			f.path, f.Interval, f.Symbol, d.Result.Interval, d.Result.Symbol)
	case d.From.After(d.tradingFrom(next)):
		return unfit("%s goes on at %s, so a later --from would leave a hole; leave --from out, or choose a new file",
			f.path, market.Stamp(next))
	case !d.From.IsZero() && f.First.Sub(d.tradingFrom(d.From)) >= d.interval:
		d.warn("The file begins at %s, and rows are only added at its end.", market.Stamp(f.First))
	}
	d.From, d.Result.Source = next, f.Source
	d.first, d.continues = f.First, true
	d.Source = cmp.Or(d.Source, f.Source)
	return nil
}
