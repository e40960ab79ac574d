package account_test

import (
	"strings"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/money"
)

const sol, eth account.Symbol = "SOLUSDT", "ETHUSDT"

func n(text string) money.Amount { return money.MustParse(text) }

// A desk is an account with 1,000 USDT, no fee or slippage, and SOL at 99 / 100.
type desk struct {
	account.State
	account.Inputs
	progress account.Progress
	t        *testing.T
}

func newDesk(t *testing.T) *desk {
	d := &desk{t: t, Inputs: account.Inputs{
		Now: time.Date(2026, time.March, 2, 12, 0, 0, 0, time.UTC),
		Terms: account.Terms{
			MaxOrderNotional: n("2000"), MaxDailyLoss: n("500"), MaxQuoteAgeSeconds: n("10"),
			FillModel: account.TopOfBook,
		},
		Prices: account.Prices{Quotes: map[account.Symbol]account.Quote{}},
	}}
	d.store(account.Opened{Time: d.Now, Balance: n("1000")})
	d.price(sol, "99", "100")
	return d
}

// store applies events, each of which must also pass an audit.
func (d *desk) store(events ...account.Event) {
	d.t.Helper()
	for _, event := range events {
		if err := d.Audit(event); err != nil {
			d.t.Fatalf("%s fails its audit: %v", event.Kind(), err)
		}
		if err := d.Apply(event); err != nil {
			d.t.Fatalf("%s does not apply: %v", event.Kind(), err)
		}
	}
}

func (d *desk) price(symbol account.Symbol, bid, ask string) {
	d.Prices.Quotes[symbol] = account.Quote{Bid: n(bid), Ask: n(ask), Time: d.Now}
}

// move sets SOL's price and lets the account see it.
func (d *desk) move(price string) {
	d.t.Helper()
	d.price(sol, price, price)
	d.look()
}

// useBook gives SOL one coin at 100 and four at 101 on offer, and nine bid at 99.
func (d *desk) useBook(rules account.PairRules) {
	d.Terms.FillModel = account.WalkBook
	d.Prices.Book = &account.Book{
		Quote: d.Prices.Quotes[sol], Rules: rules,
		Asks: []account.Level{{Price: n("100"), Quantity: n("1")}, {Price: n("101"), Quantity: n("4")}},
		Bids: []account.Level{{Price: n("99"), Quantity: n("9")}},
	}
}

// order places an order written as "buy 2 limit=90 gtc", and expects a status or a
// refusal's code. It returns the reason of a refusal.
func (d *desk) order(text, want string) (reason string) {
	d.t.Helper()
	decision := d.decide(text)
	d.store(decision.Events...)
	var got string
	if decision.Refusal != nil {
		got, reason = string(decision.Refusal.Code), decision.Refusal.Reason
	} else {
		_, status := decision.Accepted.Standing()
		got = string(status)
	}
	if got != want {
		d.t.Fatalf("%s is %s, not %s. %s", text, got, want, reason)
	}
	return reason
}

// decide stores nothing.
func (d *desk) decide(text string) account.Decision {
	r := request(text)
	r.Symbol = d.Market.Symbol(r.Symbol.Coin())
	return account.Decide(d.State, r, d.Inputs)
}

// orders places some orders, written as "buy 2; sell 1 stop=90", none of which may be refused.
func (d *desk) orders(texts string) {
	d.t.Helper()
	for text := range strings.FieldsFuncSeq(texts, func(r rune) bool { return r == ';' }) {
		decision := d.decide(text)
		if decision.Refusal != nil {
			d.t.Fatalf("%s is refused: %s", text, decision.Refusal.Reason)
		}
		d.store(decision.Events...)
	}
}

// A check is an order, and the answer that the manual gives it after some others and a change to the desk.
type check struct {
	name, before      string
	change            func(*desk)
	order, want, says string
}

func runChecks(t *testing.T, newDesk func(*testing.T) *desk, checks []check) {
	for _, c := range checks {
		t.Run(c.name, func(t *testing.T) {
			d := newDesk(t)
			d.orders(c.before)
			if c.change != nil {
				c.change(d)
			}
			d.says(d.order(c.order, c.want), c.says)
		})
	}
}

// look lets the account see the prices as they are, as a read does.
func (d *desk) look() {
	d.t.Helper()
	d.store(account.SettleLive(d.State, d.Prices, d.Terms, d.Now)...)
}

// rejects expects that an event does not apply to the books, and why.
func (d *desk) rejects(event account.Event, why string) {
	d.t.Helper()
	books := d.Clone()
	if err := books.Apply(event); err == nil || !strings.Contains(err.Error(), why) {
		d.t.Errorf("%+v: got %v, want an error that says %q", event, err, why)
	}
}

func (d *desk) equal(what string, got money.Amount, want string) {
	d.t.Helper()
	if !got.Equal(n(want)) {
		d.t.Errorf("%s is %s, not %s", what, got, want)
	}
}

func request(text string) account.Request {
	words := strings.Fields(text)
	r := account.Request{Symbol: sol, Side: account.Side(words[0])}
	amounts := map[string]*money.Amount{
		"usd": &r.Notional, "limit": &r.LimitPrice, "stop": &r.StopPrice, "loss": &r.StopLoss, "profit": &r.TakeProfit,
		"loss%": &r.StopLossPct, "profit%": &r.TakeProfitPct, "trail": &r.TrailPct, "x": &r.Leverage,
	}
	for _, word := range words[1:] {
		switch name, value, named := strings.Cut(word, "="); {
		case named:
			*amounts[name] = n(value)
		case strings.HasSuffix(word, "%"):
			r.Percent = n(strings.TrimSuffix(word, "%"))
		case word == "all":
			r.All = true
		case word == "gtc":
			r.GTC = true
		case word == "cash":
			r.AllCash = true
		case word == "day":
			r.ForTheDay = true
		case word == "reduce":
			r.ReduceOnly = true
		case word == "ETH":
			r.Symbol = eth
		default:
			r.Quantity = n(word)
		}
	}
	return r
}

func (d *desk) has(cash string, open int) {
	d.t.Helper()
	if !d.Cash.Equal(n(cash)) || len(d.Open) != open {
		d.t.Fatalf("cash is %s with %d open orders, not %s with %d", d.Cash, len(d.Open), cash, open)
	}
}

func (d *desk) says(reason, want string) {
	d.t.Helper()
	if !strings.Contains(reason, want) {
		d.t.Errorf("%q does not say %q", reason, want)
	}
}
