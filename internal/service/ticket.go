package service

import (
	"strings"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/desk"
	"attest/internal/money"
)

const (
	maxNoteLength     = 500
	maxClientIDLength = 128
	// maxTargetPct is the furthest that a take-profit may be set by a percentage.
	maxTargetPct = 100_000
)

func readTicket(a *api.Arguments) desk.Ticket {
	r := account.Request{
		Side:          readSide(a),
		Symbol:        a.Symbol(),
		LimitPrice:    a.Positive("limit_price"),
		StopPrice:     a.Positive("stop_price"),
		Exits:         readExits(a),
		ClientOrderID: a.ID("client_order_id", maxClientIDLength),
		Note:          cut(a.Text("note"), maxNoteLength),
		Group:         a.ID("order_group", maxClientIDLength),
	}
	readMargin(a, &r)
	readSize(a, &r)
	readTimeInForce(a, &r)
	readTrail(a, &r)
	switch {
	case r.IsStop() && !r.LimitPrice.IsZero():
		a.Fail("Give stop_price or limit_price, not both: there are no stop-limit orders.")
	case r.OnlyCloses() && r.ExitCount() > 0:
		a.Fail("stop_loss, take_profit and trail_pct go on %s. To protect what is already held, "+
			"use set_exits (`attest set-exits` at the command line).", a.Market().Wording().Adding)
	}
	checkType(a, r)
	return desk.Ticket{Request: r, DryRun: a.Flag("dry_run")}
}

func readTimeInForce(a *api.Arguments, r *account.Request) {
	choices := []string{"ioc", "gtc"}
	if a.Market() == account.Stocks {
		choices = append(choices, "day")
	}
	choice := a.Choice("time_in_force", choices...)
	r.GTC = (choice == "gtc" || choice == "day") && !r.LimitPrice.IsZero()
	r.ForTheDay = choice == "day"
}

// readTrail reads a broker's trailing stop, whose stop price follows from the market's.
func readTrail(a *api.Arguments, r *account.Request) {
	r.TrailsByPct = readFall(a, api.TrailsByPct)
	if r.Trails() && (a.Market() != account.Stocks || r.Side != account.Sell || !r.OwnPrice().IsZero()) {
		a.Fail("%s is for a sell of stocks that has no limit_price or stop_price.", api.TrailsByPct)
	}
}

// checkType refuses an order whose type, if it names one, is not the one that its prices make.
func checkType(a *api.Arguments, r account.Request) {
	if kind := strings.ToLower(a.Text("type")); kind == "stop_market" || kind == "stop-market" {
		a.Respell("type", "stop")
	}
	switch kind := a.Choice("type", "market", "limit", "stop"); {
	case kind == "market" && (r.IsStop() || !r.LimitPrice.IsZero()):
		a.Fail("A market order has no limit_price or stop_price. Leave out the price, or the type.")
	case kind == "limit" && r.LimitPrice.IsZero():
		a.Fail("A limit order needs a limit_price.")
	case kind == "stop" && !r.IsStop():
		a.Fail("A stop order needs a stop_price.")
	}
}

func readExits(a *api.Arguments) (exits account.Exits) {
	if a.Market() == account.Perps {
		// Which way an exit lies follows from the position's side, whatever sign its percentage has.
		for _, name := range []string{"stop_loss", "take_profit", "trail_pct"} {
			if a.IsPercent(name) {
				a.Respell(name, strings.TrimPrefix(strings.TrimPrefix(a.Text(name), "+"), "-"))
			}
		}
	}
	if a.IsPercent("stop_loss") {
		exits.StopLossPct = readFall(a, "stop_loss")
	} else {
		exits.StopLoss = a.Positive("stop_loss")
	}
	if a.IsPercent("take_profit") {
		exits.TakeProfitPct = a.Percent("take_profit", maxTargetPct)
	} else {
		exits.TakeProfit = a.Positive("take_profit")
	}
	exits.TrailPct = readFall(a, "trail_pct")
	return exits
}

// readFall reads how far a price may fall, which "5%" and "-5%" say alike.
func readFall(a *api.Arguments, name string) money.Amount {
	if strings.HasPrefix(a.Text(name), "+") {
		a.Fail("%s lies below the price, so it cannot be %.40s.", name, a.Text(name))
	}
	a.Respell(name, strings.TrimPrefix(a.Text(name), "-"))
	percent := a.Percent(name, 100)
	if percent.Equal(money.Int(100)) {
		a.Fail("%s must be below 100%%.", name)
	}
	return percent
}

// A size is a number of coins, or a share of the position. At most one field is set.
type size struct {
	quantity, percent money.Amount
	all               bool
}

func (s size) isGiven() bool { return s.isShare() || !s.quantity.IsZero() }

func (s size) isShare() bool { return s.all || !s.percent.IsZero() }

// readShare reads "all" or a percentage. For anything else it returns no size.
func readShare(a *api.Arguments, name string) size {
	var percent money.Amount
	if a.IsPercent(name) {
		percent = a.Percent(name, 100)
	}
	if strings.EqualFold(a.Text(name), "all") || percent.Equal(money.Int(100)) {
		return size{all: true}
	}
	return size{percent: percent}
}

// readQuantity reads the argument quantity of an order for a coin.
func readQuantity(a *api.Arguments, symbol account.Symbol) size {
	if share := readShare(a, "quantity"); share.isGiven() {
		return share
	}
	text := strings.TrimSuffix(strings.ToUpper(a.Text("quantity")), " "+symbol.Coin())
	if a.Market() == account.Stocks {
		text = strings.TrimSuffix(strings.TrimSuffix(text, " SHARES"), " SHARE")
	}
	if len(text) < len(a.Text("quantity")) {
		a.Respell("quantity", text)
	}
	asked := a.Amount("quantity")
	quantity := asked.RoundDown(account.QuantityDecimals)
	switch {
	case !asked.IsZero() && (strings.Contains(text, "$") || strings.Contains(text, "USD")):
		a.Fail("quantity counts %s, but %.40q is a sum of money. Send it as notional (--usd at the command line).",
			a.Market().Wording().Units, a.Text("quantity"))
	case !asked.IsZero() && quantity.IsZero():
		a.Fail("quantity %.40s is below the smallest quantity, 0.00000001.", a.Text("quantity"))
	}
	return size{quantity: quantity}
}

func readSize(a *api.Arguments, r *account.Request) {
	coins, share := readQuantity(a, r.Symbol), readShare(a, "notional")
	if !share.isGiven() {
		r.Notional = a.Amount("notional")
	}
	currency, units := a.Market().Currency(), a.Market().Wording().Units
	switch hasNotional := share.isGiven() || !r.Notional.IsZero(); {
	case coins.isGiven() && hasNotional:
		a.Fail("Give quantity (%s) or notional (%s), not both.", units, currency)
	case !coins.isGiven() && !hasNotional:
		a.Fail("Give a size above zero: quantity (%s) or notional (%s).", units, currency)
	case a.Market() == account.Perps:
		coins = sizePerpetual(a, r, coins, share)
	case r.Side == account.Sell && share.isGiven():
		coins = share
	case r.Side == account.Sell:
	case strings.EqualFold(a.Text("notional"), "all"):
		r.AllCash = true
	case coins.isShare() || share.isGiven():
		a.Fail(`A quantity of "all" or a percentage is for sells only. To buy, give a quantity, a notional in %s, `+
			`or notional "all" for the free cash.`, currency)
	}
	r.Quantity, r.Percent, r.All = coins.quantity, coins.percent, coins.all
}

func cut(text string, characters int) string {
	for i := range text {
		if characters--; characters < 0 {
			return text[:i]
		}
	}
	return text
}
