package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/market/markettest"
	"attest/internal/money"
	"attest/internal/test/testkit"
)

// A perpHistory is a home whose venues have a day of PEPE's hours, and a rate every 8 hours of it.
type perpHistory struct {
	*testkit.Home
	start            time.Time
	candles, funding string
}

func newPerpHistory(t *testing.T, daysAgo int) perpHistory {
	t.Helper()
	h := perpHistory{
		Home: testkit.NewHome(t), start: time.Now().UTC().Truncate(24*time.Hour).AddDate(0, 0, -daysAgo),
		candles: filepath.Join(t.TempDir(), "pepe.csv"), funding: filepath.Join(t.TempDir(), "rates.csv"),
	}
	pepe, p := markettest.Perp{ContractSize: "10000000", Bundled: true}, money.MustParse("0.00001")
	for hour := range 25 {
		at := h.start.Add(time.Duration(hour) * time.Hour)
		pepe.Minutes = append(pepe.Minutes,
			account.Candle{Time: at, Open: p, High: p, Low: p, Close: p, Volume: money.Int(20_000_000)})
		if hour%8 == 0 {
			pepe.Funding = append(pepe.Funding, account.FundingRate{Time: at, Rate: money.New(int64(hour-8), -4)})
		}
	}
	h.Exchange.SetPerp("PEPE", pepe)
	return h
}

func (h perpHistory) hour(n time.Duration) string {
	return h.start.Add(n * time.Hour).Format(time.RFC3339)
}

func (h perpHistory) download(symbol string, hours time.Duration, more ...string) testkit.Exit {
	return h.Run(append([]string{
		"candles", symbol, "--from", h.hour(0), "--to", h.hour(hours), "--out", h.candles, "--funding", h.funding,
	}, more...)...)
}

func expectFileToEnd(t *testing.T, path, want string) {
	t.Helper()
	if text, err := os.ReadFile(path); err != nil || !strings.HasSuffix(string(text), want) {
		t.Errorf("%s has %q (%v), want it to end in %q", path, text, err, want)
	}
}

func TestDownloadAPerpetualWithItsFunding(t *testing.T) {
	t.Parallel()
	for _, source := range []string{"okx", "hyperliquid"} {
		h := newPerpHistory(t, 10)
		expectExit(t, h.download("PEPE-PERP", 8, "--source", source), 0, "rates.csv: 2.")
		// The venue has forgotten the first rate by the time that the download goes on.
		h.Exchange.ChangePerp("PEPE", func(p *markettest.Perp) { p.Funding = p.Funding[1:] })
		expectExit(t, h.download("PEPE", 24), 0, "Added 16 1h candles of PEPE from "+source)
		expectFileToEnd(t, h.candles, h.hour(23)+",0.00001,0.00001,0.00001,0.00001,20000000,PEPE-PERP,1h,"+source+"\n")
		expectFileToEnd(t, h.funding, fmt.Sprintf("time,rate\n%s,-0.0008\n%s,0\n%s,0.0008\n%s,0.0016\n",
			h.hour(0), h.hour(8), h.hour(16), h.hour(24)))
	}
}

func TestDownloadWarnsOfFundingThatIsGone(t *testing.T) {
	t.Parallel()
	h := newPerpHistory(t, 120)
	expectExit(t, h.download("PEPE", 24), 0, "okx has no funding rates between "+h.hour(0)+" and "+h.hour(24))
}

func TestDownloadLeavesOtherRatesAlone(t *testing.T) {
	t.Parallel()
	h := newPerpHistory(t, 10)
	for text, words := range map[string]string{
		"my notes\n":                                 "was not written by --funding",
		"time,rate\n" + h.hour(8) + ",0.5\n":         "rates of another contract",
		"time,rate\n2020-01-01T00:00:00Z,0.000001\n": "rates of another contract",
	} {
		h.candles = filepath.Join(t.TempDir(), "pepe.csv")
		if err := os.WriteFile(h.funding, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		expectExit(t, h.download("PEPE", 24), 2, words)
		expectFileToEnd(t, h.funding, text)
	}
	expectExit(t, h.Run("candles", "PEPE", "--funding", h.funding), 2, "--funding needs --from")
	expectExit(t, h.Run("candles", "PEPE", "--funding", h.funding, "--out", h.funding), 2, "another file")
}

func TestCandlesOfAPerpetual(t *testing.T) {
	t.Parallel()
	h := newPerpHistory(t, 10)
	last := func(args ...string) testkit.Exit {
		return h.Run(append([]string{"candles", "--to", h.hour(24), "--json"}, args...)...)
	}
	expectExit(t, last("PEPE-USDT-SWAP"), 0, `"symbol": "PEPE-PERP"`)
	expectExit(t, last("PEPE"), 1, "no candles for PEPEUSDT")
	expectExit(t, last("1000PEPE-PERP"), 1, "use PEPE")
	expectExit(t, h.Run("accounts", "create", "desk", "--market", "perps"), 0, "desk")
	expectExit(t, last("PEPE", "--account", "desk"), 0, `"symbol": "PEPE-PERP"`)
}
