package report_test

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/diagnose/sandbox"
	"attest/internal/money"
	"attest/internal/service"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func play(t testing.TB, scenario func(*sandbox.Script)) {
	t.Helper()
	must(t, sandbox.Play(t.Context(), scenario))
}

func between(from, to time.Time) string {
	return fmt.Sprintf(`"from": %q, "to": %q`, from.Format(time.RFC3339), to.Format(time.RFC3339))
}

func since(from time.Time) string { return fmt.Sprintf(`"from": %q`, from.Format(time.RFC3339)) }

// openReplay opens a replay account, and has the script go on as that account.
func openReplay(s *sandbox.Script, spec service.NewReplay) {
	_, rejection, err := s.Service.CreateReplay(s.Context, spec)
	s.Must(err)
	s.Expect(rejection == nil, "no replay: %v", rejection)
	s.Who.Account = spec.Name
}

// recording writes a file of flat candles, and describes an account on it.
func recording(
	t testing.TB, name, coin string, first time.Time, interval time.Duration, closes ...int,
) service.NewReplay {
	file, err := os.Create(filepath.Join(t.TempDir(), "candles.csv"))
	must(t, err)
	rows := bufio.NewWriter(file)
	fmt.Fprintln(rows, "time,open,high,low,close,volume")
	for i, price := range closes {
		fmt.Fprintf(rows, "%d,%[2]d,%[2]d,%[2]d,%[2]d,1\n", first.Add(time.Duration(i)*interval).Unix(), price)
	}
	must(t, errors.Join(rows.Flush(), file.Close()))
	return service.NewReplay{Name: name, Files: []service.ReplayFile{{Coin: coin, Path: file.Name()}}}
}

// trades gives a coin a candle that closes now, and a quote at that price.
func trades(s *sandbox.Script, coin string, price int64) {
	p := money.Int(price)
	s.Exchanges["okx"].AddCandles(coin, account.Candle{
		Time: s.Now().Add(-time.Minute), Open: p, High: p, Low: p, Close: p, Volume: p,
	})
	s.Price(coin, p.String(), p.String())
}

// moves takes BTC through some prices, an hour apart.
func moves(s *sandbox.Script, prices ...int64) {
	for _, price := range prices {
		s.Wait(time.Hour)
		trades(s, "BTC", price)
	}
}

// holdingHalf puts half of a frictionless account into BTC at 50,000.
func holdingHalf(s *sandbox.Script) (start time.Time) {
	s.Frictionless("max_daily_loss: 1e9")
	trades(s, "BTC", 50_000)
	s.Buy("BTC", `"quantity": 0.1`).Filled("")
	return s.Now()
}
