package report_test

import (
	"encoding/csv"
	"fmt"
	"math/big"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"testing"
	"time"

	"attest/internal/diagnose/sandbox"
	"attest/internal/service"
	"attest/internal/test/testkit"
)

// The model shares no code with the report. It takes the candles from the files
// and the fills from get_orders, and works out every moment from scratch.
type model struct {
	// candles holds each symbol's closes by their time, in seconds.
	candles  map[string]map[int64]*big.Rat
	interval int64
	fills    []fill
}

type fill struct {
	at                                    int64
	symbol                                string
	sell                                  bool
	quantity, notional, fee, pnl, slipped *big.Rat
}

func rat(text string) *big.Rat {
	r, ok := new(big.Rat).SetString(text)
	if !ok {
		panic("not a number: " + text)
	}
	return r
}

func add(a, b *big.Rat) *big.Rat { return new(big.Rat).Add(a, b) }
func sub(a, b *big.Rat) *big.Rat { return new(big.Rat).Sub(a, b) }
func mul(a, b *big.Rat) *big.Rat { return new(big.Rat).Mul(a, b) }
func pct(a, b *big.Rat) *big.Rat { return mul(new(big.Rat).Quo(a, b), rat("100")) }

func (m *model) load(t *testing.T, symbol, path string) {
	file, err := os.Open(path)
	must(t, err)
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	must(t, err)
	m.candles[symbol] = map[int64]*big.Rat{}
	for _, row := range rows[1:] {
		opened, err := strconv.ParseInt(row[0], 10, 64)
		must(t, err)
		m.candles[symbol][opened/1000+m.interval] = rat(row[4])
	}
}

func (m *model) price(symbol string, at int64) *big.Rat {
	for ; ; at -= m.interval {
		if c, found := m.candles[symbol][at]; found {
			return c
		}
	}
}

func (m *model) readFills(s *sandbox.Script) (fromCandles int) {
	orders := s.Do("get_orders", `"status": "filled", "limit": 500`).Has("next_cursor=null")
	count, _ := strconv.Atoi(orders.Field("orders.#"))
	for i := range count {
		field := func(name string) string { return orders.Field(fmt.Sprintf("orders.%d.%s", i, name)) }
		at, err := time.Parse(time.RFC3339, field("time"))
		s.Must(err)
		f := fill{
			at.Unix(), field("symbol"), field("side") == "sell",
			rat(field("quantity")), rat(field("notional")), rat(field("fee")), rat(field("realized_pnl")), new(big.Rat),
		}
		// Slippage is 5 basis points of the price before it, and a take-profit has none.
		if field("limit_price") == "absent" {
			f.slipped = mul(f.notional, rat(map[bool]string{false: "5/10005", true: "5/9995"}[f.sell]))
		}
		if field("priced_from") == "candle" {
			fromCandles++
		}
		m.fills = append(m.fills, f)
	}
	return fromCandles
}

// worth is the cash that a symbol's fills before a time have brought, and the value of what they left.
func (m *model) worth(symbol string, before, pricedAt int64) (cash, value *big.Rat) {
	cash, held := new(big.Rat), new(big.Rat)
	for _, f := range m.fills {
		if f.symbol == symbol && f.at < before && f.sell {
			cash, held = add(cash, sub(f.notional, f.fee)), sub(held, f.quantity)
		} else if f.symbol == symbol && f.at < before {
			cash, held = sub(cash, add(f.notional, f.fee)), add(held, f.quantity)
		}
	}
	return cash, mul(held, m.price(symbol, pricedAt))
}

func (m *model) figures(from, to int64) map[string]*big.Rat {
	want := map[string]*big.Rat{}
	count := func(name string, amount *big.Rat) {
		if want[name] == nil {
			want[name] = new(big.Rat)
		}
		want[name] = add(want[name], amount)
	}
	peak, exposure := new(big.Rat), new(big.Float).SetPrec(200)
	want["max_drawdown_pct"] = new(big.Rat)
	for at := from; at <= to; at += m.interval {
		equity, inCoins := rat("10000"), new(big.Rat)
		for symbol := range m.candles {
			cash, value := m.worth(symbol, at, at)
			equity, inCoins = add(equity, add(cash, value)), add(inCoins, value)
		}
		peak = slices.MaxFunc([]*big.Rat{peak, equity}, (*big.Rat).Cmp)
		drawdown := pct(sub(peak, equity), peak)
		want["max_drawdown_pct"] = slices.MaxFunc([]*big.Rat{want["max_drawdown_pct"], drawdown}, (*big.Rat).Cmp)
		if want["end_equity"] = equity; at == from {
			want["start_equity"] = equity
		} else {
			exposure.Add(exposure, new(big.Float).SetPrec(200).SetRat(pct(inCoins, equity)))
		}
	}
	sum, _ := exposure.Rat(nil)
	want["average_exposure_pct"] = mul(sum, big.NewRat(m.interval, to-from))
	want["total_pnl"] = sub(want["end_equity"], want["start_equity"])
	want["return_pct"] = pct(want["total_pnl"], want["start_equity"])

	for i, symbol := range []string{"BTCUSDT", "ETHUSDT"}[:len(m.candles)] {
		held := pct(sub(m.price(symbol, to), m.price(symbol, from)), m.price(symbol, from))
		want[fmt.Sprintf("coins.%d.hold_pct", i)] = held
		want[fmt.Sprintf("coins.%d.pnl", i)] = sub(add(m.worth(symbol, to, to)), add(m.worth(symbol, from, from)))
		count("basket_pct", mul(held, big.NewRat(1, int64(len(m.candles)))))
	}
	want["buy_and_hold_pct"] = want["coins.0.hold_pct"]
	for _, f := range m.fills {
		if f.at < from || f.at >= to {
			continue
		}
		count("trades", rat("1"))
		count("fees", f.fee)
		count("slippage", f.slipped)
		if f.sell {
			count("closed_trades", rat("1"))
			count("won_trades", big.NewRat(int64(max(0, f.pnl.Sign())), 1))
		}
	}
	want["win_rate_pct"] = pct(want["won_trades"], want["closed_trades"])
	return want
}

func TestFiguresAgreeWithAModelOnRealCandles(t *testing.T) {
	t.Parallel()
	for _, recording := range []struct {
		name, start string
		interval    time.Duration
		files       map[string]string
		// exits is how far a stop-loss and a take-profit lie from the price.
		exits float64
	}{
		{
			"1h",
			"2020-12-01T00:00:00Z",
			time.Hour,
			map[string]string{"BTC": "BTCUSDT_1h_2020-11-17.csv", "ETH": "ETHUSDT_1h_2020-11-18.csv"},
			0.04,
		},
		{"1m", "2021-02-22T00:00:00Z", time.Minute, map[string]string{"BTC": "BTCUSDT_1m_2021-02-19.csv"}, 0.006},
	} {
		t.Run(recording.name, func(t *testing.T) {
			const seed, steps = 12, 60
			start, err := time.Parse(time.RFC3339, recording.start)
			must(t, err)
			m := &model{candles: map[string]map[int64]*big.Rat{}, interval: int64(recording.interval.Seconds())}
			spec := service.NewReplay{Name: "history", From: start}
			for coin, name := range recording.files {
				path := testkit.Shared(t, "market-data/candles/"+name)
				m.load(t, coin+"USDT", path)
				spec.Files = append(spec.Files, service.ReplayFile{Coin: coin, Path: path})
			}
			play(t, func(s *sandbox.Script) {
				s.Settings("dedupe_window_seconds: 0")
				openReplay(s, spec)
				random, now := rand.New(rand.NewPCG(seed, 0)), start.Unix()
				for range steps {
					coin := []string{"BTC", "ETH"}[random.IntN(len(m.candles))]
					price, _ := m.price(coin+"USDT", now).Float64()
					switch random.IntN(4) {
					case 0:
						s.Sell(coin, `"notional": 600`)
					case 1:
						s.Buy(coin, `"notional": 700`)
					default:
						loss, profit := price*(1-recording.exits), price*(1+recording.exits)
						order := fmt.Sprintf(`"notional": 900, "stop_loss": %.2f, "take_profit": %.2f`, loss, profit)
						s.Buy(coin, order)
					}
					step := (1 + random.Int64N(40)) * m.interval
					s.Do("advance", fmt.Sprintf(`"seconds": %d`, step))
					now += step
				}
				s.Expect(m.readFills(s) > 10, "seed %d fills too few orders from candles", seed)

				whole := s.Do("report", "").
					Has("interval=" + recording.name + " return_pct=" + s.Do("get_pnl", "").Field("return_pct"))
				agree(t, seed, whole, m.figures(start.Unix(), now))
				from, to := start.Unix()+300*m.interval, now-200*m.interval
				agree(t, seed, s.Do("report", between(time.Unix(from, 0), time.Unix(to, 0))), m.figures(from, to))
			})
		})
	}
}

func agree(t *testing.T, seed int, report sandbox.Answer, want map[string]*big.Rat) {
	t.Helper()
	for name, figure := range want {
		got, known := new(big.Rat).SetString(report.Field(name))
		if !known || new(big.Rat).Abs(sub(got, figure)).Cmp(rat("1e-17")) > 0 {
			t.Errorf("seed %d, from %s: %s is %s, and the model has %s",
				seed, report.Field("from"), name, report.Field(name), figure.FloatString(18))
		}
	}
}
