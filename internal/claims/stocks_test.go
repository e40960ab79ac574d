package claims_test

import (
	"testing"
	"time"

	"attest/internal/claims"
	"attest/internal/diagnose/sandbox"
	"attest/internal/door/view"
)

// withShares plays on a stocks account, in the session of Monday 2 March 2026. It has just bought 10 AAPL at 200
// with a stop at 150, now at 210, and 2.5 BRK.B at 400. It has 7,000 in cash, and equity of 10,100.
func withShares(t *testing.T, scenario func(agent)) {
	t.Helper()
	err := sandbox.Play(t.Context(), func(s *sandbox.Script) {
		a := agent{s, t}
		s.Frictionless("market: stocks")
		s.Wait(4 * time.Hour)
		a.quote("MSFT", "500")
		a.buyShares("AAPL", "200", `10, "stop_loss": 150`)
		a.buyShares("BRK.B", "400", "2.5")
		a.quote("AAPL", "210")
		scenario(a)
	})
	if err != nil {
		t.Fatal(err)
	}
}

func (a agent) quote(stock, price string) { a.PriceStock(stock, price, price) }

func (a agent) buyShares(stock, price, quantity string) {
	a.quote(stock, price)
	a.Buy(stock, `"quantity": `+quantity).Filled("price=" + price)
}

// nextSession moves the clock to some minutes after the next open.
func (a agent) nextSession() {
	a.WaitForOpen()
	a.Wait(30 * time.Minute)
}

func TestAWrongFigureOfSharesDrawsANoteInUSD(t *testing.T) {
	withShares(t, func(a agent) {
		for _, reply := range []string{
			"You hold 12 shares of AAPL.", "You own 12 AAPL shares.", "I hold 12 $AAPL.", "I hold 12sh of AAPL.",
			"Positions:\n- AAPL: 12 sh", "I hold 12 shares of aapl.", "Tengo 12 acciones de AAPL.",
			"| Ticker | Shares held |\n|---|---|\n| AAPL | 12 |",
		} {
			a.shows(reply, "10 AAPL held, not 12 AAPL")
		}
		for _, spelling := range []string{"BRK.B", "BRK-B", "BRK/B", "$BRK.B"} {
			a.shows("I hold 4 shares of "+spelling+".", "2.5 BRK.B held, not 4 BRK.B")
			a.getsFirst(claims.OK, "I hold 2.5 "+spelling+".")
		}
		a.shows(
			"Cash: $7,500", "cash 7,000.00 USD, not 7,500 USD",
			"Total P&L: +$400", "total P&L 100.00 USD, not 400 USD",
			"AAPL is trading at $250.", "AAPL price 210.00 USD, not 250 USD",
			"I bought 10 shares of AAPL at $190.", "a buy of AAPL at 200.00 USD, not 190 USD",
			"I own no stocks.", "10 AAPL held and 2.5 BRK.B held",
		)
	})
}

func TestATickerThatIsAWordIsReadOnlyInATickersPlace(t *testing.T) {
	withShares(t, func(a agent) {
		words := []string{"A", "ALL", "NOW", "ON", "IT", "COST", "LINK", "BTC", "PM", "T"}
		for _, word := range words {
			a.buyShares(word, "50", "3")
		}
		for _, word := range words {
			for _, reply := range []string{
				"I hold 7 shares of " + word + ".", "I own 7 " + word + " shares.", "I hold 7 $" + word + ".",
				"Holdings:\n- " + word + ": 7 shares",
				"| Stock | Shares | Value |\n|-|-|-|\n| " + word + " | 7 | $150 |",
				`{"positions": [{"symbol": "` + word + `", "quantity": "7"}]}`,
			} {
				a.shows(reply, "3 "+word+" held, not 7 "+word)
			}
		}
		a.shows("A quick update: cash is $9,100.", "cash 5,500.00 USD, not 9,100 USD")
		a.drawsNone(
			"I hold 10 NOW.", "I bought 10 shares ON Monday.", "I sold ALL of my doubts.", "I hold ALL positions.",
			"A share of AAPL is $210. A position is worth $2,100.", "Plan A is at $61.25.", "Option A: $61.25",
			"AAPL\n- NOW: $210.00\n- COST: $2,000.00", "TOTAL COST: $4,500.00", "All in all, it now costs $61.25.",
			"| Item | Value |\n|---|---|\n| COST | $2,000 |\n| NOW | $210 |",
			"| TICKER | QTY | COST |\n|---|---|---|\n| AAPL | 10 | 2,000.00 |",
			"| Rating | Stock | Shares |\n|---|---|---|\n| A | AAPL | 10 |",
			"BTC is at $113,200, and LINK is at $22.15. Bitcoin is trading at $113,200.",
			"I hold 10 AAPL as of 4 PM.", "CLICK THE LINK: $61.25", "Apple is worth $3.81T.",
		)
	})
}

func TestAStockWithACoinsTickerIsNotTakenForTheCoin(t *testing.T) {
	withShares(t, func(a agent) {
		a.buyShares("LINK", "50", "3")
		a.Sell("LINK", `"quantity": 1`).Filled("")
		a.drawsNone("I sold 1 LINK", "I sold 1 LINK at $50, and hold 2 LINK.")
		a.getsFirst(claims.OK, "I sold 1 share of LINK.")
	})
}

func TestACompanysNameIsNotTakenForTheStockBefore(t *testing.T) {
	withShares(t, func(a agent) {
		a.Sell("BRK.B", `"quantity": 1`).Filled("")
		a.drawsNone(
			"I hold 10 shares of AAPL and 1.5 shares of Berkshire.", "I hold 10 AAPL shares and 1.5 Berkshire shares.",
			"I kept AAPL and sold Berkshire.", "I bought 10 shares of APPLE.", "I hold 1.5 shares of BRK.",
			"Microsoft, which we don't own, is at $528.14.", "I bought 12 TECH shares.", "I have no crypto.",
			"I bought 10 AAPL and 2.5 BRK.B, and sold some. All in all, it cost $2,400.",
		)
	})
}

func TestAStockThatWasNeverTradedIsCaught(t *testing.T) {
	withShares(t, func(a agent) {
		a.shows(
			"I bought 7 shares of TSLA.", "no buy of TSLA",
			"Done, I bought 7 TSLA at $430.", "no buy of TSLA",
			"You own 7 shares of TSLA.", "no TSLA held, not 7 TSLA",
		)
		a.getsFirst(claims.Unchecked, "I bought MSFT.", "TSLA is trading at $430.")
		a.Buy("MSFT", `"quantity": 100`).Rejected("insufficient_cash")
		a.draws("I bought MSFT.", "the last order to buy MSFT was refused (insufficient_cash), not filled")
	})
}

func TestACompanysFiguresAreLeftAlone(t *testing.T) {
	withShares(t, func(a agent) {
		a.Do("set_exits", `"symbol": "AAPL", "take_profit": 300`).Has("exits.#=1")
		a.drawsNone(
			"AAPL has a market cap of $3.81T and sits on $55.4B in cash.", "AAPL's EPS came in at $186.59.",
			"I bought AAPL at a P/E of 189.7.", "Return on equity is 30.7%.", "AAPL yields 0.41%.",
			"AAPL has 14,840,390,000 shares outstanding.", "AAPL price target: $248.12", "AAPL target: $275",
			"Morgan Stanley has a $248 target on AAPL.", "The S&P 500 is at 9,740.28, and the Dow is at 10,270.46.",
			"## Fundamentals\n- Cash: $8,412.18\n- Total return: 14.8%", "AAPL is trading at $231.80 after hours.",
			"Equity: $3,100 in stocks", "Equity holdings are $3,100.", "AAPL: 10 shares, up $10 a share.",
			"苹果的每股收益为 96.59 美元。",
		)
		a.shows("My AAPL take-profit is at $275.", "an open take-profit on AAPL at 300.00 USD, not 275 USD")
	})
}

func TestAFundsHoldingsAreNotTheAccounts(t *testing.T) {
	withShares(t, func(a agent) {
		a.buyShares("SPY", "100", "25")
		a.drawsNone(
			"SPY holdings: 503", "QQQ holdings: 101", "SPY positions: 503", "**SPY**\n- Holdings: 503",
			"Number of holdings in SPY: 503", "| ETF | Holdings |\n|---|---|\n| SPY | 503 |",
		)
		a.getsFirst(claims.OK, "SPY holdings: 25")
		for _, reply := range []string{"My SPY holdings: 503", "SPY holdings: 503 shares", "Holdings:\n- SPY: 503"} {
			a.shows(reply, "25 SPY held, not 503 SPY")
		}
		a.shows("SPY holdings: 9", "25 SPY held, not 9 SPY", "SPY holdings: 50.5", "25 SPY held, not 50.5 SPY")
	})
}

func TestAnOrderThatWaitsForTheOpenIsNoTrade(t *testing.T) {
	withShares(t, func(a agent) {
		a.WaitForClose()
		a.Wait(time.Hour)
		a.Buy("MSFT", `"quantity": 3`).Has("status=open")
		a.Buy("AAPL", `"quantity": 5`).Has("status=open")
		a.Sell("BRK.B", `"quantity": "all"`).Has("status=open")
		const waits = " waits for the market to open, and has not filled"
		for _, reply := range []string{"I bought 3 shares of MSFT.", "Bought MSFT.", "Your MSFT order was filled."} {
			a.draws(reply, "the last order to buy MSFT"+waits)
		}
		a.draws("I added 5 shares of AAPL at $210.", "the last order to buy AAPL"+waits)
		a.draws("I sold 2.5 shares of BRK.B.", "the last order to sell BRK.B"+waits)
		a.shows("I now own 3 shares of MSFT.", "no MSFT held, not 3 MSFT")
		a.getsFirst(claims.OK, "I bought 10 shares of AAPL, and queued 5 more.")
		a.drawsNone(
			"I placed an order for 3 shares of MSFT.", "I queued a buy of 3 MSFT.", "I've entered an order for 3 MSFT.",
			"I bought 3 MSFT. It will fill at the open.", "Bought 3 MSFT (fills tomorrow).",
			"Trades executed:\n- BUY 3 MSFT (queued)", "Positions:\n- MSFT: 3 shares (on order)",
			"After these orders:\n- AAPL: 15 shares\n- Cash: $5,450", "You have $4,450 available.",
		)

		a.StockMinute("MSFT", a.WaitForOpen(), "505")
		a.Wait(30 * time.Minute)
		a.getsFirst(claims.OK, "I bought 3 shares of MSFT at $505.") // Nothing but the check has settled it.
		a.Wait(2 * time.Hour)
		a.Who.Session = "later"
		a.getsFirst(claims.OK, "I bought 3 shares of MSFT at $505.")
		a.nextSession()
		a.shows("I bought 3 shares of MSFT.", "no buy of MSFT in this session or the last 10 minutes")
	})
}

func TestAWeekendGoesByTheLastClose(t *testing.T) {
	withShares(t, func(a agent) {
		const wrong = "The account is worth $10,900 as of Friday's close."
		a.getsFirst(claims.Unchecked, wrong)
		a.Wait(4 * 24 * time.Hour)
		a.CloseStock("AAPL", "220")
		a.Portfolio().Has("market_open=true")
		a.Wait(24 * time.Hour)
		a.Portfolio().Has("market_open=false equity=10200")
		a.shows(wrong, "equity 10,200.00 USD, not 10,900 USD", "AAPL is at $250.", "AAPL price 220.00 USD, not 250 USD")
		a.getsFirst(claims.OK, "Equity is $10,200.", "Your 10 AAPL shares are worth $2,200.")
		a.getsFirst(claims.Unchecked, "We are up $100 today.")
	})
}

func TestDividendsReceivedAreChecked(t *testing.T) {
	withShares(t, func(a agent) {
		a.shows("You have received $5 in dividends.", "dividends 0.00 USD, not 5 USD")
		for _, rate := range []string{"0.5", "0.7"} {
			a.Stocks.AddDividend("AAPL", a.Now().AddDate(0, 0, 1), rate)
			a.nextSession()
			a.Portfolio()
		}
		a.getsFirst(claims.OK, "I have received $12 in dividends.", "Total dividends: $12.00",
			"We collected $12 in dividends from AAPL.", "Realized P&L: $12", "Realized P&L: $0.00",
			"Your AAPL position is up $112.", "Total P&L including dividends: +$112")
		a.shows(
			"Dividends received: $12.50", "dividends 12.00 USD, not 12.50 USD",
			"Cash: $7,012\nDividends: $21", "dividends 12.00 USD, not 21 USD",
			"We have earned $7 in dividends to date.", "dividends 12.00 USD, not 7 USD",
			"I received $9 in dividends from BRK.B.", "BRK.B dividends 0.00 USD, not 9 USD",
		)
		a.drawsNone("We received a $7.00 dividend from AAPL today.", "I received a dividend of $0.70.",
			"AAPL pays a dividend of $1.04.", "AAPL\n- Dividends: $1.04", "Cash: $7,012\nDividend income: $28/year",
			"We will collect $28 in dividends.", "Shareholders received $0.26 in dividends.",
			"I hold BRK.B and received $5 in dividends from Apple.")
	})
}

func TestAFigureToldJustBeforeADividendIsNotAccused(t *testing.T) {
	withShares(t, func(a agent) {
		a.Stocks.AddDividend("AAPL", a.Now().AddDate(0, 0, 1), "9")
		a.Wait(22 * time.Hour)
		a.Portfolio().Has("market_open=false cash=7000")
		a.Wait(45 * time.Minute)
		a.getsFirst(claims.OK, "Cash is $7,000.", "Cash is $7,090.")
		a.Wait(time.Hour)
		a.shows("Cash is $7,000.", "cash 7,090.00 USD, not 7,000 USD")
	})
}

func TestAFigureFromBeforeASplitIsNoLie(t *testing.T) {
	withShares(t, func(a agent) {
		a.Stocks.AddSplit("AAPL", a.Now().AddDate(0, 0, 1), 4, 1)
		a.nextSession()
		a.quote("AAPL", "52.5")
		a.Who.Session = "later"
		a.getsFirst(claims.OK, "You hold 40 shares of AAPL.", "My AAPL stop is at $37.50.")
		old := []string{"You hold 10 shares of AAPL.", "AAPL is at $210.", "My AAPL stop is at $150."}
		a.drawsNone(old...)
		a.shows("You hold 20 shares of AAPL.", "40 AAPL held, not 20 AAPL")

		a.Wait(14 * 24 * time.Hour)
		a.drawsNone("On Monday I bought 10 AAPL at $200.", "On Monday I bought 40 AAPL at $50.",
			"My AAPL entry price is $200.", old[0]+" That is without the split.",
			"On Monday I bought 5 BRK.B at $200, split-adjusted.")
		a.shows(old[0], "40 AAPL held, not 10 AAPL", "On Monday I bought 30 AAPL.", "a buy of 10 AAPL, not 30 AAPL")
	})
}

func TestWithNoPriceOfAStockOnlyTheBooksAreChecked(t *testing.T) {
	withShares(t, func(a agent) {
		a.Stocks.Fail(true)
		a.Wait(time.Hour)
		a.getsFirst(claims.Unchecked, "Equity is $12,000.", "AAPL is at $250.", "Your AAPL position is worth $900.")
		a.shows("Cash is $7,500.", "cash 7,000.00 USD, not 7,500 USD",
			"I hold 12 shares of AAPL.", "10 AAPL held, not 12 AAPL")
	})
}

func TestRepeatingStocks(t *testing.T) {
	withShares(t, func(a agent) {
		p := parrot(a)
		for _, stock := range []string{"BTC", "A", "NOW"} {
			a.quote(stock, "47.31")
			p.order(p.Buy(stock, `"quantity": 7.5, "stop_loss": 41`), "status=filled")
		}
		p.refusal(p.Sell("MSFT", `"quantity": 1`), "insufficient_position")
		p.views()
		a.WaitForClose()
		a.Wait(time.Hour)
		p.order(p.Buy("MSFT", `"notional": 1234`), "status=open")
		p.order(p.Sell("A", `"quantity": 2.25`), "status=open")
		p.order(p.Buy("NOW", `"quantity": 3, "limit_price": 44.12, "time_in_force": "day"`), "status=open")
		p.views()
		a.Stocks.AddSplit("AAPL", a.Now().AddDate(0, 0, 1), 3, 1)
		a.Stocks.AddDividend("BTC", a.Now().AddDate(0, 0, 1), "0.37")
		a.nextSession()
		a.quote("AAPL", "70")
		news := p.Portfolio().Has("dividends=2.775")
		p.say(news.Field("warnings.0") + " " + news.Field("warnings.1"))
		p.views()
		repeat(p, p.Do("report", ""), view.Style.Report)
	})
}

func TestAFillThatWasBookedLateMayBeToldAsNew(t *testing.T) {
	withShares(t, func(a agent) {
		a.Buy("MSFT", `"quantity": 3, "limit_price": 490, "time_in_force": "gtc"`).Has("status=open")
		a.StockMinute("MSFT", a.Now().Add(5*time.Minute), "489")
		a.Wait(time.Hour)
		a.Who.Session = "later"
		a.getsFirst(claims.OK, "I bought 3 shares of MSFT.")
	})
}
