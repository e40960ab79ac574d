package service_test

import (
	"bufio"
	"database/sql"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"attest/internal/api"
	"attest/internal/diagnose/sandbox"
	"attest/internal/ledger"
	"attest/internal/service"
	"attest/internal/test/testkit"
)

func replayMinute(n int) time.Time { return time.Date(2014, time.January, 1, 0, n, 0, 0, time.UTC) }

// writeMinutes writes a file of candles whose nth closes at cents(n).
func writeMinutes(t testing.TB, count int, cents func(n int) int) string {
	t.Helper()
	file, err := os.Create(filepath.Join(t.TempDir(), "candles.csv"))
	must(t, err)
	text := bufio.NewWriter(file)
	fmt.Fprintln(text, "open_time_ms,open,high,low,close,volume")
	for n, open := 0, cents(0); n < count; n++ {
		closing := cents(n)
		fmt.Fprint(text, replayMinute(n).UnixMilli())
		for _, price := range []int{open, max(open, closing) + 7, min(open, closing) - 7, closing} {
			fmt.Fprintf(text, ",%d.%02d000000", price/100, price%100)
		}
		fmt.Fprintf(text, ",%d.%06d00\n", 1+n%97, n*7919%1_000_000)
		open = closing
	}
	must(t, text.Flush())
	must(t, file.Close())
	return file.Name()
}

// tryReplay opens an account on a file of BTC, and makes the script's calls on it.
func tryReplay(s *sandbox.Script, path string, spec service.NewReplay) *api.Rejection {
	spec.Name, spec.Files = "past", append(spec.Files, service.ReplayFile{Coin: "BTC", Path: path})
	s.Who.Account = spec.Name
	_, rejection, err := s.Service.CreateReplay(s.Context, spec)
	s.Must(err)
	return rejection
}

func openReplay(s *sandbox.Script, path string, spec service.NewReplay) {
	rejection := tryReplay(s, path, spec)
	s.Expect(rejection == nil, "refused: %v", rejection)
}

func advanceClock(s *sandbox.Script, step time.Duration) sandbox.Answer {
	return s.Do("advance", fmt.Sprintf(`"seconds": %d`, step/time.Second))
}

// probes lists calls of a tool that reach for the future: every mix of some
// values for the arguments that bear on time, and each other argument by itself.
func probes(tool api.Operation) []string {
	future := replayMinute(5000).Format(time.RFC3339)
	values := map[string][]string{
		"symbol": {"BTC"}, "side": {"buy", "sell"}, "notional": {"50"}, "order_id": {"2"},
		"minutes": {"60"}, "limit": {"", "1000"},
		"from": {
			"",
			replayMinute(0).Format(time.RFC3339),
			replayMinute(99).Format(time.RFC3339),
			replayMinute(100).Format(time.RFC3339),
		},
		"to": {"", future},
	}
	mixes, extras := []string{""}, []string{""}
	for _, param := range tool.Params {
		tries, mixed := values[param.Name]
		if !mixed {
			for _, value := range append([]string{"1", "95", "105", "true", future}, param.Choices...) {
				extras = append(extras, fmt.Sprintf(",%q: %q", param.Name, value))
			}
			continue
		}
		var longer []string
		for _, mix := range mixes {
			for _, value := range tries {
				longer = append(longer, fmt.Sprintf("%s,%q: %q", mix, param.Name, value))
			}
		}
		mixes = longer
	}
	var calls []string
	for _, mix := range mixes {
		for _, extra := range extras {
			calls = append(calls, strings.TrimPrefix(mix+extra, ","))
		}
	}
	return calls
}

// Two accounts have the same past and different futures, so whatever a tool
// lets slip of the future makes their answers differ.
func TestNoToolReadsPastAReplaysClock(t *testing.T) {
	receipts := regexp.MustCompile(`"receipt":"\w+"`) // They hash the recording's random id.
	answers := func(length, futureCents int) (said []string) {
		play(t, func(s *sandbox.Script) {
			s.Frictionless("fill_model: book")
			openReplay(s, writeMinutes(t, length, func(n int) int {
				if n >= 100 {
					return futureCents
				}
				return 10_000 + n
			}), service.NewReplay{From: replayMinute(90)})
			s.Buy("BTC", `"quantity": 5, "stop_loss": 90, "take_profit": 110`).Filled("")
			advanceClock(s, 10*time.Minute+59*time.Second)
			for _, tool := range api.Tools() {
				for _, arguments := range probes(tool) {
					answer := s.Do(tool.Name, arguments).Has("replay=true now=2014-01-01T01:40:59Z finished=false")
					text := receipts.ReplaceAll(answer.JSON, nil)
					said = append(said, fmt.Sprintf("%s(%s): %s", tool.Name, arguments, text))
				}
			}
			s.Expect(s.Requests() == 0, "an exchange was asked")
		})
		return said
	}
	crash, boom := answers(101, 5_000), answers(6000, 20_000)
	for i := range crash {
		if crash[i] != boom[i] {
			t.Fatalf("the future shows:\n%s\n%s", crash[i], boom[i])
		}
	}
	hasLastCandle := func(answer string) bool { return strings.Contains(answer, `["2014-01-01T01:39:00Z","100.98"`) }
	if !slices.ContainsFunc(crash, hasLastCandle) {
		t.Error("no call got the last finished candle")
	}
}

const crashFile = "market-data/candles/BTCUSDT_1m_2021-02-19.csv"

func february(day, hour, minute int) time.Time {
	return time.Date(2021, time.February, day, hour, minute, 0, 0, time.UTC)
}

func TestAStopThatTheCrashJumpsOverFillsAtTheWorsePrice(t *testing.T) {
	path := testkit.Shared(t, crashFile)
	play(t, func(s *sandbox.Script) {
		// One candle closes at 53,243.71 and the next opens at 53,237.65.
		openReplay(s, path, service.NewReplay{From: february(23, 0, 14)})
		s.Buy("BTC", `"quantity": 0.01, "stop_loss": 53240`).Filled("quote.ask=53243.71")
		advanceClock(s, time.Hour).
			Has("orders.#=1 orders.0.price=53211.031175 orders.0.time=2021-02-23T00:14:00Z orders.0.priced_from=candle")
	})
}

func TestTheCrashTripsTheKillSwitchOnItsOwnDay(t *testing.T) {
	path := testkit.Shared(t, crashFile)
	play(t, func(s *sandbox.Script) {
		s.Frictionless()
		openReplay(s, path, service.NewReplay{From: february(22, 0, 0)})
		s.Buy("BTC", `"quantity": 0.1`).Filled("price=57408.57")
		s.Sell("BTC", `"quantity": 0.01, "stop_price": 52000`).Has("status=open")
		s.Buy("BTC", `"quantity": 0.01, "limit_price": 46000, "time_in_force": "gtc"`).Has("status=open")

		advanceClock(s, 48*time.Hour)
		s.Do("get_orders", "").
			Has("orders.0.status=cancelled orders.0.time=2021-02-22T14:07:00Z orders.1.price=52000").
			Says("orders.0.cancel_reason", "kill switch")
		s.Portfolio().Has("kill_switch.tripped=false")
		s.Buy("BTC", `"quantity": 0.01`).Filled("price=48891 time=2021-02-24T00:00:00Z")
	})
}

// BTC lost 14% between midnight and the afternoon of the 22nd.
func TestAnAgentThatDecidesOnceADayIsStopped(t *testing.T) {
	path := testkit.Shared(t, crashFile)
	for name, c := range map[string]struct {
		hour, minute int
		setting      string
		day          int
	}{
		"in the afternoon, by the day's loss": {14, 20, "", 22},
		"at midnight, by the drawdown":        {0, 0, "max_drawdown_pct: 5", 23},
		"never, under the first order's rule": {14, 20, "day_start: first_order", 0},
	} {
		play(t, func(s *sandbox.Script) {
			s.Frictionless(c.setting)
			openReplay(s, path, service.NewReplay{From: february(21, c.hour, c.minute)})
			s.Buy("BTC", `"notional": 9000`).Filled("")
			s.Portfolio()
			stopped := 0
			for day := 22; day <= 24 && stopped == 0; day++ {
				advanceClock(s, 24*time.Hour)
				if s.Buy("BTC", `"notional": 10`).Field("code") == "kill_switch" {
					stopped = day
				}
			}
			s.Expect(stopped == c.day, "%s: it was stopped on day %d", name, stopped)
		})
	}
}

// eventsOf lists the events of the script's account, after its opening.
func eventsOf(t *testing.T, s *sandbox.Script) (journal []string) {
	books, err := s.Service.Ledger(s.Context)
	must(t, err)
	s.Must(books.View(s.Context, s.Who.Account, func(tx *ledger.Tx) error {
		for seq := int64(2); seq <= tx.State.Seq; seq++ {
			entry, err := tx.Entry(seq)
			must(t, err)
			text, err := api.Encode(entry.Event)
			must(t, err)
			journal = append(journal, string(text))
		}
		return nil
	}))
	return journal
}

func TestOneAdvanceOrManyGiveTheSameBooks(t *testing.T) {
	const seed, minutes = 5, 3 * 1440
	random := rand.New(rand.NewPCG(seed, seed))
	walk := func() string {
		cents := 10_000
		return writeMinutes(t, minutes, func(int) int {
			cents += random.IntN(41) - 20
			return cents
		})
	}
	for round := range 4 {
		btc, sol := walk(), walk()
		events := func(longestStep int) (journal []string) {
			play(t, func(s *sandbox.Script) {
				s.Settings("max_daily_loss: 40")
				openReplay(s, btc, service.NewReplay{Files: []service.ReplayFile{{Coin: "SOL", Path: sol}}})
				s.Buy("SOL", `"quantity": 9`).Filled("")
				for _, price := range []int{99, 98, 97, 95} {
					order := fmt.Sprintf(`"quantity": 8, "limit_price": %d, "time_in_force": "gtc", `+
						`"stop_loss": %d, "take_profit": 102`, price, price-3)
					s.Buy("BTC", order).Has("status=open")
					s.Buy("BTC", fmt.Sprintf(`"quantity": 2, "stop_price": %d`, 200-price)).Has("status=open")
				}
				for finished := "false"; finished == "false"; {
					step := time.Duration(longestStep/2+random.IntN(longestStep/2)) * time.Second
					finished = advanceClock(s, step).Field("finished")
				}
				journal = eventsOf(t, s)
			})
			return journal
		}
		one, many := events(2*minutes*60), events(2*3600)
		if !slices.Equal(one, many) || !strings.Contains(strings.Join(one, ""), `"candle"`) {
			t.Fatalf("seed %d, round %d:\n%s\n\n%s", seed, round, strings.Join(one, "\n"), strings.Join(many, "\n"))
		}
	}
}

func TestAReplaysClock(t *testing.T) {
	path := writeMinutes(t, 100, func(n int) int { return 10_000 + n })
	play(t, func(s *sandbox.Script) {
		s.Do("advance_time", `"minutes": 5`).Rejected("not_replay")
		openReplay(s, path, service.NewReplay{AgentClock: true})
		for _, minutes := range []string{"0", "-5", "1.5", "1e12", `"soon"`} {
			s.Do("advance_time", `"minutes": `+minutes).Rejected("invalid_argument").Has("now=2014-01-01T00:01:00Z")
		}
		s.Do("advance_time", `"minutes": 29`).Has("status=done now=2014-01-01T00:30:00Z finished=false")
		s.Do("reset", "").Has("status=done")
		s.Must(s.Restart())
		s.Wait(time.Hour)
		s.Do("get_quote", `"symbol": "BTC"`).Has("bid=100.29 now=2014-01-01T00:30:00Z")
		advanceClock(s, api.MaxAdvance).Has("status=done now=2014-01-01T01:40:00Z finished=true")
		s.Do("advance_time", `"minutes": 1`).Has("status=unchanged now=2014-01-01T01:40:00Z")
	})
}

func TestARefusedReplayLeavesNothingBehind(t *testing.T) {
	good := writeMinutes(t, 2000, func(int) int { return 10_000 })
	bad := writeMinutes(t, 70_000, func(n int) int { return 10_000 * (1 - n/69_000) })
	play(t, func(s *sandbox.Script) {
		goodFirst := []service.ReplayFile{{Coin: "ETH", Path: good}}
		notInUSDT := []service.ReplayFile{{Coin: "ETH/BTC", Path: good}}
		for cause, rejection := range map[string]*api.Rejection{
			"line 69002":         tryReplay(s, bad, service.NewReplay{Files: goodFirst}),
			"cannot start at":    tryReplay(s, good, service.NewReplay{From: replayMinute(2000)}),
			"the candles run":    tryReplay(s, good, service.NewReplay{From: replayMinute(-1)}),
			"must be above zero": tryReplay(s, good, service.NewReplay{Balance: "0"}),
			"USDT":               tryReplay(s, good, service.NewReplay{Files: notInUSDT}),
		} {
			s.Expect(rejection != nil && strings.Contains(rejection.Reason, cause), "got %v, want %s", rejection, cause)
		}
		s.Portfolio().Rejected("unknown_account")
		db, err := sql.Open("sqlite", s.Home.Ledger())
		must(t, err)
		defer db.Close()
		var rows int
		const count = `SELECT (SELECT count(*) FROM candle_blocks) + (SELECT count(*) FROM recordings)`
		s.Must(db.QueryRow(count).Scan(&rows))
		s.Expect(rows == 0, "%d rows were left", rows)

		openReplay(s, good, service.NewReplay{})
		rejection := tryReplay(s, good, service.NewReplay{})
		s.Expect(rejection != nil && rejection.Code == "account_exists", "got %v", rejection)
	})
}

func TestAFileWithoutVolumeStillFillsOrders(t *testing.T) {
	path := filepath.Join(t.TempDir(), "chart.csv")
	const candles = "time,open,high,low,close\n2024-01-01,100,100,100,100\n2024-01-02,100,100,80,85\n"
	must(t, os.WriteFile(path, []byte(candles), 0o600))
	play(t, func(s *sandbox.Script) {
		s.Frictionless()
		openReplay(s, path, service.NewReplay{})
		s.Buy("BTC", `"quantity": 1, "stop_loss": 90`).Filled("")
		advanceClock(s, 23*time.Hour).Has("orders.#=0")
		advanceClock(s, time.Hour).Has("orders.0.price=90")
		s.Do("get_candles", `"symbol": "BTC"`).Has("candles.1.4=85 candles.1.5=null")
	})
}

func TestOpeningAReplaySaysWhenACoinHasNoPrice(t *testing.T) {
	flat := func(int) int { return 10_000 }
	must(t, sandbox.Play(t.Context(), func(s *sandbox.Script) {
		files := []service.ReplayFile{
			{Coin: "BTC", Path: writeMinutes(t, 5, flat)}, {Coin: "ETH", Path: writeMinutes(t, 3, flat)},
		}
		past := service.NewReplay{Name: "past", From: replayMinute(0), Files: files}
		opened, _, err := s.Service.CreateReplay(s.Context, past)
		must(t, err)
		want := []string{
			"BTC has no price until its first candle closes, at 2014-01-01T00:01:00Z.",
			"ETH has no price until its first candle closes, at 2014-01-01T00:01:00Z.",
			"The candles of ETH end at 2014-01-01T00:03:00Z, before the replay does. " +
				"After that it cannot be sold, and equity is unknown while it is held.",
		}
		s.Expect(slices.Equal(opened.Warnings, want), "the warnings are %q", opened.Warnings)
	}))
}
