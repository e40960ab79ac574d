package market

import (
	"context"
	"sync"
	"time"

	"attest/internal/account"
)

// A Probe is how one source answered when asked for BTC, or SPY, and for the time.
type Probe struct {
	Origin account.Origin
	// Quote is also set when Err refuses it for its age.
	Quote   account.Quote
	Latency time.Duration
	// ClockOffset is how far the source's clock is ahead of this machine's.
	ClockOffset time.Duration
	HasClock    bool
	// Err is why the source gave no usable quote. KindOf classifies it.
	Err error
}

// Probe asks all sources at once, paused or not, and takes no quote from the
// cache. The results are in the sources' order.
func (f *Feed) Probe(ctx context.Context) []Probe {
	probes := make([]Probe, len(f.venues))
	var group sync.WaitGroup
	for i, v := range f.venues {
		group.Go(func() { probes[i] = f.probe(ctx, v) })
	}
	group.Wait()
	return probes
}

func (f *Feed) probe(ctx context.Context, v *venue) Probe {
	if v.stocks != nil {
		return f.probeStocks(ctx, v)
	}
	p := Probe{Origin: v.Origin}
	btc := f.market.Symbol("BTC")
	var tickers map[account.Symbol]Ticker
	p.Latency, p.Err = v.timed(ctx, func(ctx context.Context) (err error) {
		tickers, err = v.source.Tickers(ctx, []account.Symbol{btc})
		return err
	})
	if p.Err != nil {
		return p
	}
	if p.Quote, p.Err = f.read(v, tickers, btc, f.now()); p.Err == nil {
		p.Err = checkAge(p.Quote.Time, f.now(), f.maxAge)
	}

	if p.Err == nil && v.perps != nil {
		p.Quote, p.Err = f.withMark(p.Quote, v.askMarks(ctx, []account.Symbol{btc}, func() {})[btc])
	}

	var theirs, ours time.Time
	roundTrip, err := v.timed(ctx, func(ctx context.Context) (err error) {
		theirs, err = v.source.Time(ctx)
		ours = f.now()
		return err
	})
	if err == nil {
		p.ClockOffset, p.HasClock = theirs.Sub(ours.Add(-roundTrip/2)), true
	}
	return p
}

// probeStocks asks each of the three things that an account needs. Its Quote is the last close, whatever the hour.
func (f *Feed) probeStocks(ctx context.Context, v *venue) Probe {
	p, spy := Probe{Origin: v.Origin}, []account.Symbol{f.market.Symbol("SPY")}
	if p.Err = v.stocks.Ready(); p.Err != nil {
		return p
	}
	var snapshots map[account.Symbol]Snapshot
	p.Latency, p.Err = v.timed(ctx, func(ctx context.Context) (err error) {
		snapshots, err = v.stocks.Snapshots(ctx, spy)
		return err
	})
	if p.Err != nil {
		return p
	}
	if theirs := snapshots[spy[0]].Clock; !theirs.IsZero() {
		p.ClockOffset, p.HasClock = theirs.Sub(f.now().Add(-p.Latency/2)), true
	}
	ctx, cancel := context.WithTimeout(ctx, stockQuotesDeadline)
	defer cancel()
	last := f.askClosed(ctx, v, spy)[spy[0]]
	if p.Quote, p.Err = last.value, last.err; p.Err == nil {
		_, p.Err = v.freshActions(ctx, spy[0], f.now(), time.Time{})
	}
	return p
}

// timed sends one request and measures it, leaving out the wait for its turn.
func (v *venue) timed(ctx context.Context, request func(context.Context) error) (took time.Duration, err error) {
	ctx, cancel := withDeadline(ctx)
	defer cancel()
	err = v.send(ctx, v.Pace.Turns(1), func() {}, func() error {
		defer func(sent time.Time) { took = v.now().Sub(sent) }(v.now())
		return request(ctx)
	})
	return took, err
}
