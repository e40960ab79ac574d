package service_test

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"attest/internal/api"
	"attest/internal/diagnose/sandbox"
	"attest/internal/money"
	"attest/internal/service"
	"attest/internal/test/testkit"
)

func fileOf(t *testing.T, coin, name, text string) []service.ReplayFile {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return []service.ReplayFile{{Coin: coin, Path: path}}
}

func threeDays(t *testing.T, coin, name string) []service.ReplayFile {
	return fileOf(t, coin, name,
		"2024-01-01,100,100,100,100,5\n2024-01-02,100,110,100,110,5\n2024-01-03,110,120,110,120,5")
}

// eightHourly has a rate for each of the three days' funding times.
func eightHourly(t *testing.T, rate string) []service.ReplayFile {
	var text string
	for hour := 0; hour <= 72; hour += 8 {
		text += time.Date(2024, time.January, 1, hour, 0, 0, 0, time.UTC).Format(time.RFC3339) + "," + rate + "\n"
	}
	return fileOf(t, "BTC", "rates.csv", text)
}

// openPerpsReplay makes the script's calls on a new account, and returns its warnings or its refusal.
func openPerpsReplay(s *sandbox.Script, name string, spec service.NewReplay) string {
	if spec.Name, s.Who.Account = name, name; spec.Market == "" {
		spec.Market = "perps"
	}
	opened, rejection, err := s.Service.CreateReplay(s.Context, spec)
	if s.Must(err); rejection != nil {
		return rejection.Reason
	} else if opened == nil {
		return ""
	}
	return strings.Join(opened.Warnings, "\n")
}

func TestFundingInsideACandleIsPaidAsTheClockPassesIt(t *testing.T) {
	spec := service.NewReplay{Files: threeDays(t, "BTC", "days.csv"), Funding: eightHourly(t, "0.001")}
	play(t, func(s *sandbox.Script) {
		s.Frictionless()
		said := openPerpsReplay(s, "past", spec)
		s.Expect(said == "", "it said %s", said)
		s.Buy("BTC", `"quantity": 10`).Filled("warnings.#=0")
		s.Do("get_quote", `"symbol": "BTC"`).Has("funding_rate=0.001 funding_time=2024-01-02T08:00:00Z")
		advanceClock(s, 8*time.Hour-time.Second)
		s.Do("get_pnl", "").Has("funding_paid=0")
		advanceClock(s, time.Second)
		s.Do("get_pnl", "").Has("funding_paid=1")
		s.Buy("BTC", `"quantity": 10`).Filled("")
		advanceClock(s, 16*time.Hour)
		s.Do("get_pnl", "").Has("funding_paid=5.2") // 20 coins at 100, and at the day's close of 110.
		advanceClock(s, api.MaxAdvance)
		s.Do("get_pnl", "").Has("funding_paid=12")
		s.Do("verify", "").Has("ok=true")
	})
}

func TestOrdersAndFundingInsideLongCandlesAreTheSameInOneStepOrMany(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for round := range 4 {
		var candles, rates string
		for day, price := 1, 100; day <= 12; day++ {
			opening, date := price, fmt.Sprintf("2024-01-%02d", day)
			if day > 1 {
				price += random.IntN(9) - 4
			}
			candles += fmt.Sprintf("%s,%d,%d,%d,%d,5\n",
				date, opening, max(opening, price)+2, min(opening, price)-2, price)
			for hour := 0; hour < 24; hour += 8 {
				rates += fmt.Sprintf("%s %02d:00,%de-4\n", date, hour, random.IntN(21)-12)
			}
		}
		spec := service.NewReplay{
			Files: fileOf(t, "BTC", "days.csv", candles), Funding: fileOf(t, "BTC", "rates.csv", rates),
		}
		events := func(longestStep time.Duration) (journal []string) {
			play(t, func(s *sandbox.Script) {
				s.Frictionless("max_daily_loss: 5000")
				openPerpsReplay(s, "past", spec)
				const order = `"quantity": %d, "limit_price": %d, "leverage": 10, "time_in_force": "gtc"`
				for i, price := range []int{99, 95, 91} {
					s.Buy("BTC", fmt.Sprintf(order, i+1, price)).Has("status=open")
					s.Sell("BTC", fmt.Sprintf(order, i+1, 202-price)).Has("status=open")
				}
				for finished := "false"; finished == "false"; {
					step := time.Second + time.Duration(random.Int64N(int64(longestStep)))
					finished = advanceClock(s, step).Field("finished")
				}
				s.Do("verify", "").Has("ok=true")
				journal = eventsOf(t, s)
			})
			return journal
		}
		one, many := strings.Join(events(api.MaxAdvance), "\n"), strings.Join(events(15*time.Hour), "\n")
		if one != many || !strings.Contains(one, `"paid"`) {
			t.Fatalf("round %d:\n%s\n\n%s", round, one, many)
		}
	}
}

func TestTheLongestFiguresOfTheFilesFitTheJournal(t *testing.T) {
	const price = "0.0000123456789012345678"
	row := strings.Repeat(","+price, 4) + "\n"
	spec := service.NewReplay{
		Files:   fileOf(t, "1000BTC", "days.csv", "2024-01-01"+row+"2024-01-02"+row),
		Funding: eightHourly(t, "1.23456789012345678e-23%"),
	}
	play(t, func(s *sandbox.Script) {
		openPerpsReplay(s, "past", spec)
		s.Buy("BTC", `"notional": 100, "leverage": 3`).Filled("")
		advanceClock(s, 24*time.Hour).Has("status=done")
		s.Must(s.Restart())
		s.Sell("BTC", `"quantity": "all"`).Filled("")
		s.Do("verify", "").Has("ok=true")
	})
}

func TestOnlyReplaysWithTheSameFundingShareARecording(t *testing.T) {
	days := threeDays(t, "BTC", "days.csv")
	play(t, func(s *sandbox.Script) {
		var recordings []string
		for i, funding := range [][]service.ReplayFile{
			eightHourly(t, "0.001"), eightHourly(t, "0.1%"), eightHourly(t, "0.0002"), nil,
		} {
			openPerpsReplay(s, fmt.Sprint("past", i), service.NewReplay{Files: days, Funding: funding})
			replay, _, err := s.Service.CheckReplay(s.Context, s.Who.Account)
			s.Must(err)
			recordings = append(recordings, replay.Recording)
		}
		distinct := slices.Compact(slices.Sorted(slices.Values(recordings)))
		s.Expect(recordings[0] == recordings[1] && len(distinct) == 3, "the recordings are %v", recordings)
	})
}

func TestAMissingFundingFileIsToldWhereItMatters(t *testing.T) {
	spec := service.NewReplay{
		Files:   slices.Concat(threeDays(t, "BTC", "btc.csv"), threeDays(t, "ETH", "eth.csv")),
		Funding: eightHourly(t, "0.001"),
	}
	const warning = "no funding file for ETH, so funding is zero"
	play(t, func(s *sandbox.Script) {
		said := openPerpsReplay(s, "past", spec)
		s.Expect(strings.Contains(said, warning), "it said %s", said)
		s.Buy("BTC", `"quantity": 1`).Filled("warnings.#=0")
		s.Portfolio().Has("warnings.#=0")
		s.Do("get_quote", `"symbol": "ETH"`).Has("warnings.#=0 funding_rate=absent")
		s.Sell("ETH", `"quantity": 2`).Filled("").Says("warnings.0", warning)
		s.Portfolio().Says("warnings.0", warning)
		s.Do("get_pnl", "").Says("warnings.0", warning)
		s.Buy("ETH", `"quantity": 1`).Filled("warnings.#=0")
		s.Buy("ETH", `"quantity": "all"`).Filled("warnings.#=0")
		s.Do("get_pnl", "").Has("warnings.#=0")
		s.Do("report", "").Says("warnings.0", warning)
	})
}

func TestFilesThatDoNotSuitAReplayOfPerpetualsAreNamed(t *testing.T) {
	btc, rates := threeDays(t, "BTC", "days.csv"), eightHourly(t, "0.001")
	early := fileOf(t, "BTC", "rates.csv", "2024-01-02 00:00,0.0001\n2024-01-02 08:00,0.0001\n")
	play(t, func(s *sandbox.Script) {
		for want, spec := range map[string]service.NewReplay{
			"Only perpetuals have funding":  {Files: btc, Funding: rates, Market: "spot"},
			"BTC, which has no candles":     {Files: threeDays(t, "ETH", "days.csv"), Funding: rates},
			"Give it to --funding":          {Files: rates},
			"Give it to --replay":           {Files: btc, Funding: btc},
			"--replay 1000PEPE=FILE":        {Files: threeDays(t, "PEPE", "1000PEPEUSDT-1d-2024-01.csv")},
			"has prices for lots of 1000 P": {Files: threeDays(t, "PEPE", "hyperliquid_kPEPE.csv")},
			"--replay 1000000MOG=FILE":      {Files: threeDays(t, "1000MOG", "1000000MOGUSDT.csv")},

			"no rate between 2024-01-02T08:00:00Z and 2024-01-04T00:00:00Z": {Files: btc, Funding: early},
		} {
			said := openPerpsReplay(s, "past"+strconv.Itoa(len(want)), spec)
			s.Expect(strings.Contains(said, want), "got %q, want %q", said, want)
		}
	})
}

func TestCandlesOfAThousandCoinsAreConverted(t *testing.T) {
	for _, coin := range []string{"1000PEPE", "kPEPE", "1000pepeusdt"} {
		rates := eightHourly(t, "0.001")
		rates[0].Coin = "PEPE"
		spec := service.NewReplay{Files: threeDays(t, coin, "1000PEPEUSDT-1d.csv"), Funding: rates}
		play(t, func(s *sandbox.Script) {
			s.Frictionless()
			said := openPerpsReplay(s, "past", spec)
			s.Expect(strings.Contains(said, "lots of 1000 PEPE, so its prices and volumes were converted"), "%s", said)
			s.Do("get_candles", `"symbol": "PEPE"`).Has("candles.0.4=0.1 candles.0.5=5000")
			s.Buy("PEPE", `"quantity": 10000`).Filled("symbol=PEPE-PERP notional=1000")
			advanceClock(s, 8*time.Hour)
			s.Do("get_pnl", "").Has("funding_paid=1")
		})
	}
}

func readTable(t *testing.T, path string) [][]string {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	rows, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	must(t, err)
	return rows[1:]
}

// fundingOfOneCoin sums rate × close over a file's funding times, from its first close on.
func fundingOfOneCoin(t *testing.T, candles, rates string) (sum money.Amount) {
	minuteOf := func(milliseconds string) int64 {
		n, err := strconv.ParseInt(milliseconds, 10, 64)
		must(t, err)
		return n / 60_000
	}
	closes := map[int64]money.Amount{}
	for _, row := range readTable(t, candles) {
		closes[minuteOf(row[0])+1] = money.MustParse(row[4])
	}
	for _, row := range readTable(t, rates) {
		sum = sum.Add(closes[minuteOf(row[0])].Mul(money.MustParse(row[1])))
	}
	return sum
}

// LAYER fell by two thirds, while its funding went from every four hours to every hour.
func TestRealFundingIsTheSameInOneStepOrMany(t *testing.T) {
	var spec service.NewReplay
	sizes := map[string]string{"BTC": "0.01", "ETH": "-0.5", "LAYER": "-100"}
	var want money.Amount
	for coin, size := range sizes {
		candles := testkit.Shared(t, "perpetuals/data/binance_"+coin+"USDT_1m_2025-05-05.csv")
		rates := testkit.Shared(t, "perpetuals/data/binance_"+coin+"USDT_funding_2025-05-05.csv")
		spec.Files = append(spec.Files, service.ReplayFile{Coin: coin, Path: candles})
		spec.Funding = append(spec.Funding, service.ReplayFile{Coin: coin, Path: rates})
		want = want.Add(fundingOfOneCoin(t, candles, rates).Mul(money.MustParse(size)))
	}
	random := rand.New(rand.NewPCG(1, 1))
	var books []string
	for _, longestStep := range []time.Duration{api.MaxAdvance, 5 * time.Hour} {
		play(t, func(s *sandbox.Script) {
			s.Frictionless("max_daily_loss: 5000")
			said := openPerpsReplay(s, "past", spec)
			s.Expect(said == "", "it said %s", said)
			s.Buy("BTC", `"quantity": 0.01, "leverage": 5`).Filled("")
			s.Sell("ETH", `"quantity": 0.5`).Filled("")
			s.Sell("LAYER", `"quantity": 100, "leverage": 2`).Filled("")
			for finished := "false"; finished == "false"; {
				step := time.Second + time.Duration(random.Int64N(int64(longestStep)))
				finished = advanceClock(s, step).Field("finished")
			}
			s.Do("get_pnl", "").Has("funding_paid=" + want.String())
			s.Do("verify", "").Has("ok=true")
			portfolio := s.Portfolio().Has("positions.#=3")
			books = append(books, portfolio.Field("equity"), portfolio.Field("positions.2.liquidation_price"))
		})
	}
	if !slices.Equal(books[:2], books[2:]) {
		t.Errorf("the books are %v", books)
	}
}
