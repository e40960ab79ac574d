package market_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/market/markettest"
)

// morning has trades from 1,000 at 00:00 and marks from 5,000, and funding every four hours.
func morning(t *testing.T, clock string) *venues {
	t.Helper()
	v := newVenues(t, clock)
	v.changeBTC(func(p *markettest.Perp) {
		p.Minutes = rising(today("00:00"), today("13:00"), 1000)
		p.MarkMinutes = rising(today("00:00"), today("13:00"), 5000)
		p.Funding = every(4*time.Hour, today("00:00"), today("16:00"))
	})
	return v
}

func TestAPageToSettleHasMarksAndFunding(t *testing.T) {
	v := morning(t, "08:02:30")
	equal(t, v.settled("okx", time.Minute, today("07:58")), "4 to 08:02, 08:00 0.001 at 5479")
	equal(t, v.settled("hyperliquid", time.Minute, today("07:58")), "4 to 08:02, 08:00 0.001 at 1479")
	equal(t, v.settled("okx", time.Minute, today("07:59")), "3 to 08:02, 08:00 0.001 at 5479")
	equal(t, v.settled("okx", time.Minute, today("07:59").Add(time.Millisecond)), "2 to 08:02")
	equal(t, v.settled("okx", time.Hour, today("03:20")), "4 to 08:00, 04:00 0.001 at 5239, 08:00 0.001 at 5479")

	page, err := v.settle("okx", time.Minute, today("00:00"), v.now())
	if err != nil || len(page.Candles) != 300 {
		t.Fatal(len(page.Candles), err)
	}
	equal(t, fmt.Sprint(page.Candles[299].Close, *page.Candles[299].Mark), "1299 {5299 5299 5299 5299}")
}

func TestCandlesToSettleComeFromThePositionsVenueAlone(t *testing.T) {
	v := morning(t, "07:00")
	v.failOKX("", serverError())
	equal(t, v.settled("okx", time.Minute, today("06:00")), "okx: HTTP 500 Internal Server Error")
	contains(t, v.settled("elsewhere", time.Minute, today("06:00")), "elsewhere: not asked (it is not in the setting")
	equal(t, v.hyperliquid.Requests(), 0)
}

func TestAMinuteWithOnlyATradeOrOnlyAMark(t *testing.T) {
	v := morning(t, "07:00")
	v.changeBTC(func(p *markettest.Perp) {
		p.Minutes, p.MarkMinutes = slices.Concat(p.Minutes[:1], p.Minutes[2:]), p.MarkMinutes[1:]
	})
	page, err := v.settle("okx", time.Minute, today("00:00"), today("00:02"))
	if err != nil || len(page.Candles) != 2 {
		t.Fatal(page, err)
	}
	unmarked, untraded := page.Candles[0], page.Candles[1]
	equal(t, fmt.Sprint(unmarked.Close, unmarked.Mark), "1000 <nil>")
	equal(t, fmt.Sprint(untraded.Volume, untraded.NoVolume, untraded.Mark.Low), "0 false 5001")
}

func TestMarksAreGivenUpOnlyForGood(t *testing.T) {
	v := morning(t, "08:01:10")
	v.failOKX("mark-price-candles", serverError())
	contains(t, v.settled("okx", time.Minute, today("07:59")), "okx: for the mark's candles: HTTP 500")
	v.failOKX("mark-price-candles", http.NotFound)
	equal(t, v.settled("okx", time.Minute, today("07:59")), "2 to 08:01, 08:00 0.001 at 1479")
	v.failOKX("/mark-price-candles", http.NotFound) // The history still answers.
	equal(t, v.settled("okx", time.Minute, today("07:59")), "2 to 08:01, 08:00 0.001 at 5479")

	v.changeBTC(func(p *markettest.Perp) { p.MarkMinutes = p.MarkMinutes[:479] })
	equal(t, v.settled("okx", time.Minute, today("07:57")), "2 to 07:59")
	equal(t, v.settled("okx", time.Minute, today("07:59")), "okx: the funding of 08:00 UTC is not published yet")
	v.setClock(today("08:02"))
	equal(t, v.settled("okx", time.Minute, today("07:59")), "1 to 08:00, 08:00 0.001 at 1479")
}

func TestARateThatIsDueIsWaitedFor(t *testing.T) {
	for _, venue := range []string{"okx", "hyperliquid"} {
		v := morning(t, "08:01:10")
		v.changeBTC(func(p *markettest.Perp) { p.FundingLag = 90 * time.Second })
		equal(t, v.settled(venue, time.Minute, today("07:57")), "2 to 07:59")
		equal(t, v.settled(venue, time.Hour, today("05:00")), "2 to 07:00")
		_, err := v.settle(venue, time.Minute, today("07:59"), v.now())
		equal(t, fmt.Sprint(err), venue+": the funding of 08:00 UTC is not published yet")
		equal(t, market.KindOf(err), market.Unusable)
		equal(t, v.settled(venue, time.Minute, today("08:00")), "1 to 08:01")
		v.setClock(today("08:01:40"))
		contains(t, v.settled(venue, time.Minute, today("07:59")), "2 to 08:01, 08:00 0.001")
	}
}

func TestALateCandleIsAFailureOnlyIfAFundingWaitsForIt(t *testing.T) {
	for _, venue := range []string{"okx", "hyperliquid"} {
		for end, want := range map[string]string{
			"07:58": "0 to 07:58", "07:59": venue + ": the funding of 08:00 UTC is not published yet",
		} {
			v := morning(t, end)
			v.setClock(today(end).Add(70 * time.Second))
			v.changeBTC(func(p *markettest.Perp) { p.Minutes = rising(today("07:00"), today(end), 1) })
			equal(t, v.settled(venue, time.Minute, today(end)), want)
		}
	}
}

func TestARateThatNeverComes(t *testing.T) {
	v := morning(t, "08:09:10")
	v.changeBTC(func(p *markettest.Perp) { p.FundingLag = time.Hour })
	// OKX also states its last rate beside the forecast.
	equal(t, v.settled("okx", time.Minute, today("07:59")), "10 to 08:09, 08:00 0.001 at 5479")
	v.failOKX("/funding-rate", serverError())
	for _, venue := range []string{"okx", "hyperliquid"} {
		v.setClock(today("08:09:10"))
		contains(t, v.settled(venue, time.Minute, today("07:59")), "not published yet")
		v.setClock(today("08:10:10"))
		equal(t, v.settled(venue, time.Minute, today("07:59")), "11 to 08:10")
	}
}

func TestAnOlderAnnouncementStillShowsWhatIsDue(t *testing.T) {
	v := morning(t, "08:00:30")
	v.changeBTC(func(p *markettest.Perp) { p.Funding = nil })
	v.failOKX("/funding-rate", markettest.Reply(http.StatusOK, fmt.Sprintf(
		`{"code":"0","data":[{"fundingRate":"0","fundingTime":"%d","nextFundingTime":"%d"}]}`,
		today("12:00").UnixMilli(), today("16:00").UnixMilli())))
	contains(t, v.settled("okx", time.Minute, today("07:59")), "08:00 UTC is not published yet")
}

func TestAFundingThatNobodyAnnouncedIsFound(t *testing.T) {
	v := morning(t, "06:16:10")
	v.startCaching()
	equal(t, v.settled("okx", time.Minute, today("06:15")), "1 to 06:16")
	v.changeBTC(func(p *markettest.Perp) {
		p.Funding = slices.Insert(slices.Clone(p.Funding), 2, rate(today("06:17"), "-0.02"))
	})
	v.setClock(today("06:17:10"))
	equal(t, v.settled("okx", time.Minute, today("06:16")), "1 to 06:17, 06:17 -0.02 at 5376")
	v.setClock(today("07:30"))
	equal(t, v.settled("okx", time.Hour, today("05:00")), "2 to 07:00, 06:17 -0.02 at 5376")
}

func TestWithoutItsHistoryFundingHoldsUpOnlyWhatMayOweIt(t *testing.T) {
	v := morning(t, "08:02:10")
	v.failOKX("/funding-rate-history", serverError())
	equal(t, v.settled("okx", time.Minute, today("08:00")), "2 to 08:02")
	contains(t, v.settled("okx", time.Minute, today("07:59")), "okx: for the funding rates: HTTP 500")
}

func TestAccountsShareTheMinutesThatTheySettle(t *testing.T) {
	v := morning(t, "07:59:10")
	v.startCaching()
	equal(t, v.settled("okx", time.Minute, today("07:50")), "9 to 07:59")
	v.setClock(today("08:00:10"))
	before := v.requests()
	for range 10 {
		equal(t, v.settled("okx", time.Minute, today("07:59")), "1 to 08:00, 08:00 0.001 at 5479")
	}
	equal(t, v.settled("okx", time.Minute, today("07:55")), "5 to 08:00, 08:00 0.001 at 5479")
	equal(t, v.requests()-before, 4)

	page, _ := v.Candles(t.Context(), perp("BTC", "okx"), time.Minute, today("07:59"), v.now())
	equal(t, fmt.Sprint(page.Candles[0].Mark, page.Funding), "<nil> []")
}

func TestLongerCandlesStandInForMinutesThatAreGone(t *testing.T) {
	for days, want := range map[int]string{
		3: "false 60 09:00", 4: "true 12 09:00", 20: "true 4 09:00", 60: "true 2 09:00", 120: "true 1 09:00",
	} {
		v := morning(t, "12:00")
		v.setClock(today("12:00").AddDate(0, 0, days))
		page, err := v.settle("hyperliquid", time.Minute, today("08:00"), today("09:00"))
		equal(t, fmt.Sprint(page.Coarse, len(page.Candles), " ", page.Through.Format("15:04")), want)
		equal(t, err, nil)
		equal(t, v.hyperliquid.Requests(), 3)
	}
	v := morning(t, "12:00")
	v.setClock(today("12:00").AddDate(0, 0, 4))
	page, _ := v.settle("hyperliquid", time.Minute, today("07:52"), today("08:05"))
	equal(t, fmt.Sprint(page.Candles[0].Time.Format("15:04 "), len(page.Funding), page.Funding[0].Mark), "07:55 1 1479")
}

func TestEveryWayOfPagingGivesEachRateOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	start, end := today("00:00"), today("00:00").AddDate(0, 0, 2)
	rates := slices.Concat(
		every(8*time.Hour, start.Add(8*time.Hour), start.Add(24*time.Hour)),
		every(37*time.Minute, start.Add(25*time.Hour), start.Add(35*time.Hour)),
		every(time.Hour, start.Add(36*time.Hour), end))
	for venue, firstPrice := range map[string]int{"okx": 5000, "hyperliquid": 1000} {
		v := newVenues(t, "00:00")
		v.setClock(end.Add(time.Hour))
		v.okx.SetPageSize(30)
		v.changeBTC(func(p *markettest.Perp) {
			p.Minutes, p.MarkMinutes, p.Funding = rising(start, end, 1000), rising(start, end, 5000), rates
		})
		var want []string
		for _, f := range rates {
			want = append(want, fmt.Sprint(f.Time, firstPrice+int(f.Time.Sub(start).Minutes())-1))
		}
		for range 3 {
			var got []string
			for from := start; from.Before(end); {
				interval := []time.Duration{time.Minute, time.Hour}[random.IntN(2)]
				to := market.Earliest(end, from.Add(time.Duration(1+random.Int64N(int64(12*time.Hour)))))
				page, err := v.settle(venue, interval, from, to)
				if err != nil || !page.Through.After(from) {
					t.Fatalf("%s is stuck at %s: %v", venue, from, err)
				}
				for _, f := range page.Funding {
					got = append(got, fmt.Sprint(f.Time, f.Mark))
				}
				from = page.Through
			}
			equal(t, fmt.Sprint(got), fmt.Sprint(want))
		}
	}
}

func TestFundingIsReadPastTheEndOfAReply(t *testing.T) {
	v := newVenues(t, "00:00")
	start := today("00:00").AddDate(0, 0, -45)
	v.changeBTC(func(p *markettest.Perp) { p.Funding = every(time.Hour, start, today("00:00")) })
	page, err := v.settle("hyperliquid", time.Hour, start, start.Add(1000*time.Hour))
	equal(t, fmt.Sprint(len(page.Funding), err), "1000 <nil>")

	for _, venue := range []string{"okx", "hyperliquid"} {
		var all []account.FundingRate
		for from := start; !from.IsZero(); {
			var rates []account.FundingRate
			rates, from, err = v.Of(account.Perps).History(venue).Funding(t.Context(), "BTC-PERP", from, v.now())
			equal(t, err, nil)
			all = append(all, rates...)
		}
		equal(t, fmt.Sprint(all), fmt.Sprint(every(time.Hour, start, today("00:00").Add(-time.Hour))))
	}
}
