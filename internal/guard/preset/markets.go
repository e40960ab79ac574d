package preset

import (
	"slices"
	"strings"

	"attest/internal/account"
	"attest/internal/api"
)

// eitherMarket is a rule's market if its calls mean the same for spot and for perpetuals.
const eitherMarket = "any"

func checkMarket(market word) error {
	names := []string{string(account.Spot), string(account.Perps), eitherMarket}
	if market.line > 0 && !slices.Contains(names, market.text) {
		return market.errorf("market must be one of %s, not %.60q; a tool for stocks goes under answer_on_stocks",
			strings.Join(names, ", "), market.text)
	}
	return nil
}

// marketAfter returns the market that a call is for once a rule has applied. It is empty for either.
func (r rule) marketAfter(before account.Market) account.Market {
	switch {
	case r.Market.text == "" || before == account.Stocks:
		return before
	case r.Market.text == eitherMarket:
		return ""
	}
	return account.Market(r.Market.text)
}

// usualMarket is the one that a call is for unless a rule names another. A tool that trades is taken for a
// spot tool, since on a perps account its sell would open a short.
func (t Tool) usualMarket() account.Market {
	if t.isForStocks {
		return account.Stocks
	}
	if op, _ := api.Lookup(t.Operation); op.Writes {
		return t.rule.marketAfter(account.Spot)
	}
	return t.rule.marketAfter("")
}

// Serves reports whether a tool is worth listing on an account of some market.
func (t Tool) Serves(m account.Market) bool {
	usual := t.usualMarket()
	return usual == "" || usual == m || m == account.Perps && t.rule.hasCaseFor(m)
}

func (r rule) hasCaseFor(m account.Market) bool {
	for _, choices := range []map[word]cases{r.Switch, r.Each} {
		for _, among := range choices {
			for _, c := range among {
				if c.Market.text == string(m) || c.Market.text == eitherMarket || c.hasCaseFor(m) {
					return true
				}
			}
		}
	}
	return false
}

// OnStocks returns the tool that takes this one's place on a stocks account, if another does. A tool that
// changes anything is there only if the preset says so, since a coin's name can be a stock's ticker.
func (t Tool) OnStocks() (_ Tool, differs bool) {
	if t.onStocks != nil {
		return *t.onStocks, true
	}
	if op, _ := api.Lookup(t.Operation); op.Writes {
		return Tool{}, true
	}
	return t, false
}

// On returns the tool as an account of some market has it.
func (t Tool) On(m account.Market) Tool {
	if m == account.Stocks {
		t, _ = t.OnStocks()
	}
	return t
}
