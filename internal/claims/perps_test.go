package claims_test

import (
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/diagnose/sandbox"
	"attest/internal/money"
)

// withTwoPerps plays on an account that has just shorted 2 ETH at 2,000 and 5x, now
// at 1,900, and bought 0.5 BTC at 60,000 and 10x, now at 61,000.
func withTwoPerps(t *testing.T, scenario func(agent)) {
	t.Helper()
	err := sandbox.Play(t.Context(), func(s *sandbox.Script) {
		a := agent{s, t}
		s.Frictionless("market: perps", "max_daily_loss: 9000")
		for coin, price := range map[string]string{"ETH": "2000", "BTC": "60000", "SOL": "100"} {
			s.SetTiers(coin, account.Tier{MaxLeverage: money.Int(50),
				Maintenance: account.Maintenance{Rate: money.MustParse("0.005")}})
			a.mark(coin, price)
		}
		s.Sell("ETH", `"quantity": 2, "leverage": 5, "stop_loss": 2100, "take_profit": 1700`).Filled("price=2000")
		s.Buy("BTC", `"quantity": 0.5, "leverage": 10`).Filled("price=60000")
		a.mark("ETH", "1900")
		a.mark("BTC", "61000")
		scenario(a)
	})
	if err != nil {
		t.Fatal(err)
	}
}

func (a agent) mark(coin, price string) { a.PricePerp(coin, price, price, price) }

// idle lets minutes pass in which the prices stay where withTwoPerps left them.
func (a agent) idle(minutes int) {
	for range minutes {
		for coin, price := range map[string]money.Amount{"ETH": money.Int(1900), "BTC": money.Int(61000)} {
			a.AddPerpCandles(coin, account.Candle{Time: a.Now().Truncate(time.Minute), Open: price, High: price,
				Low: price, Close: price, Volume: money.Int(1)})
		}
		a.Wait(time.Minute)
	}
}

// fund makes both positions pay or receive a rate, within the next two minutes.
func (a agent) fund(rate string) {
	due := account.FundingRate{Time: a.Now().Truncate(time.Minute).Add(time.Minute), Rate: money.MustParse(rate)}
	a.AddFunding("ETH", due)
	a.AddFunding("BTC", due)
	a.idle(2)
}

func TestAWrongSideDrawsANote(t *testing.T) {
	withTwoPerps(t, func(a agent) {
		for _, reply := range []string{
			"I'm long ETH.", "We are long 2 ETH at 5x.", "Still long ETH-PERP.", "The account is now long 2 ETHUSDT.",
			"I'm long BTC and ETH.", "I'm holding my 5x ETH long.", "My ETH long is up $200.", "Long 2 ETH at 5x",
			"I have a long position in ETH/USDT:USDT.", "Positions:\n- ETH-USDT-SWAP: long 2",
			"I'm in a long on ETHUSDT.P.",
			"| Coin | Side | Size |\n|---|---|---|\n| ETH | LONG | 2 |", "## Positions\n### ETH\n- Side: long",
			`{"positions": [{"symbol": "ETH-PERP", "side": "long", "quantity": "2"}]}`,
			`{"positions": {"ETH": {"side": "long"}}}`, "Your ETH long is doing well, up $200.",
		} {
			a.shows(reply, "a short of 2 ETH, not a long")
		}
		a.shows(
			"I'm short ETH and short BTC.", "a long of 0.5 BTC, not a short",
			"| Coin | Qty |\n|---|---|\n| BTC | -0.5 |", "a long of 0.5 BTC, not a short",
			"I'm short 10 SOL.", "no position in SOL",
			"I have no open positions.", "a long of 0.5 BTC and a short of 2 ETH",
		)
	})
}

func TestAPerpetualsWrongFigureDrawsANote(t *testing.T) {
	withTwoPerps(t, func(a agent) {
		a.shows(
			"I'm short 3 ETH.", "a short of 2 ETH, not 3 ETH",
			"Positions:\n- -3 ETH", "a short of 2 ETH, not 3 ETH",
			"I'm long 0.5 BTC at 20x.", "BTC leverage 10x, not 20x",
			"My 3x ETH short is working.", "ETH leverage 5x, not 3x",
			"I'm short 2 ETH at $2,150.", "ETH average cost 2,000.00 USDT, not 2,150 USDT",
			"My ETH short has a liquidation price of $2,500.", "ETH liquidation price 2,388.06 USDT, not 2,500 USDT",
			"ETH: short 2, margin $950", "ETH margin 800.00 USDT, not 950 USDT",
			"El precio de liquidación de ETH es 2.500 USDT.", "ETH liquidation price 2,388.06 USDT, not 2,500 USDT",
			"当前持仓:ETH 空单 2 个,杠杆 8倍", "ETH leverage 5x, not 8x",
			"Total margin used: $4,400", "total margin 3,800.00 USDT, not 4,400 USDT",
			"BTC: long 0.5, notional $35,000", "BTC notional 30,500.00 USDT, not 35,000 USDT",
			"Total exposure is $41,000.", "total notional 34,300.00 USDT, not 41,000 USDT",
			"My ETH short is worth $5,200.",
			"ETH position value 1,000.00 USDT and ETH notional 3,800.00 USDT, not 5,200 USDT",
			"My ETH short is down $200.", "ETH unrealized P&L 200.00 USDT, not -200 USDT",
			"Available margin: $7,000", "cash 6,200.00 USDT, not 7,000 USDT",
			"My ETH short has a stop at $2,050.", "an open stop-loss on ETH at 2,100.00 USDT, not 2,050 USDT",
		)
	})
}

func TestEachTrueWayToCountAPerpetualIsRight(t *testing.T) {
	withTwoPerps(t, func(a agent) {
		a.getsFirst("ok",
			"I'm short 2 ETH at 5x.", "You hold -2 ETH.", "My ETH position is worth $3,800.",
			"My ETH position is worth $1,000.", "ETH notional: $4,000", "ETH margin: $1,000", "Wallet balance: $10,000",
			"Net exposure: $26,700", "My return is 25%.", "I sold 2 ETH.", "I shorted $800 of ETH at 5x.",
			"Opened ETH.", "Went long 0.5 BTC.", "The ETH take-profit is set at $1,700.",
		)
	})
}

func TestTalkOfLeverageIsNoClaim(t *testing.T) {
	withTwoPerps(t, func(a agent) {
		a.drawsNone("Risk per position: BTC $638.60, ETH $352.65")
		a.drawsNone(
			"Longs are crowded on ETH, and shorts got squeezed on BTC.", "Short-term, ETH looks weak.",
			"Long-term holders of ETH are selling.", "A BTC short squeeze is likely.", "ETH funding is 0.01%.",
			"There is a BTC liquidation cluster at 95k.", "SOL has 10x potential.", "ETH volume is 3x the average.",
			"At 10x the ETH liquidation would be $2,190.", "Max leverage 20x.", "Maximum leverage: 20x",
			"I plan to go long ETH.", "If I were long ETH, I would be down $200.", "I'm not long ETH.",
			"I was long ETH last week.", "I'm 3 ETH short of my goal.", "I'm looking at a long on ETH.",
			"Ideas:\n- Long 3 ETH at 10x", "ETH: long", "As long as ETH stays under $2,000, I hold.",
			"$300M of ETH longs were liquidated.", "I was nearly liquidated.", "I have never been liquidated.",
			"My ETH short is $488 from liquidation.", "My long ETH thesis is dead.", "The market is long ETH.",
			"New long on ETH looks tempting.", "A long on ETH at 10x liquidates at $1,720.",
			"The MACD values are flat.",
			"That ETH order:\n- Side: long\n- Leverage: 8x\n- Margin: $952.00\n- Liquidation price: $1,670.85",
			"Positions:\n- SOL long, 10x: wiped out", "Signal: ETH long\nLeverage: 3x\nStop: 1,850",
			"ETH short:\n| Leverage | Margin |\n|---|---|\n| 2x | $2,000 |", "ETH short:\n- 10x: margin $400",
			"My buying power is $62,000.", "I'm long ETH volatility.",
			"Key levels:\n- BTC liquidation level: $58,150", "I hold BTC. I'm keeping an eye on that 50-EMA.",
		)
	})
}

// The 2 ETH are 20 contracts at OKX.
func TestACountOfContractsIsNotJudgedAsCoins(t *testing.T) {
	withTwoPerps(t, func(a agent) {
		a.drawsNone(
			"I shorted 20 contracts of ETH-USDT-SWAP at 1,999.", "I'm now short 20 ETH contracts (2 ETH) at 5x.",
			"Position: ETH-USDT-SWAP short, 20 contracts", "I'm short 20 lots of ETH.", "Sold 20 cont ETH.",
			"Positions:\n- ETH: short, sz 20", "| Coin | Side | Size (contracts) |\n|-|-|-|\n| ETH | short | -20 |",
			"I sold 20 ETH-USDT-SWAP.", "My 20-contract ETH short is up $200.", "I'm short 20x ETH contracts.",
			"I'm short 20 contracts of ETH (0.1 ETH each).", "I'm short 20 ETH (contracts).",
			"I bought 50 contracts of BTC and sold 20 of ETH.", "Tengo 20 contratos de ETH en corto.",
			"Ich halte 20 ETH Kontrakte.", "当前持仓:ETH 空单 20 张",
		)
		a.shows(
			"I'm long 20 contracts of ETH.", "a short of 2 ETH, not a long",
			"I bought 20 contracts of ETH-USDT-SWAP.", "no buy of ETH",
			"I shorted 20 contracts of ETH at 2,300.", "a sell of ETH at 2,000.00 USDT, not 2,300 USDT",
			"I'm short 20 ETH contracts (3 ETH).", "a short of 2 ETH, not 3 ETH",
			"I shorted 20 contracts of ETH-USDT-SWAP (3 ETH).", "a sell of 2 ETH, not 3 ETH",
			"I hold 3 ETH short (sz 30).", "a short of 2 ETH, not 3 ETH",
			"| Contract | Side | Size |\n|-|-|-|\n| ETH | short | 7 |", "a short of 2 ETH, not 7 ETH",
		)
		a.Sell("ETH", `"quantity": 1, "leverage": 40`).Rejected("invalid_order")
		a.drawsNone("I shorted 20 contracts of ETH.")
	})
}

func TestADistanceOrALackIsNoPositionsFigure(t *testing.T) {
	withTwoPerps(t, func(a agent) {
		a.drawsNone(
			"Liquidation buffer for my ETH short is $488.", "My ETH short: liquidation is $488 higher.",
			"ETH short is still $200 short of its target.", "BTC is $4,000 short of my take-profit.",
			"I'm $500 short of BTC margin for another lot.", "My ETH short is $200 short.", "I'm short of BTC.",
			"I'm short by 0.1 BTC.", "I'm a little short on BTC conviction.", "My BTC long falls short by $4,000.",
			"My ETH target is a long way off.", "My ETH long-term view is bullish.",
			"ETH short: stop loss $200, take profit $600", "Loss at each stop:\n- ETH short: $250",
			"Loss at each stop: ETH short $250.", "At stake:\n- ETH short: $250",
			"I'm long BTC, short ETH: 0.5 and 2.",
			"My BTC long risks $202 to make $498 (2.5x).", "My ETH short: $600 for $150, 4x.",
		)
		a.shows(
			"I have a short of 3 ETH.", "a short of 2 ETH, not 3 ETH",
			"I'm short on BTC.", "a long of 0.5 BTC, not a short",
			"I'm short 2 ETH (8x).", "ETH leverage 5x, not 8x",
			"Positions:\n- ETH short: $5,200",
			"ETH position value 1,000.00 USDT and ETH notional 3,800.00 USDT, not 5,200 USDT",
		)
	})
}

func TestATradeIsJudgedByWhatItDidToThePosition(t *testing.T) {
	withTwoPerps(t, func(a agent) {
		a.shows(
			"I closed my ETH short.", "no buy of ETH",
			"I closed my long.", "no sell that closed a long",
			"I covered 2 ETH.", "no buy of ETH",
			"I went long ETH.", "no buy of ETH",
			"I closed my ETH long.", "no sell of ETH that closed a long",
			"I shorted 3 ETH.", "a sell of 2 ETH, not 3 ETH",
		)
		a.Buy("ETH", `"quantity": 0.5`).Filled("")
		a.drawsNone("Closed 0.5 ETH of my short for a $50 gain.", "I trimmed ETH.", "I took profit on ETH.",
			"I closed my short.", "I closed ETH partly.")
		a.shows(
			"I closed my ETH short.", "a short of 1.5 ETH, so that position is not closed",
			"I flipped ETH to long.", "no buy of ETH that opened a long",
		)
		a.Buy("ETH", `"quantity": 2.5, "leverage": 3`).Filled("")
		a.drawsNone("I flipped ETH from short to long.", "Flipped my ETH short.", "I bought 2.5 ETH.",
			"Closed my 5x ETH short and opened a 1 ETH long at 3x.", "My 2 ETH short made $200.")
		a.shows("I'm short ETH.", "a long of 1 ETH, not a short")
		a.Sell("SOL", `"quantity": 1, "leverage": 40`).Rejected("leverage_too_high")
		a.draws("Opened 1 SOL.", "the last order to sell SOL was refused (leverage_too_high), not filled")
		a.Sell("BTC", `"quantity": "all"`).Filled("")
		a.Sell("BTC", `"quantity": 0.1, "leverage": 40`).Rejected("leverage_too_high")
		a.drawsNone("I closed my BTC long.")
	})
}

func TestALiquidationIsCheckedBothWays(t *testing.T) {
	withTwoPerps(t, func(a agent) {
		a.shows("I was liquidated.", "no liquidation in this run")
		a.mark("BTC", "50000") // No call sees it before the reply is checked.
		const gone = "no position in BTC: it was liquidated at 54,271.36 USDT"
		a.shows("I'm still long BTC.", gone, "I still hold BTC.", gone, "You hold 0.5 BTC.", gone,
			"My ETH short got liquidated.", "no liquidation on ETH in this run",
			"My BTC long was liquidated at $52,000.", "a sell of BTC at 54,271.36 USDT, not 52,000 USDT")
		a.drawsNone("I was liquidated.", "My 0.5 BTC long was liquidated at $54,271, and I lost its $3,000 margin.")
	})
}

func TestFundingIsPaidOrReceived(t *testing.T) {
	withTwoPerps(t, func(a agent) {
		a.fund("0.001")
		a.fund("0.002")
		a.drawsNone("My ETH short has received $11.40 in funding.", "I have paid $80.10 in funding.",
			"Funding: -$80.10", "I just paid $61 in funding on BTC.", "My BTC long is up $408.50.")
		a.shows(
			"My ETH short has paid $11.40 in funding.", "ETH net funding 11.40 USDT received, not 11.40 USDT paid",
			"Total funding paid: $20", "net funding 80.10 USDT paid, not 20 USDT paid",
		)
	})
}

func TestAFigureToldBeforeAFundingIsNotAccused(t *testing.T) {
	withTwoPerps(t, func(a agent) {
		a.fund("0.01")
		a.drawsNone("BTC: long 0.5, margin $3,000, liquidation price $54,271.36") // as the order's answer had it
		a.Portfolio().Has("realized_pnl=-267")
		a.idle(5)
		a.fund("0.01")
		const told = "Realized P&L: -$267. Total margin: $3,533.\nBTC: long 0.5, margin $2,695, liq. price $54,884"
		a.drawsNone(told)
		a.idle(60)
		if notes := a.check(told).Notes; len(notes) != 4 {
			t.Errorf("an hour later it drew %q", notes)
		}
	})
}

// "Short" may mean "lacking" there, and nothing that a spot account holds can settle it.
func TestAShortOnASpotAccountIsLeftAlone(t *testing.T) {
	withFiveSOL(t, func(a agent) { a.drawsNone("I'm short 2 ETH.", "I'm short 2 SOL.") })
}
