package view

import "attest/internal/api"

// Quote shows bids and asks.
func (s Style) Quote(r *api.QuoteResult) string {
	p, quotes := s.brief(r.Common), r.Quotes
	if r.Quote != nil {
		quotes = []api.Quote{*r.Quote}
	}
	for _, q := range quotes {
		prices := "bid " + q.Bid.Grouped() + ", ask " + q.Ask.Grouped()
		if q.PriceBasis != "" {
			prices = basisName(q.PriceBasis) + " " + q.Bid.Grouped()
		}
		if !q.Mark.IsZero() {
			prices += ", mark " + q.Mark.Grouped()
		}
		p.line("%s: %s (%s, %.1f s old)", q.Symbol, prices, Printable(q.Source), q.AgeSeconds)
		if q.FundingRate != nil {
			p.line("  next funding: %s%% at %s", q.FundingRate.Shift(2).RoundNearest(6), timestamp(q.FundingTime))
		}
	}
	return p.end()
}

// Candles shows a price history.
func (s Style) Candles(r *api.Candles) string {
	p := s.brief(r.Common)
	if len(r.Candles) > 0 {
		rows := [][]string{{"OPENED", "OPEN", "HIGH", "LOW", "CLOSE", "VOLUME"}}
		for _, c := range r.Candles {
			volume := c.Volume.Price()
			if c.NoVolume {
				volume = unknown
			}
			rows = append(rows, []string{
				timestamp(c.Time), c.Open.Price(), c.High.Price(), c.Low.Price(), c.Close.Price(), volume,
			})
		}
		p.table(rows)
	}
	p.line("%s", r.Summary)
	if len(r.Candles) > 0 && r.ReplayClock == nil {
		p.line("source: %s", Printable(r.Source))
	}
	return p.end()
}

// Downloaded says what a download added to its file.
func (s Style) Downloaded(r *api.Downloaded) string {
	p := s.brief(r.Common)
	p.line("%s", Printable(r.Summary))
	return p.end()
}
