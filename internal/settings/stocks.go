package settings

import (
	"strings"

	"attest/internal/account"
	"attest/internal/market/alpaca"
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

func stockPrices() []Setting {
	// A bad address is kept, and so refused, since the key must not go to another host than the owner meant.
	address := scalar(Text, "an https URL, or an http one on this machine", func(s *Settings, text string) error {
		s.Alpaca.URL = text
		if err := alpaca.CheckURL(text); err != nil {
			return caveat(err.Error() + ", so stocks have no live prices")
		}
		return nil
	})
	id := keyPart(func(s *Settings, text string) error {
		if s.Alpaca.KeyID = text; alpaca.IsLiveKey(text) {
			return caveat("looks like a live account's key, which can move real money. attest only reads prices " +
				"with it, but an agent could read it too. Use a free paper account's key")
		}
		return nil
	})
	secret := keyPart(func(s *Settings, text string) error { s.Alpaca.SecretKey = text; return nil })
	return []Setting{
		{"alpaca_key_id", "", "The id of an Alpaca paper account's key, for live stock prices", id},
		{"alpaca_secret_key", "", "The secret of that key", secret},
		{"alpaca_url", alpaca.DefaultURL, "Base URL of Alpaca's market data", address},
	}
}

const maxKeyPartBytes = 200

func keyPart(store func(*Settings, string) error) Value {
	return scalar(Text, "up to 200 ASCII characters, with no space", func(s *Settings, text string) error {
		if len(text) > maxKeyPartBytes || strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' }) {
			return errOutOfRange
		}
		return store(s, text)
	})
}
