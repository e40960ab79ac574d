package settings

import (
	"regexp"
	"strings"

	"attest/internal/market/alpaca"
)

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

// withoutKeys hides what may be a key in a name that is no setting's, or in an error of the file's
// syntax. A slip of punctuation can put one there.
func withoutKeys(text string) string {
	runsOn := regexp.MustCompile(`(?i)((?:alpaca|apca)\w*(?:key|id|secret))[:= ].*`)
	looksRandom := regexp.MustCompile(`[A-Za-z0-9]{16,}`)
	return looksRandom.ReplaceAllStringFunc(runsOn.ReplaceAllString(text, "$1…"), func(word string) string {
		if word == strings.ToLower(word) {
			return word
		}
		return "…"
	})
}
