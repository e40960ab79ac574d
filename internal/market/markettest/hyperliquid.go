package markettest

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"time"

	"attest/internal/market"
)

// A question is the body of a request to Hyperliquid, or the req inside it.
type question struct {
	Type     string    `json:"type"`
	Coin     string    `json:"coin"`
	Interval string    `json:"interval"`
	Start    int64     `json:"startTime"`
	End      int64     `json:"endTime"`
	Inner    *question `json:"req"`
}

// readQuestion returns the zero value for a request that Hyperliquid would not take.
func readQuestion(r *http.Request) (q question) {
	if r.Method == http.MethodPost && r.Header.Get("Content-Type") == "application/json" {
		_ = json.NewDecoder(r.Body).Decode(&q) // It is then refused for its type.
	}
	if inner := q.Inner; inner != nil {
		inner.Type = q.Type
		return *inner
	}
	return q
}

func (r request) hyperliquid() (status int, body any) {
	universe, states := []object{}, []object{}
	var asked *Perp
	for _, coin := range slices.Sorted(maps.Keys(r.perps)) {
		p := r.perps[coin]
		if p.Bundled {
			coin = "k" + coin
		}
		if coin == r.question.Coin {
			asked = &p
		}
		_, next := p.around(r.now)
		states = append(states, object{"markPx": p.price(p.Mark), "funding": next.Rate})
		universe = append(universe,
			object{"name": coin, "szDecimals": 2, "maxLeverage": 40, "marginTableId": 56, "isDelisted": p.Halted})
	}
	meta := object{"universe": universe, "marginTables": [][]any{{56, object{"marginTiers": []object{
		{"lowerBound": "0.0", "maxLeverage": 40}, {"lowerBound": "1000000.0", "maxLeverage": 20},
	}}}}}
	answer, known := map[string]func(Perp) any{
		"l2Book": r.l2Book, "candleSnapshot": r.candleSnapshot, "fundingHistory": r.fundingHistory,
	}[r.question.Type]
	switch {
	case r.question.Type == "meta":
		return http.StatusOK, meta
	case r.question.Type == "metaAndAssetCtxs":
		return http.StatusOK, []any{meta, states}
	case !known:
		return http.StatusUnprocessableEntity, "no such type"
	case asked == nil:
		return http.StatusInternalServerError, nil
	}
	return http.StatusOK, answer(*asked)
}

// price and size write a number for one coin as Hyperliquid does.
func (p Perp) price(text string) string { return p.inBundles(text, "0.001") }

func (p Perp) size(text string) string { return p.inBundles(text, "1000") }

func (p Perp) inBundles(text, unit string) string {
	if p.Bundled {
		return per(text, unit)
	}
	return text
}

func (r request) l2Book(p Perp) any {
	size := p.size(cmp.Or(p.Depth, deep))
	return object{"coin": r.question.Coin, "time": r.now.UnixMilli(), "levels": [][]object{
		{{"px": p.price(p.Bid), "sz": size, "n": 1}}, {{"px": p.price(p.Ask), "sz": size, "n": 1}},
	}}
}

// candleSnapshot has only the latest 5,000 candles, and does not mark the unfinished one.
func (r request) candleSnapshot(p Perp) any {
	interval, _ := market.ParseInterval(r.question.Interval)
	oldest := r.now.Truncate(interval).Add(-4999 * interval).UnixMilli()
	rows := []object{}
	for _, c := range between(r.candles(p.Minutes, interval), max(oldest, r.question.Start), r.question.End) {
		rows = append(rows, object{
			"t": c.Time.UnixMilli(), "T": c.Time.Add(interval).UnixMilli() - 1, "v": p.size(c.Volume.String()),
			"o": p.price(c.Open.String()), "h": p.price(c.High.String()),
			"l": p.price(c.Low.String()), "c": p.price(c.Close.String()),
		})
	}
	return rows
}

// fundingHistory stamps each rate a little late.
func (r request) fundingHistory(p Perp) any {
	const late = 45 * time.Millisecond
	rows := []object{}
	rates := p.published(r.now, r.question.Start-late.Milliseconds(), r.question.End-late.Milliseconds())
	for _, f := range first(rates, 500) {
		rows = append(rows, object{"time": f.Time.Add(late).UnixMilli(), "fundingRate": f.Rate})
	}
	return rows
}
