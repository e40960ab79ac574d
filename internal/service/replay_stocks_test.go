package service_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"attest/internal/api"
	"attest/internal/diagnose/sandbox"
	"attest/internal/nyse"
	"attest/internal/service"
	"attest/internal/test/testkit"
)

func openStocksReplay(s *sandbox.Script, spec service.NewReplay) (said string) {
	spec.Market = "stocks"
	return openPerpsReplay(s, "past", spec)
}

// July 3 is a half day before a holiday, and July 5 a Friday.
const acmeDays = `date,open,high,low,close,volume,dividend,split
2024-07-01,100,100,100,100,5,0,1
2024-07-02,102,104,101,104,5,0,1
2024-07-03,103,103,103,103,5,1,1
`

const acmeSplits = "2024-07-05,51,52,50,52,5,0,2\n2024-07-08,40,41,39,41,5,0,1\n"

func TestAStocksReplayBooksItsDividendAndItsSplit(t *testing.T) {
	spec := service.NewReplay{Files: fileOf(t, "ACME", "acme.csv", acmeDays+acmeSplits)}
	spec.From = time.Date(2024, time.July, 1, 0, 0, 0, 0, time.UTC)
	play(t, func(s *sandbox.Script) {
		s.Frictionless()
		said := openStocksReplay(s, spec)
		s.Expect(said == "", "it said %s", said)
		s.Buy("ACME", `"quantity": 10, "stop_loss": 90`).
			Has("status=open now=2024-07-01T20:00:00Z trades_at=2024-07-02T13:30:00Z")
		advanceClock(s, 24*time.Hour-time.Second).Has("orders.#=0 market_open=true")
		advanceClock(s, time.Second).Has("orders.0.price=102 market_open=false")
		advanceClock(s, 21*time.Hour).Has("now=2024-07-03T17:00:00Z next_open=2024-07-05T13:30:00Z")
		s.Portfolio().Has("dividends=10 equity=10020")
		// The split is known to the market, but its price is not yet.
		advanceClock(s, 48*time.Hour)
		s.Portfolio().Has("positions.0.quantity=10 equity=10020")
		advanceClock(s, 24*time.Hour)
		s.Portfolio().Has("positions.0.quantity=20 equity=10030 open_orders.0.stop_price=45")
		advanceClock(s, api.MaxAdvance).Has("orders.0.price=40 orders.0.quantity=20 now=2024-07-08T20:00:00Z")
		s.Do("verify", "").Has("ok=true")
	})
}

func TestAnOrderBeforeASessionsLateFirstBarDoesNotTradeInThePast(t *testing.T) {
	files := fileOf(t, "ACME", "acme.csv", "2024-07-01T19:58Z,10,10,10,10,5\n2024-07-01T19:59Z,10,10,10,10,5\n"+
		"2024-07-02T13:45Z,11,11,11,11,5\n2024-07-02T13:46Z,12,12,12,12,5\n")
	play(t, func(s *sandbox.Script) {
		s.Frictionless()
		from := time.Date(2024, time.July, 2, 13, 45, 30, 0, time.UTC)
		openStocksReplay(s, service.NewReplay{Files: files, From: from})
		s.Buy("ACME", `"quantity": 1`).Has("status=open trades_at=2024-07-02T13:45:30Z")
		advanceClock(s, time.Hour).Has("orders.0.price=12")
	})
}

func TestABlindStockKeepsItsRealHolidaysAndItsReturn(t *testing.T) {
	spec := service.NewReplay{Files: fileOf(t, "ACME", "acme.csv", acmeDays+acmeSplits), Blind: true}
	play(t, func(s *sandbox.Script) {
		s.Frictionless()
		spec.Name, spec.Market, s.Who.Account = "blind", "stocks", "blind"
		opened, _, err := s.Service.CreateReplay(s.Context, spec)
		must(t, err)
		ticker := regexp.MustCompile(`stocks, (\w+)`).FindStringSubmatch(opened.Summary)[1]
		s.Buy(ticker, `"notional": 1020`).Has("status=open")
		halfDay := advanceClock(s, 45*time.Hour).Has("market_open=false")
		now, _ := time.Parse(time.RFC3339, halfDay.Field("now"))
		halfDay.Has("next_open=" + now.Add(44*time.Hour+30*time.Minute).Format(time.RFC3339))
		advanceClock(s, api.MaxAdvance)
		portfolio := s.Portfolio()
		equity, _ := strconv.ParseFloat(portfolio.Field("equity"), 64)
		s.Expect(math.Abs(equity-(10_000-1020+10+20*41)) < 1e-4, "the equity is %v", equity)
		said := string(portfolio.JSON) + string(s.Do("get_candles", `"symbol": "`+ticker+`"`).JSON)
		s.Expect(!strings.Contains(said, "ACME") && !strings.Contains(said, "2024-"), "it shows %s", said)
		s.Do("verify", "").Has("ok=true")
	})
}

func TestNoToolShowsASplitOrAPriceBeforeItsCandleHasClosed(t *testing.T) {
	receipts := regexp.MustCompile(`"receipt":"\w+"`)
	answers := func(future string) (said string) {
		play(t, func(s *sandbox.Script) {
			s.Frictionless()
			openStocksReplay(s, service.NewReplay{Files: fileOf(t, "ACME", "acme.csv", acmeDays+future)})
			s.Buy("ACME", `"quantity": 10, "stop_loss": 90`)
			advanceClock(s, 4*24*time.Hour-time.Second).Has("now=2024-07-05T19:59:59Z")
			for _, answer := range []sandbox.Answer{
				s.Portfolio(), s.Do("get_orders", ""), s.Do("get_quote", `"symbol": "ACME"`).Has("bid=103"),
				s.Do("get_candles", `"symbol": "ACME", "to": "2024-08-01T00:00:00Z"`).Has("candles.#=3"),
				s.Do("get_candles", `"symbol": "ACME", "interval": "1w"`), s.Sell("ACME", `"quantity": 1`),
			} {
				said += string(receipts.ReplaceAll(answer.JSON, nil)) + "\n"
			}
		})
		return said
	}
	if split, paid := answers(acmeSplits), answers("2024-07-05,80,99,80,99,5,3,1\n"); split != paid {
		t.Errorf("the future shows:\n%s\n%s", split, paid)
	}
}

// randomBars has three weeks of bars, which open at some minutes after each session does. One in ten is missing.
func randomBars(random *rand.Rand, minutes ...int) string {
	text, price := "time,open,high,low,close,volume,dividend,split\n", 100.0
	session := nyse.From(time.Date(2024, time.June, 24, 0, 0, 0, 0, time.UTC))
	for day := range 15 {
		split, dividend := 1.0, 0.0
		if day%5 == 3 {
			split = []float64{2, 0.25, 1.5}[day/5]
		} else if day%4 == 1 {
			dividend = 0.25
		}
		price *= (1 + random.NormFloat64()/100) / split
		for _, minute := range minutes {
			at, opening := session.Opens.Add(time.Duration(minute)*time.Minute), price
			if price *= 1 + random.NormFloat64()/100; session.Holds(at) && (day < 2 || random.IntN(10) > 0) {
				text += fmt.Sprintf("%d,%.2f,%.2f,%.2f,%.2f,9,%v,%v\n",
					at.Unix(), opening, max(opening, price)+0.2, min(opening, price)-0.2, price, dividend, split)
			}
		}
		session = nyse.From(session.Closes)
	}
	return text
}

func TestOneAdvanceOrManyGiveTheSameBooksOfStocks(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	for name, minutes := range map[string][]int{
		"hours from the open":  {0, 60, 120, 180, 240, 300, 360},
		"hours by the clock":   {0, 30, 90, 150, 210, 270, 330},
		"hours less the first": {30, 90, 150, 210, 270, 330},
	} {
		seed := rand.New(rand.NewPCG(uint64(len(name)), 0))
		files := slices.Concat(fileOf(t, "ACME", "a.csv", randomBars(seed, minutes...)),
			fileOf(t, "BRK-B", "b.csv", randomBars(seed, minutes...)))
		events := func(longestStep int) (journal string) {
			play(t, func(s *sandbox.Script) {
				s.Settings("max_daily_loss: 5000")
				from := time.Date(2024, time.June, 24, 22, 0, 0, 0, time.UTC)
				openStocksReplay(s, service.NewReplay{Files: files, From: from})
				s.Buy("BRK.B", `"quantity": 5`).Has("status=open")
				s.Buy("BRK.B", `"quantity": 1, "limit_price": 50, "time_in_force": "day"`).Has("status=open")
				for _, price := range []int{99, 96, 93} {
					s.Buy("ACME", fmt.Sprintf(`"quantity": 3, "limit_price": %d, "time_in_force": "gtc", `+
						`"stop_loss": "4%%", "take_profit": "6%%"`, price)).Has("status=open")
					s.Buy("ACME", fmt.Sprintf(`"quantity": 2, "stop_price": %d`, 206-price)).Has("status=open")
				}
				for finished := "false"; finished == "false"; {
					finished = advanceClock(s, time.Duration(1+random.IntN(longestStep))*time.Second).Field("finished")
				}
				journal = strings.Join(eventsOf(t, s), "\n")
				s.Do("verify", "").Has("ok=true")
			})
			return journal
		}
		if one, many := events(1e9), events(6*3600); one != many || !strings.Contains(one, `"rate"`) {
			t.Errorf("%s:\n%s\n\n%s", name, one, many)
		}
	}
}

// Each equity was worked out from the file's text alone.
func TestHoldingARealStockToTheEndOfItsFile(t *testing.T) {
	for _, c := range []struct{ file, from, quantity, want, says string }{
		{"AAPL_1d_2014_quandl_raw.csv", "", "10", "equity=12327.2 dividends=129.2", ""},
		{"AAPL_1d_2012-2014_split-adjusted.csv", "2014-01-03", "70", "equity=12327.19928", "not applied again"},
		{"CALM_1d_2022-2024_yfinance.csv", "", "10", "equity=10421.4100122070313 dividends=79.21", ""},
		{"EA_15m_2026-05-26_yfinance.csv", "", "10", "equity=10020.35001220703 dividends=1.9", "outside the regular"},
		{"AAPL_1m_2014-06-05_raw.csv", "", "10", "equity=4474.4", "from 645.57 to 92.69 on 2014-06-09, as in a split"},
	} {
		ticker, _, _ := strings.Cut(c.file, "_")
		files := []service.ReplayFile{{Coin: ticker, Path: testkit.Shared(t, "stocks/data/"+c.file)}}
		from, _ := time.Parse(time.DateOnly, c.from)
		play(t, func(s *sandbox.Script) {
			s.Frictionless()
			said := openStocksReplay(s, service.NewReplay{Files: files, From: from})
			s.Expect(strings.Contains(said, c.says) && (said == "") == (c.says == ""), "%s: %s", c.file, said)
			s.Buy(ticker, `"quantity": `+c.quantity)
			advanceClock(s, api.MaxAdvance)
			s.Portfolio().Has(c.want)
		})
	}
}
