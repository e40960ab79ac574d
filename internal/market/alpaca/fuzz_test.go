package alpaca

import (
	"net/http"
	"net/netip"
	"strings"
	"testing"
)

// The request for an address that passes is not for the trading API, nor in the clear to another machine. None is sent.
func FuzzCheckURL(f *testing.F) {
	for _, seed := range []string{
		DefaultURL, "https://paper-api.alpaca.markets/v2", "http://127.0.0.1:8080", "http://[::1]", "http://LOCALHOST.",
		"https://gateway.example/alpaca/", "http://127.0.0.1@gateway.example",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, base string) {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, base+"/v2/stocks/bars", http.NoBody)
		if CheckURL(base) != nil || err != nil {
			return
		}
		host := strings.TrimSuffix(strings.ToLower(request.URL.Hostname()), ".")
		address, _ := netip.ParseAddr(host)
		isLocal := host == "localhost" || address.IsLoopback() || address.IsUnspecified()
		isForTrading := host == "api.alpaca.markets" || host == "paper-api.alpaca.markets"
		if isForTrading || request.URL.Scheme != "https" && !isLocal {
			t.Errorf("%q passes, and leads to %s", base, request.URL)
		}
	})
}
