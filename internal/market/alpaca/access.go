package alpaca

import (
	"errors"
	"net/netip"
	"net/url"
	"strings"

	"attest/internal/market"
)

const (
	dataHost = "data.alpaca.markets"
	// DefaultURL is Alpaca's market data API, which takes no orders.
	DefaultURL = "https://" + dataHost

	howToGetKey = "set alpaca_key_id and alpaca_secret_key to a key of Alpaca's; a free paper account's key will do"
)

// Access is where Alpaca's data is, and the key to it. Both parts of the key are secret.
type Access struct{ URL, KeyID, SecretKey string }

// IsLiveKey reports whether a key's id is that of an account with real money. A paper account's begins with PK.
func IsLiveKey(id string) bool { return strings.HasPrefix(id, "AK") }

// CheckURL says why the key may not be sent to a base URL, in words that follow the setting's name.
func CheckURL(baseURL string) error {
	base, err := url.Parse(baseURL)
	if err != nil || base.Hostname() == "" || base.Scheme != "https" && base.Scheme != "http" ||
		base.User != nil || strings.ContainsAny(baseURL, "?#") {
		return errors.New("is not an http(s) URL without a user or a query")
	}
	host := strings.TrimSuffix(strings.ToLower(base.Hostname()), ".")
	address, _ := netip.ParseAddr(host)
	switch {
	case strings.HasSuffix("."+host, ".alpaca.markets") && !strings.HasPrefix(host, "data."):
		return errors.New("is not Alpaca's data host, and attest never calls its trading API")
	case base.Scheme == "http" && host != "localhost" && !address.IsLoopback() && !address.IsUnspecified():
		return errors.New("is plain http to another machine, which would expose the key")
	}
	return nil
}

// check returns the failure of an access with which nothing may be sent.
func (a Access) check() error {
	switch err := CheckURL(a.URL); {
	case err != nil:
		return lasting("alpaca_url " + err.Error() + "; remove that setting to use " + DefaultURL)
	case a.KeyID == "" && a.SecretKey == "":
		return lasting("live stock prices need a key; " + howToGetKey)
	case a.KeyID == "" || a.SecretKey == "":
		return lasting("only one of the key's two parts is set; " + howToGetKey)
	}
	return nil
}

func lasting(reason string) *market.Failure {
	return &market.Failure{Kind: market.Down, Reason: reason, Lasting: true}
}
