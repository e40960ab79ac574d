package download

import (
	"context"
	"slices"
	"time"

	"attest/internal/market"
)

// firstRetries is how often a source is asked again before the others get their turn.
const firstRetries = 2

// choose finds the source whose candles begin earliest in the period, and of several the preferred one.
// It always asks the source that is furthest behind, so none is searched beyond another's first candle.
func (d *Download) choose(ctx context.Context) (*cursor, error) {
	var all []*cursor
	for _, source := range d.sources {
		all = append(all, &cursor{source: source, next: d.From})
	}
	if d.Source != "" {
		all = []*cursor{{source: d.Source, next: d.From}}
	}
	for open := slices.Clone(all); len(open) > 0; {
		c := slices.MinFunc(open, func(a, b *cursor) int { return d.earliest(a).Compare(d.earliest(b)) })
		if len(c.ready) > 0 {
			return d.accept(c, all)
		}
		if err := d.advance(ctx, c); err != nil {
			return nil, err
		}
		others := slices.DeleteFunc(slices.Clone(open), func(other *cursor) bool { return other == c })
		if c.failed || c.next.IsZero() && len(c.ready) == 0 {
			open = others
		} else if c.failures > firstRetries {
			open = slices.Concat(others, []*cursor{c})
		}
	}
	if d.Last.IsZero() {
		return nil, d.stopEmpty(all)
	}
	return all[0], nil // A file has candles already, and only one source.
}

// earliest is the time before which a source is known to have no candle.
func (d *Download) earliest(c *cursor) time.Time {
	t := c.next
	if len(c.ready) > 0 {
		t = c.ready[0].Time
	}
	if t.Sub(d.tradingFrom(d.From)) < d.interval {
		return d.From // No candle fits in between.
	}
	return t
}

// accept settles on a source, unless one that is out for now may have earlier candles.
func (d *Download) accept(chosen *cursor, all []*cursor) (*cursor, error) {
	begins := d.earliest(chosen)
	for _, c := range all {
		if c.failed && !c.retryAt.IsZero() && d.earliest(c).Before(begins) {
			return nil, d.stopUndecided(chosen, c)
		}
	}
	for _, c := range all {
		if c.cause != "" && !c.isUnlisted() {
			d.warn("%s was passed over: %s.", c.source, c.cause)
		}
	}
	if begins.After(d.From) && d.Last.IsZero() {
		reason := "No earlier ones were found"
		if len(all) < len(d.sources) {
			reason = "Only " + chosen.source + " was asked, and another source may have earlier ones"
		}
		d.warn("The candles begin at %s. %s.", market.Stamp(begins), reason)
	}
	return chosen, nil
}
