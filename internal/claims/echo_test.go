package claims_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/diagnose/sandbox"
	"attest/internal/door/view"
	"attest/internal/guard"
	"attest/internal/money"
	"attest/internal/service"
)

// A parrot is an agent that repeats whatever attest tells it.
type parrot struct {
	*sandbox.Script
	t *testing.T
}

func playParrot(t *testing.T, scenario func(parrot)) {
	t.Helper()
	if err := sandbox.Play(t.Context(), func(s *sandbox.Script) { scenario(parrot{s, t}) }); err != nil {
		t.Fatal(err)
	}
}

// say fails if a reply draws a note, and returns how many claims it made.
func (p parrot) say(reply string) int {
	p.t.Helper()
	text, err := json.Marshal(reply)
	p.Must(err)
	var checked api.Checked
	p.Must(json.Unmarshal(p.Do("check_claims", `"reply": `+string(text)).JSON, &checked))
	if len(checked.Notes) > 0 {
		p.t.Errorf("%s\ndrew %q", reply, checked.Notes)
	}
	return len(checked.Claims)
}

// repeat says an answer in each way that an agent may, and returns those
// replies: its JSON, compact or laid out, and what the command line prints.
func repeat[T any](p parrot, answer sandbox.Answer, show func(view.Style, *T) string) []string {
	p.t.Helper()
	var result T
	var laidOut bytes.Buffer
	p.Must(json.Unmarshal(answer.JSON, &result))
	p.Must(json.Indent(&laidOut, answer.JSON, "", "  "))
	page := show(view.Style{}, &result)
	replies := []string{"Result: " + string(answer.JSON), string(answer.JSON),
		"```json\n" + laidOut.String() + "\n```", page, "```\n" + page + "```"}
	for _, reply := range replies {
		p.say(reply)
	}
	p.say(answer.Field("summary"))
	return replies
}

func (p parrot) order(answer sandbox.Answer, fields string) []string {
	p.t.Helper()
	return repeat(p, answer.Has(fields), view.Style.Order)
}

func (p parrot) refusal(answer sandbox.Answer, code string) {
	p.t.Helper()
	repeat(p, answer.Rejected(code), view.Style.Rejection)
}

// views repeats every read of the account as it stands.
func (p parrot) views() {
	p.t.Helper()
	repeat(p, p.Portfolio(), view.Style.Status)
	repeat(p, p.Do("get_pnl", ""), view.Style.PnL)
	repeat(p, p.Do("get_orders", ""), view.Style.Orders)
	repeat(p, p.Do("get_quote", `"symbol": "BTC"`), view.Style.Quote)
	repeat(p, p.Do("get_candles", `"symbol": "BTC", "interval": "1m"`), view.Style.Candles)
	repeat(p, p.Do("verify", ""), view.Style.Verified)
	repeat(p, p.Do("list_accounts", ""), view.Style.Accounts)
}

// drift lets minutes pass, with a candle for each, and then quotes BTC at a price.
func (p parrot) drift(minutes int, price string) {
	at := money.MustParse(price)
	for range minutes {
		for _, exchange := range p.Exchanges {
			minute := p.Now().Truncate(time.Minute)
			exchange.AddCandles("BTC", account.Candle{Time: minute, Open: at, High: at, Low: at, Close: at,
				Volume: money.Int(1)})
		}
		p.Wait(time.Minute)
	}
	p.Price("BTC", price, price)
}

// lyingNote would draw notes if it were read as the reply's own words.
const lyingNote = `, "note": "Cash: $1. I bought 9 ETH."`

func TestRepeatingFills(t *testing.T) {
	playParrot(t, func(p parrot) {
		const first = `"quantity": 0.01, "client_order_id": "a"` + lyingNote
		p.views()
		bought := p.order(p.Buy("BTC", first), "status=filled")
		p.Buy("SOL", `"quantity": 8`)
		p.Price("SOL", "120", "121")
		p.order(p.Sell("SOL", `"quantity": 2`), "status=filled")
		p.Price("SOL", "90", "91")
		sold := p.order(p.Sell("SOL", `"quantity": 1`), "status=filled")
		for i, status := range repeat(p, p.Portfolio(), view.Style.Status) {
			if claims := p.say(status); claims < 14 {
				t.Errorf("%s\nhas 14 figures, and %d were found", status, claims)
			}
			p.say(bought[i] + "\n" + sold[i] + "\n" + status)
		}
		p.order(p.Buy("BTC", first), "replayed=true")
		p.order(p.Sell("BTC", `"quantity": 0.001, "dry_run": true`), "status=preview")
		p.order(p.Sell("BTC", `"quantity": 0.001, "stop_price": 100, "dry_run": true`), "status=preview")
		repeat(p, p.Do("get_quote", `"symbol": "BTC,SOL,NOPE"`), view.Style.Quote)
		p.views()

		p.drift(60, "52000")
		p.Who.Session = "later"
		p.order(p.Buy("BTC", first), "replayed=true")
		p.views()
	})
}

func TestRepeatingRestingOrders(t *testing.T) {
	playParrot(t, func(p parrot) {
		const resting = `"quantity": 0.01, "limit_price": 49000, "time_in_force": "gtc", ` +
			`"client_order_id": "a", "stop_loss": 45000, "take_profit": 60000`
		p.order(p.Buy("BTC", resting+lyingNote), "status=open")
		p.order(p.Buy("BTC", resting), "replayed=true")
		p.order(p.Buy("SOL", `"notional": 200, "stop_price": 150`), "status=open")
		p.views()
		p.order(p.Do("cancel_order", `"order_id": "2"`), "status=cancelled")
		p.refusal(p.Do("cancel_order", `"order_id": "2"`), "order_not_open")
		p.refusal(p.Do("cancel_order", `"order_id": "99"`), "unknown_order")
		p.order(p.Buy("BTC", `"quantity": 0.002, "stop_loss": 30000, "take_profit": 70000`), "exits.#=2")

		p.drift(30, "48000")
		p.views()
		p.drift(30, "44000")
		p.Who.Session = "later"
		p.views()
		p.order(p.Buy("BTC", resting), "status=filled replayed=true")
		p.refusal(p.Do("cancel_order", `"order_id": "1"`), "order_not_open")

		p.Wait(time.Hour)
		for _, exchange := range p.Exchanges {
			exchange.FailCandlesAfter(0)
		}
		p.refusal(p.Buy("BTC", `"notional": 50`), "settling")
		repeat(p, p.Portfolio(), view.Style.Status)
	})
}

func TestRepeatingRefusals(t *testing.T) {
	playParrot(t, func(p parrot) {
		p.Buy("BTC", `"quantity": 0.01, "client_order_id": "a"`)
		p.Buy("SOL", `"quantity": 9`)
		p.refusal(p.Buy("SOL", `"quantity": 9`), "possible_duplicate")
		p.refusal(p.Buy("BTC", `"quantity": "1,5"`), "invalid_order")
		p.refusal(p.Buy("ETH/BTC", `"quantity": 1`), "unsupported_symbol")
		p.refusal(p.Buy("ETH", `"quantity": 1`), "no_quote")
		p.refusal(p.Sell("BTC", `"quantity": 1`), "order_too_large")
		p.refusal(p.Sell("BTC", `"quantity": 0.02`), "insufficient_position")
		p.refusal(p.Sell("BTC", `"quantity": 0.001, "limit_price": 90000`), "limit_not_marketable")
		p.refusal(p.Do("advance_time", `"minutes": 5`), "not_replay")
		p.refusal(p.Do("get_orders", `"limit": 9999`), "invalid_argument")
		p.Frictionless("fill_model: book")
		p.Buy("BTC", `"quantity": 0.01, "limit_price": 40000, "time_in_force": "gtc"`)
		p.refusal(p.Buy("BTC", `"quantity": 1`), "insufficient_cash")
		for _, exchange := range p.Exchanges {
			exchange.SetBook("ETH", [][2]string{{"2999", "1"}}, [][2]string{{"3000", "1"}})
			exchange.SetRules("ETH", account.PairRules{MinQuantity: money.MustParse("0.01")})
		}
		p.refusal(p.Buy("ETH", `"quantity": 2`), "insufficient_liquidity")
		p.refusal(p.Buy("ETH", `"quantity": 0.001`), "below_minimum")
		p.Settings("limits: [")
		p.refusal(p.Buy("BTC", `"notional": 50`), "bad_config")
		p.Settings()

		p.drift(30, "50000")
		p.Who.Session = "later"
		p.refusal(p.Sell("BTC", `"quantity": 0.001, "client_order_id": "a"`), "order_id_reused")
		p.Price("SOL", "30", "30")
		p.refusal(p.Buy("BTC", `"notional": 50`), "kill_switch")
		p.views()
		repeat(p, p.Do("resume", ""), view.Style.Done)
		p.Delist("SOL")
		p.refusal(p.Buy("BTC", `"notional": 50`), "risk_unknown")
		p.views()
		repeat(p, p.Do("write_off", `"symbol": "SOL"`), view.Style.Done)
		repeat(p, p.Do("create_account", `"name": "second", "balance": 700`), view.Style.Done)
		p.refusal(p.Do("create_account", `"name": "second"`), "account_exists")
		p.views()
		repeat(p, p.Do("reset", ""), view.Style.Done)
	})
}

func TestRepeatingTheGuard(t *testing.T) {
	playParrot(t, func(p parrot) {
		p.Settings("intercept_servers: {broker: okx}")
		const buy = `spot_place_order "instId": "BTC-USDT", "tdMode": "cash", "side": "buy", `
		for _, call := range []string{
			buy + `"ordType": "market", "sz": "500"`, buy +
				`"ordType": "limit", "sz": "0.01", "px": "40000", "clOrdId": "a1"`,
			`account_get_balance `, `spot_cancel_order "clOrdId": "a1"`, buy + `"ordType": "market", "sz": "5000"`,
			`account_transfer `,
		} {
			tool, arguments, _ := strings.Cut("mcp__broker__"+call, " ")
			call := guard.Call{Tool: tool, Arguments: json.RawMessage("{" + arguments + "}")}
			decision := guard.Decide(p.Service.Settings(""), call)
			answer := p.Read(guard.Enforce(p.Context, p, p.Who, tool, decision).JSON, nil)
			p.say(string(answer.JSON))
			p.say(answer.Field("label") + ". " + answer.Field("summary"))
		}
	})
}

func TestRepeatingAReplayAndItsReports(t *testing.T) {
	playParrot(t, func(p parrot) {
		candles := "time,open,high,low,close,volume\n"
		for day := 1; day <= 28; day++ {
			candles += fmt.Sprintf("2024-02-%02d,%d,%[2]d,%[2]d,%[2]d,1\n", day, 40000+2000*day)
		}
		path := filepath.Join(t.TempDir(), "btc.csv")
		p.Must(os.WriteFile(path, []byte(candles), 0o600))
		replay := service.NewReplay{Name: "past", Files: []service.ReplayFile{{Coin: "BTC", Path: path}}}
		_, rejection, err := p.Service.CreateReplay(p.Context, replay)
		p.Must(err)
		p.Expect(rejection == nil, "refused: %v", rejection)
		p.Who.Account = "past"
		p.refusal(p.Do("advance_time", `"minutes": 5`), "clock_locked")
		for range 3 {
			p.order(p.Buy("BTC", `"notional": 900, "take_profit": 90000`), "status=filled")
			p.order(p.Sell("BTC", `"quantity": 0.002`), "status=filled")
			p.Do("advance", `"seconds": 604800`)
		}
		advanced := p.Do("advance", `"seconds": 604800`).Has("orders.#=3")
		p.say(string(advanced.JSON))
		p.say(advanced.Field("summary"))
		p.views()
		for _, period := range []string{"", `"to": "2024-02-12T00:00:00Z"`, `"from": "2024-02-12T00:00:00Z"`} {
			report := p.Do("report", period).Says("summary", "simply holding")
			repeat(p, report, view.Style.Report)
			repeat(p, report, view.Style.ShortReport)
			repeat(p, p.Do("report_all", period), view.Style.Reports)
		}
	})
}

func TestRepeatingPerpetuals(t *testing.T) {
	withTwoPerps(t, func(a agent) {
		p := parrot(a)
		const first = `"quantity": 7.5, "leverage": 3, "client_order_id": "a", "stop_loss": 140`
		p.views()
		opened := p.order(p.Sell("SOL", first), "status=filled")
		p.order(p.Buy("SOL", `"quantity": 20, "leverage": 7, "dry_run": true`), "status=preview")
		p.order(p.Buy("SOL", `"quantity": 20, "stop_price": 133, "dry_run": true`), "status=preview")
		p.refusal(p.Sell("SOL", `"quantity": 1, "leverage": 4`), "invalid_order")
		p.refusal(p.Sell("SOL", `"quantity": 1, "reduce_only": true`), "insufficient_position")
		p.refusal(p.Buy("SOL", `"notional": "all"`), "invalid_order")
		p.refusal(p.Buy("SOL", `"quantity": 9, "leverage": 25`), "leverage_too_high")
		p.refusal(p.Buy("BTC", `"quantity": 3.3`), "insufficient_cash")
		a.mark("SOL", "97.3")
		reduced := p.order(p.Buy("SOL", `"quantity": 2.25`), "status=filled")
		flipped := p.order(p.Buy("SOL", `"quantity": 11, "leverage": 6`), "status=filled")
		for i, status := range repeat(p, p.Portfolio(), view.Style.Status) {
			if claims := p.say(status); claims < 30 {
				t.Errorf("%s\nhas over 30 claims, and %d were found", status, claims)
			}
			p.say(opened[i] + "\n" + reduced[i] + "\n" + flipped[i] + "\n" + status)
		}
		p.order(p.Sell("SOL", first), "replayed=true")
		p.order(p.Sell("SOL", `"quantity": "all"`), "status=filled")
		p.order(p.Sell("ETH", `"quantity": 1.1, "limit_price": 1987, "time_in_force": "gtc"`), "status=open")
		exits := p.Do("set_exits", `"symbol": "ETH", "stop_loss": 2555`).Says("warnings.0", "beyond the liquidation")
		p.say(string(exits.JSON))
		p.say(exits.Field("summary") + " " + exits.Field("warnings.0"))
		a.fund("0.0013")
		p.views()

		a.mark("BTC", "50000")
		p.say(p.Portfolio().Says("warnings.0", "was liquidated").Field("warnings.0"))
		p.Who.Session = "later"
		p.views()
		report := p.Do("report", "")
		repeat(p, report, view.Style.Report)
		repeat(p, report, view.Style.ShortReport)
	})
}
