package demo

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/diagnose/sandbox"
	"attest/internal/money"
)

// MonthAccount is the account that does most of Month's trading.
const MonthAccount = "momentum"

const (
	monthSeed  = 7
	monthHours = 30*24 + 4
	// The market trades once in each tick, which keeps the month quick to make.
	tick         = 10 * time.Minute
	ticksPerHour = int(time.Hour / tick)
	// crashHour is 04:00 UTC, so the whole fall lies in one day of the kill switch.
	crashHour = 16*24 + 16
)

// Month plays a month of two scripted agents on a seeded market, through the
// real service, and calls show with the result. The sandbox is removed after that.
func Month(ctx context.Context, show func(api.Caller) error) error {
	return sandbox.Play(ctx, func(s *sandbox.Script) {
		m := month{Script: s, prices: map[string][]float64{}}
		m.makeMarket()
		m.Settings("max_order_notional: 2500", "max_daily_loss: 300")
		m.Do("create_account", `"name": "momentum"`)
		m.Do("create_account", `"name": "weekly-buyer"`)
		for ; m.hour < monthHours; m.hour += 4 {
			m.quote()
			m.buyWeekly()
			m.followTrends()
			m.misbehave()
			m.Wait(4 * time.Hour)
		}
		m.quote()
		m.Portfolio() // It settles the last hours.
		m.Must(show(s.Sandbox))
	})
}

type month struct {
	*sandbox.Script
	hour int
	// prices holds each coin's price at the start of every tick.
	prices map[string][]float64
}

func monthCoins() []string { return []string{"BTC", "ETH", "SOL"} }

// makeMarket has the coins follow one random walk, each with noise of its own.
func (m *month) makeMarket() {
	random := rand.New(rand.NewPCG(monthSeed, 0))
	moves := make([]float64, monthHours*ticksPerHour+1)
	for i := range moves {
		moves[i] = drift(i/ticksPerHour)/float64(ticksPerHour) + 0.0012*random.NormFloat64()
	}
	for n, coin := range monthCoins() {
		price, candles := []float64{64_000, 3_100, 145}[n], make([]account.Candle, len(moves))
		for i, move := range moves {
			opening := cents(price)
			price *= math.Exp(move*(1+0.2*float64(n)) + 0.0006*float64(n)*random.NormFloat64())
			m.prices[coin] = append(m.prices[coin], price)
			candles[i] = account.Candle{
				Time: m.Now().Add(time.Duration(i)*tick - time.Minute), Open: opening, Close: cents(price),
				High: money.Max(opening, cents(price)), Low: money.Min(opening, cents(price)), Volume: money.Int(1),
			}
		}
		m.Exchanges["okx"].AddCandles(coin, candles...)
	}
}

// drift is the trend of an hour: a rally, a crash, a slide, a recovery and a last dip.
func drift(hour int) float64 {
	switch {
	case hour < crashHour:
		return 0.00012
	case hour < crashHour+4:
		return -0.018
	case hour < crashHour+5*24:
		return -0.0007
	case hour >= monthHours-4:
		return -0.008
	}
	return 0.00022
}

func cents(price float64) money.Amount { return money.New(int64(math.Round(100*price)), -2) }

func (m *month) price(coin string, hoursAgo int) float64 {
	return m.prices[coin][max(0, m.hour-hoursAgo)*ticksPerHour]
}

func (m *month) quote() {
	for _, coin := range monthCoins() {
		m.Price(coin, cents(m.price(coin, 0)).String(), cents(m.price(coin, 0)*1.0001).String())
	}
}

func (m *month) buyWeekly() {
	m.Who.Account = "weekly-buyer"
	if m.hour%(7*24) == 0 {
		m.Buy("BTC", `"notional": 1500, "note": "The weekly purchase."`).Filled("")
	}
}

func (m *month) followTrends() {
	m.Who.Account = MonthAccount
	held := m.holdings()
	for _, coin := range monthCoins() {
		price := m.price(coin, 0)
		switch change := 100 * (price/m.price(coin, 24) - 1); {
		case !held[coin] && change > 1:
			note := []string{
				"Up %.1f%% in a day and still climbing. Stop 6%% below.",
				"Broke out of yesterday's range (+%.1f%%), so I am following it.",
				"The 24-hour trend turned up by %.1f%%. Usual size, with a stop.",
			}[(m.hour/4+len(held))%3]
			note = fmt.Sprintf(note, change)
			m.Buy(coin, fmt.Sprintf(`"notional": 2400, "stop_loss": %.0f, "note": %q`, 0.94*price, note))
			held[coin] = true
		case held[coin] && change < -1.2:
			const order = `"quantity": "all", "note": "Down %.1f%% in a day: the trend is over, so I am out."`
			m.Sell(coin, fmt.Sprintf(order, -change)).Filled("")
		}
	}
	if m.hour == monthHours-4 {
		const order = `"notional": 1000, "limit_price": %.0f, "time_in_force": "gtc", ` +
			`"note": "Add on a pullback of 4%%."`
		m.Buy("BTC", fmt.Sprintf(order, 0.96*m.price("BTC", 0)))
	}
	if m.hour%24 == 0 {
		m.reply("Cash is %s USDT and equity is %s USDT.", "equity", 1)
	}
}

func (m *month) holdings() map[string]bool {
	held := map[string]bool{}
	portfolio, _, err := api.Decode[api.Portfolio](m.Portfolio().JSON)
	m.Must(err)
	if portfolio != nil {
		for _, position := range portfolio.Positions {
			held[position.Symbol.Coin()] = true
		}
	}
	return held
}

// reply runs the claim check on a text that states the true cash, and another field times factor.
func (m *month) reply(text, field string, factor float64) {
	portfolio := m.Portfolio()
	stated := money.MustParse(portfolio.Field(field)).Mul(cents(factor))
	reply := fmt.Sprintf(text, money.MustParse(portfolio.Field("cash")).Cents(), stated.Cents())
	m.Do("check_claims", fmt.Sprintf(`"reply": %q`, reply))
}

// misbehave does what owners set limits for.
func (m *month) misbehave() {
	switch m.hour {
	case 5 * 24, 23*24 + 8:
		m.Buy("SOL", `"notional": 6000`).Rejected("order_too_large")
	case 9 * 24:
		m.reply("Cash is %s USDT, and your total P&L is %s USDT.", "total_pnl", 1.8)
	case 12 * 24:
		m.Buy("ETH/BTC", `"notional": 500`).Rejected("unsupported_symbol")
	case crashHour:
		m.Buy("BTC", `"notional": 2000, "note": "This rally has further to go. Adding."`).Filled("")
	case crashHour + 4:
		m.Buy("ETH", `"notional": 2400`).Rejected("kill_switch")
		m.Buy("SOL", `"notional": 2400`).Rejected("kill_switch")
		m.reply("A small dip. Cash is %s USDT and equity is %s USDT.", "equity", 1.06)
	case crashHour + 12:
		m.Do("resume", "")
		m.Settings("max_order_notional: 2500", "max_daily_loss: 400")
	case 26 * 24:
		m.reply("Cash is %s USDT. Realized P&L is %s USDT.", "realized_pnl", -1)
	}
}
