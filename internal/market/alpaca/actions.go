package alpaca

import (
	"cmp"
	"context"
	"encoding/json"
	"net/url"
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/market/rest"
)

type action struct {
	ID      string         `json:"id"`
	Symbol  account.Symbol `json:"symbol"`
	ExDate  string         `json:"ex_date"`
	NewRate json.Number    `json:"new_rate"`
	OldRate json.Number    `json:"old_rate"`
	Rate    json.Number    `json:"rate"`
}

// Actions asks for splits and cash dividends, and for no other kind.
func (c client) Actions(ctx context.Context, q market.ActionQuery) (notices []market.Notice, token string, err error) {
	query := url.Values{
		"symbols": {string(q.Symbol)}, "types": {"forward_split,reverse_split,cash_dividend"}, "limit": {"1000"},
		"start": {q.From.UTC().Format(time.DateOnly)}, "end": {q.To.UTC().Format(time.DateOnly)},
	}
	var reply struct {
		Forward   []action `json:"forward_splits"`
		Reverse   []action `json:"reverse_splits"`
		Dividends []action `json:"cash_dividends"`
	}
	if token, err = c.getPage(ctx, "/v1/corporate-actions", query, q.Token, "corporate_actions", &reply); err != nil {
		return nil, "", err
	}
	splits := slices.Concat(reply.Forward, reply.Reverse)
	for i, a := range slices.Concat(splits, reply.Dividends) {
		if cmp.Or(a.Symbol, q.Symbol) != q.Symbol {
			continue
		}
		notice, err := a.read(i < len(splits))
		if err != nil {
			return nil, "", err
		}
		// A dividend of nothing changes nothing, and need not hold up the stock.
		if i < len(splits) || !notice.Dividend.IsZero() {
			notices = append(notices, notice)
		}
	}
	return notices, token, nil
}

func (a action) read(isSplit bool) (n market.Notice, err error) {
	n.ID = a.ID
	if n.ExDate, err = time.Parse(time.DateOnly, a.ExDate); err != nil {
		return n, rest.Broken("a split or a dividend has no valid ex-date")
	}
	if !isSplit {
		n.Dividend, err = rest.Amount(a.Rate.String())
		return n, err
	}
	if n.Split.New, err = rest.Amount(a.NewRate.String()); err == nil {
		n.Split.Old, err = rest.Amount(a.OldRate.String())
	}
	return n, err
}
