package market_test

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"
	"unicode"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/market/binance"
	"attest/internal/market/kraken"
	"attest/internal/market/markettest"
	"attest/internal/market/okx"
)

func endlessBody(w http.ResponseWriter, _ *http.Request) {
	for chunk := make([]byte, 64<<10); ; {
		if _, err := w.Write(chunk); err != nil {
			return
		}
	}
}

func slowBody(w http.ResponseWriter, r *http.Request) {
	for r.Context().Err() == nil {
		_, _ = w.Write([]byte(" "))
		_ = http.NewResponseController(w).Flush()
		time.Sleep(10 * time.Millisecond)
	}
}

func resetConnection(w http.ResponseWriter, _ *http.Request) {
	conn, _, _ := http.NewResponseController(w).Hijack()
	if tcp, ok := conn.(*net.TCPConn); ok {
		_ = tcp.SetLinger(0)
		_ = tcp.Close()
	}
}

func TestFaultyServersAreDown(t *testing.T) {
	elsewhere := markettest.Start(t)
	shouting := `"\u001b[2J\u202e` + strings.Repeat(`x\n`, 5000) + `"`
	for _, c := range []struct {
		fault  http.HandlerFunc
		reason string
	}{
		{endlessBody, "longer than 4 MiB"},
		{resetConnection, "unreachable"},
		{markettest.Reply(200, "<html>Just a moment...</html>"), "not the exchange's JSON"},
		{markettest.Reply(200, "{}"), "not the exchange's JSON"},
		{markettest.Reply(200, "null"), "not the exchange's JSON"},
		{markettest.Reply(200, "{", "Content-Length", "99"), "broke off"},
		{markettest.Reply(502, "<html></html>"), "HTTP 502 Bad Gateway"},
		{markettest.Reply(302, "", "Location", elsewhere.URL), "redirect"},
		{markettest.Reply(500, `{"code":"1","msg":`+shouting+`,"error":[`+shouting+`]}`), "HTTP 500"},
	} {
		exchange := markettest.Start(t)
		exchange.SetFault(c.fault)
		for _, client := range clients() {
			config := process("", client(exchange.URL))
			reason := btc(config)
			contains(t, reason, c.reason)
			unprintable := strings.ContainsFunc(reason, func(r rune) bool { return !unicode.IsPrint(r) })
			equal(t, len(reason) < 200 && !unprintable, true)

			asked := exchange.Requests()
			config.Sources = append(config.Sources, source("spare"))
			equal(t, btc(config), "spare")
			equal(t, exchange.Requests(), asked)
		}
	}
	equal(t, elsewhere.Requests(), 0)
}

func TestASlowBodyIsCutOff(t *testing.T) {
	t.Parallel()
	exchange := markettest.Start(t)
	exchange.SetFault(slowBody)
	config := process("", okx.New(exchange.URL), kraken.New(exchange.URL), binance.New(exchange.URL))
	for _, probe := range market.NewFeed(config).Probe(t.Context()) {
		equal(t, fmt.Sprint(probe.Err), "no answer within 3s")
	}
}

func TestRetryAfterIsKeptPerBaseURL(t *testing.T) {
	dir, barred, other := t.TempDir(), markettest.Start(t), markettest.Start(t)
	other.Set("BTC", "1", "1")
	barred.SetFault(markettest.Reply(429, "", "Retry-After", "120"))
	contains(t, btc(process(dir, binance.New(barred.URL))), "2m0s")
	contains(t, btc(process(dir, binance.New(barred.URL+"/"))), "Retry-After")
	equal(t, barred.Requests(), 1)
	equal(t, btc(process(dir, binance.New(other.URL))), "binance")
}

func TestManyPositionsAreMarkedTogether(t *testing.T) {
	for name, client := range clients() {
		for _, n := range []int{2, 200, 300} {
			exchange := markettest.Start(t)
			coins := listCoins(exchange, n)
			config := process("", client(exchange.URL))
			equal(t, len(quotes(config, pairsOf(coins...)...).Quotes), n)
			equal(t, exchange.Requests(), 1)

			exchange.Delist(coins[0])
			prices := quotes(config, pairsOf(coins...)...)
			equal(t, prices.Missing[account.SpotSymbol(coins[0])], name+": no such pair")
			for i := 1; i < n; i++ {
				equal(t, prices.Quotes[account.SpotSymbol(coins[i])].Bid.String(), fmt.Sprint(i+1))
			}
		}
	}
}

func TestOfficialHosts(t *testing.T) {
	for _, c := range []struct {
		source            market.Source
		host              string
		unofficial, paced bool
	}{
		{okx.New(okx.Exchange().DefaultURL), "www.okx.com", false, true},
		{kraken.New(kraken.Exchange().DefaultURL), "api.kraken.com", false, true},
		{binance.New(binance.Exchange().DefaultURL), "data-api.binance.vision", false, true},
		{okx.New("https://openapi.okx.com"), "openapi.okx.com", false, true},
		{okx.New("https://OpenAPI.okx.com:443/"), "openapi.okx.com:443", false, true},
		{okx.New("http://www.okx.com"), "www.okx.com", true, true},
		{okx.New(kraken.Exchange().DefaultURL), "api.kraken.com", true, true},
		{okx.New("https://www.okx.com@mirror.invalid"), "mirror.invalid", true, true},
		{binance.New("https://testnet.binance.vision"), "testnet.binance.vision", true, true},
		{kraken.New("http://localhost:81"), "localhost:81", true, false},
		{kraken.New("http://[::1]:81"), "[::1]:81", true, false},
	} {
		info := c.source.Info() // sends nothing
		equal(t, info.Host, c.host)
		equal(t, info.Unofficial, c.unofficial)
		equal(t, info.Pace != market.Pace{}, c.paced)
	}
}

func TestProbeFindsAWrongClock(t *testing.T) {
	exchange := markettest.Start(t)
	exchange.Set("BTC", "1", "1")
	config := process("", okx.New(exchange.URL), kraken.New(exchange.URL), binance.New(exchange.URL))
	config.Now = func() time.Time { return time.Now().Add(-time.Hour) }
	probes := market.NewFeed(config).Probe(context.Background())
	for i, name := range []string{"okx", "kraken", "binance"} {
		equal(t, probes[i].Origin.Source, name)
		equal(t, probes[i].Quote.Bid.String(), "1")
		equal(t, probes[i].HasClock, true)
		equal(t, probes[i].ClockOffset.Round(time.Minute), time.Hour)
		equal(t, probes[i].Err != nil, name == "okx")
	}
}
