package settings

import (
	"attest/internal/account"
	"attest/internal/money"
)

// stockQuoteSeconds is the oldest that a stock's quote may be. The free feed has one
// exchange's quotes, which change seldom for all but the largest stocks.
const stockQuoteSeconds = 60

// TermsOn returns the terms of an account of some market.
func (s *Settings) TermsOn(m account.Market) account.Terms {
	terms := s.Terms
	if m != account.Stocks {
		return terms
	}
	terms.FillModel, terms.AllowedSymbols = account.TopOfBook, s.allowedStocks
	if !s.hasFee {
		terms.FeeBps = money.Zero
	}
	if oldest := money.Int(stockQuoteSeconds); !s.hasQuoteAge || terms.MaxQuoteAgeSeconds.Above(oldest) {
		terms.MaxQuoteAgeSeconds = oldest
	}
	return terms
}
