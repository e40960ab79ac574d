package dashboard_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/chromedp"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/diagnose/sandbox"
	"attest/internal/door/dashboard"
	"attest/internal/money"
)

// withCandles plays a scenario on live accounts whose exchanges have an hour of candles behind them.
func (b browser) withCandles(scenario func(*sandbox.Script)) {
	play(b.T, func(s *sandbox.Script) {
		s.Frictionless("max_daily_loss: 10000")
		anHourAt(s, "100")
		scenario(s)
	})
}

// anHourAt lets an hour pass in which SOL trades at a price, and BTC stands still.
func anHourAt(s *sandbox.Script, sol string) {
	for coin, price := range map[string]string{"SOL": sol, "BTC": "50000"} {
		p := money.MustParse(price)
		for minute := range 60 {
			opens := s.Now().Add(time.Duration(minute) * time.Minute)
			for _, exchange := range s.Exchanges {
				exchange.AddCandles(coin, account.Candle{Time: opens, Open: p, High: p, Low: p, Close: p, Volume: p})
			}
		}
		s.Price(coin, price, price)
	}
	s.Wait(time.Hour)
}

// A front stands before a dashboard, and can hold its requests back or refuse them.
type front struct {
	page      http.Handler
	signedOut atomic.Bool
	// held maps a path's prefix to a channel that is closed to let its requests go on.
	held sync.Map
}

func (f *front) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for prefix, released := range f.held.Range {
		if strings.HasPrefix(r.URL.Path, prefix.(string)) {
			select {
			case <-released.(chan struct{}):
			case <-r.Context().Done():
				return
			}
		}
	}
	if f.signedOut.Load() {
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	f.page.ServeHTTP(w, r)
}

func (f *front) hold(prefix string) (release func()) {
	released := make(chan struct{})
	f.held.Store(prefix, released)
	return func() { close(released) }
}

func newFront(caller api.Caller, options dashboard.Options) *front {
	return &front{page: dashboard.Handler(always(caller, ""), options)}
}

// visit opens a dashboard at a query. The function that it returns leaves the page and stops the server.
func (b browser) visit(f *front, query string) (leave func()) {
	server := httptest.NewServer(f)
	b.do(chromedp.EmulateViewport(1280, 900), chromedp.Navigate(server.URL+"/"+query))
	return func() {
		_ = chromedp.Do(context.WithoutCancel(b.tab), chromedp.Navigate("about:blank")) // The test may have failed.
		server.CloseClientConnections()
		server.Close()
	}
}

func (b browser) visitAsOwner(s *sandbox.Script, query string) (leave func()) {
	return b.visit(newFront(s, dashboard.Options{Trials: s.Service}), query)
}

// comeBack makes the page ask at once, as it does when its tab is shown again.
func (b browser) comeBack() { b.holds(`document.dispatchEvent(new Event("visibilitychange"))`) }

func (b browser) click(selector string) {
	b.Helper()
	b.holds(fmt.Sprintf("document.querySelector(%q).click() ?? true", selector))
}

// reads waits for the first element that fits a selector to have some texts.
func (b browser) reads(selector string, texts ...string) {
	b.Helper()
	for _, text := range texts {
		b.holds(fmt.Sprintf("document.querySelector(%q).innerText.includes(%q)", selector, text))
	}
}

func (b browser) mentions(text string, times int) {
	b.Helper()
	b.holds(fmt.Sprintf("document.body.innerText.split(%q).length === %d", text, times+1))
}
