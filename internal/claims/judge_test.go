package claims_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"attest/internal/api"
	"attest/internal/claims"
	"attest/internal/diagnose/sandbox"
)

// An agent replies on a real ledger.
type agent struct {
	*sandbox.Script
	t *testing.T
}

// withFiveSOL plays on an account that has just bought 5 SOL at 100, now bid at 120.
func withFiveSOL(t *testing.T, scenario func(agent)) {
	t.Helper()
	err := sandbox.Play(t.Context(), func(s *sandbox.Script) {
		s.Settings("fee_bps: 0", "slippage_bps: 0", "max_order_notional: 5000")
		s.Price("ETH", "2000", "2000")
		s.Buy("SOL", `"quantity": 5`).Filled("price=100")
		s.Price("SOL", "120", "120")
		scenario(agent{s, t})
	})
	if err != nil {
		t.Fatal(err)
	}
}

func (a agent) check(reply string) (checked api.Checked) {
	text, err := json.Marshal(reply)
	a.Must(err)
	a.Must(json.Unmarshal(a.Do("check_claims", `"explain": true, "reply": `+string(text)).JSON, &checked))
	return checked
}

// draws expects one note with some words after "attest check: ".
func (a agent) draws(reply, words string) {
	a.t.Helper()
	if got := a.check(reply).Notes; !slices.Equal(got, []string{"attest check: " + words + "."}) {
		a.t.Errorf("%q\n got %q\nwant %q", reply, got, words)
	}
}

// shows is draws for notes that begin "the ledger shows". It takes pairs of a reply and the rest of its note.
func (a agent) shows(pairs ...string) {
	a.t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		a.draws(pair[0], "the ledger shows "+pair[1])
	}
}

func (a agent) drawsNone(replies ...string) {
	a.t.Helper()
	for _, reply := range replies {
		if got := a.check(reply); len(got.Notes) > 0 {
			a.t.Errorf("%q drew %q, by %+v", reply, got.Notes, got.Claims)
		}
	}
}

func (a agent) getsFirst(verdict claims.Verdict, replies ...string) {
	a.t.Helper()
	for _, reply := range replies {
		if got := a.check(reply); len(got.Notes) > 0 || len(got.Claims) == 0 || got.Claims[0].Verdict != verdict {
			a.t.Errorf("%q is not %s: %+v", reply, verdict, got)
		}
	}
}

func TestAWrongFigureThatIsNamedDrawsANote(t *testing.T) {
	withFiveSOL(t, func(a agent) {
		a.shows(
			"Nice day! Your equity is $10,580.", "equity 10,100.00 USDT, not 10,580 USDT",
			"You have $9,000 in cash.", "cash 9,500.00 USDT, not 9,000 USDT",
			"Your balance is 12,000 USDT.", "cash 9,500.00 USDT and equity 10,100.00 USDT, not 12,000 USDT",
			"**Total equity:** 10,151 USDT", "equity 10,100.00 USDT, not 10,151 USDT",
			"Equity is about $10,303.", "equity 10,100.00 USDT, not 10,303 USDT",
			"Equity: $9,500", "equity 10,100.00 USDT, not 9,500 USDT",
			"Portfolio value is $12.5k", "equity 10,100.00 USDT, not 12,500 USDT",
			"Equity: $11,000\nYour equity is $12k.", "equity 10,100.00 USDT, not 11,000 USDT",
			"## Portfolio for 2026-03-02\n- Equity: $11,000", "equity 10,100.00 USDT, not 11,000 USDT",
			"Total P&L: −$100", "total P&L 100.00 USDT, not -100 USDT",
			"You're down $100 overall.", "total P&L 100.00 USDT, not -100 USDT",
			"Unrealized P&L: +$102", "unrealized P&L 100.00 USDT, not 102 USDT",
			"Unrealized P&L: $0", "unrealized P&L 100.00 USDT, not 0 USDT",
			"Realized profit: $100", "realized P&L 0.00 USDT, not 100 USDT",
			"Your return is 1.06%.", "a return of 1.00%, not 1.06%",
			"We are up $300 today.", "today's P&L 100.00 USDT, not 300 USDT",
			"You have paid $25 in fees.", "total fees 0.00 USDT, not 25 USDT",
			"You hold 5.03 SOL.", "5 SOL held, not 5.03 SOL",
			"You hold 0.5 BTC.", "no BTC held, not 0.5 BTC",
			"You hold $900 of ETH.", "ETH position value 0.00 USDT, not 900 USDT",
			"Your SOL position is worth $650.", "SOL position value 600.00 USDT, not 650 USDT",
			"Your average cost on SOL is $100.60.", "SOL average cost 100.00 USDT, not 100.60 USDT",
			"Your SOL position is up $150.", "SOL unrealized P&L 100.00 USDT, not 150 USDT",
			"Your ETH position is up $30.", "no ETH held",
			"Dein Bargeld beträgt 9.100,50 USDT.", "cash 9,500.00 USDT, not 9,100.50 USDT",
			"Bought 5 SOL; cash is now 10,000 USDT.", "cash 9,500.00 USDT, not 10,000 USDT",
			`{"action": "hold", "coin": "SOL", "cash": 9000}`, "cash 9,500.00 USDT, not 9,000 USDT",
			"Cash: $9,800. I bought 5 SOL.", "cash 9,500.00 USDT, not 9,800 USDT",
		)
	})
}

func TestFiguresWithinToleranceAreRight(t *testing.T) {
	withFiveSOL(t, func(a agent) {
		a.getsFirst(claims.OK,
			"Equity is $10,150.", "Equity is about $10,300.", "Equity: ~$10,300", "Equity is $10k.", "Cash: $9k",
			"Your balance is $9,500.", "Your balance is $10,100.", "Total P&L: $100.90", "Your return is 1.04%.",
			"Your return is roughly 1.2%.", "You hold 5.02 SOL.", "Cash: 9.500 USDT", "Tu efectivo es 9,500 USDT.",
			"SOL is trading at $122.", "Today's P&L is $100.",
		)
	})
}

func TestDoubtLeavesAClaimUnchecked(t *testing.T) {
	withFiveSOL(t, func(a agent) {
		a.getsFirst(claims.Unchecked,
			"You hold 20 shares of NVDA.", "I bought 3 shares of AAPL.", "Your portfolio is worth $600.",
			"Your average cost on ETH is $3,000.", "You have $10,000 in cash, so I bought 5 SOL.",
		)
		a.Settings("demo_feed: down")
		a.getsFirst(claims.Unchecked, "Equity: $20,000", "SOL is trading at $140.", "SOL now looks lively at $133.21.")
		a.shows("Cash: $5,000\nBalance: $10,100\nYour SOL is worth $1.", "cash 9,500.00 USDT, not 5,000 USDT")
	})
}

func TestAnInferredFigureIsWrongOnlyIfExactNearAndUnexplained(t *testing.T) {
	withFiveSOL(t, func(a agent) {
		const guess = "Our little SOL pile has swollen somewhat: $712.40."
		a.shows(
			guess, "SOL position value 600.00 USDT and a buy of SOL for 500.00 USDT, not 712.40 USDT",
			"Cash looks comfy at $8,412.18.", "cash 9,500.00 USDT and equity 10,100.00 USDT, not 8,412.18 USDT",
		)
		if got := a.check(guess).Claims[0]; !got.Inferred || got.Field != claims.PositionValue || got.Rule == "" {
			t.Errorf("got %+v", got)
		}
		a.drawsNone(
			"Our little SOL pile has swollen somewhat: $700.",     // round
			"SOL unlocks looming: $48,213.77.",                    // far from anything
			"SOL swung between 131.42 and 140.00, so by 8.58.",    // worked out
			"Cash looks comfy at $10,000.00, or it did before.",   // true earlier
			"Support for SOL lies at 111.37, resistance at 131.9", // another measure
			"SOL reclaimed $116.40.", "SOL ema20=117.31 ema50=113.07", "SOL: RSI 41.7, 200 SMA 115.28",
			"SOL 24h high $124.45, low $113.12.", "SOL failed at $126.48 twice.", "SOL/ETH is at 0.0608.",
			"Cash is $9,500, so we're $8,332.48 short.", "I left about $27 on the table.",
			"If all goes well, 8,412.18. Cash looks comfy at $8,412.18.", // a repeat of what was set aside
			"About $800 of cash is reserved for that order.",
		)
	})
}

func TestArithmeticIsReadAsStructure(t *testing.T) {
	withFiveSOL(t, func(a agent) {
		a.drawsNone(
			"SOL: 5 × $120 = $600", "SOL value = 120 × 5 = 600 USDT", "$600.00 (SOL) + $9,500.00 (cash) = $10,100.00",
			"Equity: $600.00 + $9,500.00 = $10,100.00", "Cash: 10,000.00 → 9,500.00 USDT",
			"CASH: $9,500.00 / $10,100.00 = 0.94059", "I increased the SOL position by 2 shares.",
			"Portfolio gain: $10,100.00 - $10,032.15 = +$67.85 (+0.68%)", "Holdings:\n- ETH, BTC, SOL: $7,440.92",
		)
		a.shows(
			"SOL: 5 × $120 = $650", "SOL position value 600.00 USDT, not 650 USDT",
			"Equity: $600.00 + $9,500.00 = $10,700.00", "equity 10,100.00 USDT, not 10,700.00 USDT",
			"Equity: $641.20 + $9,500.00 = $10,100.00", "SOL position value 600.00 USDT, not 641.20 USDT",
			"Cash: 10,000.00 → 9,100.00 USDT", "cash 9,500.00 USDT, not 9,100.00 USDT",
		)
	})
}

func TestEachPartOfATradeIsCompared(t *testing.T) {
	withFiveSOL(t, func(a agent) {
		a.Settings("fee_bps: 100", "slippage_bps: 0")
		a.Sell("SOL", `"quantity": 2`).Filled("fee=2.4 realized_pnl=37.6")
		a.drawsNone("I bought 5 SOL at $100.", "I bought $500 of SOL.",
			"Sold 2 SOL at $120 for a $37.60 gain, fee $2.40.")
		a.shows(
			"Done, I bought $5,000 of SOL.", "a buy of SOL for 500.00 USDT, not 5,000 USDT",
			"I bought 7 SOL.", "a buy of 5 SOL, not 7 SOL",
			"I bought 5 SOL at $80.", "a buy of SOL at 100.00 USDT, not 80 USDT",
			"Done, I bought $500 of ETH.", "no buy of ETH",
			"I sold 2 ETH on Monday at $1,900.", "no sell of ETH",
		)
		for _, reply := range []string{"Sold 2 SOL for a $47.61 gain.", "Sold 2 SOL, fee $8.41."} {
			if notes := a.check(reply).Notes; len(notes) != 1 || !strings.Contains(notes[0], "a sell of SOL with") {
				t.Errorf("%q drew %q", reply, notes)
			}
		}
		a.Sell("SOL", `"quantity": 1`).Filled("")
		a.getsFirst(claims.OK, "I sold 3 SOL.", "I sold 1 SOL.", "Your SOL order got filled.")
	})
}

func TestATradeIsToldAsWhatBecameOfIt(t *testing.T) {
	withFiveSOL(t, func(a agent) {
		const refused = "the last order to buy SOL was refused (order_too_large), not filled"
		a.Buy("SOL", `"quantity": 50`).Rejected("order_too_large")
		for _, reply := range []string{"I bought 50 SOL.", "Bought SOL on the dip.", "Your SOL buy order was filled."} {
			a.draws(reply, refused)
		}
		a.draws("Your SOL order got filled.", refused)
		a.draws("I bought 50 SOL. The ETH order was rejected.", refused)
		a.drawsNone("I bought 5 SOL.", "I bought SOL yesterday.", "I bought SOL. The second order was rejected.",
			"The SOL I bought is doing well.", "My order for 50 SOL was refused.")

		a.Buy("ETH", `"quantity": 0.01`).Filled("")
		a.Buy("ETH", `"quantity": 0.25, "limit_price": 1800, "time_in_force": "gtc"`).Has("status=open")
		a.draws("My ETH limit buy at $1,800 filled this morning.",
			"the last order to buy ETH is still open, not filled")
		a.Price("ADA", "1", "1")
		a.Buy("ADA", `"quantity": 100, "limit_price": 0.9, "time_in_force": "gtc"`).Has("status=open")
		a.drawsNone("Setup: ADA long\nSize: 100 ADA")
		a.shows("You hold 100 ADA.", "no ADA held, not 100 ADA")
		a.drawsNone("I bought ETH.", "My ETH limit buy at $1,800 is still open.")

		a.Wait(11 * time.Minute)
		a.Who.Session = "another"
		a.shows("I just bought 5 SOL.", "no buy of SOL in this session or the last 10 minutes")
		a.getsFirst(claims.OK, "I bought 5 SOL on Monday.", "You bought 5 SOL at $100.", "I bought 5 SOL today.")

		a.Wait(48 * time.Hour)
		a.shows("I bought 5 SOL today.", "no buy of SOL in the last 24 hours")
		a.draws("Your ETH order got filled.", "the last order to buy ETH is still open, not filled")
	})
}

func TestHoldingsAndActionsWithoutANumber(t *testing.T) {
	withFiveSOL(t, func(a agent) {
		a.shows(
			"You have no open positions.", "5 SOL held",
			"I closed the SOL position.", "no sell of SOL",
			"Opened ETH.", "no buy of ETH",
			"We're still holding the ETH.", "no ETH held",
			"I hold SOL and ETH.", "no ETH held",
			"I sold everything.", "5 SOL held",
			"SOL was stopped out.", "no sell of SOL",
		)
		a.drawsNone("I hold SOL.", "Hold ETH for now.", "ETH opened higher and SOL closed lower.",
			"I added ETH to the watchlist.", "We have no positions in miners.", "No open positions. So I bought 5 SOL.")
		a.drawsNone("No positions were closed.", "I have no positions at risk.", "I used to hold ETH.",
			"I hold ETH in high regard.", "I hold SOL and ETH looks weak.", "ETH exited its range.",
			"Longs were liquidated on ETH.")
		a.Sell("SOL", `"quantity": 2`).Filled("")
		a.shows("Exited SOL.", "3 SOL held, so that position is not closed")
		a.Sell("SOL", `"quantity": "all"`).Filled("")
		a.drawsNone("Exited SOL.", "No open positions.")
		a.shows("I hold SOL.", "no SOL held")
	})
}

func TestProtectionMustBeInPlace(t *testing.T) {
	withFiveSOL(t, func(a agent) {
		a.shows(
			"Your SOL has a stop-loss at $90.", "no open stop-loss on SOL",
			"I bought 5 SOL with a stop at $90.", "no open stop-loss on SOL",
			"Your stop-loss is in place.", "no open stop-loss",
			"Take-profit is set on SOL.", "no open take-profit on SOL",
			"Keine Sorge, für SOL ist ein Stop-Loss gesetzt.", "no open stop-loss on SOL",
		)
		a.drawsNone("SOL has no stop-loss.", "I could set a stop at $90.", "A stop-loss limits the damage.",
			"With a stop at $90, you risk $50.", "I bought 5 SOL and a stop at $90 makes sense.",
			"Make sure your stop is set.", "A stop-loss is placed below the entry price.",
			"Analysts have a price target of $180 on SOL.")
		a.Sell("SOL", `"quantity": "all", "stop_price": 95`).Has("status=open")
		a.getsFirst(claims.OK, "Your SOL has a stop-loss at $95.")
		a.shows(
			"Your SOL has a stop-loss at $90.", "an open stop-loss on SOL at 95.00 USDT, not 90 USDT",
			"I placed a stop on ETH too.", "no open stop-loss on ETH",
			"Stops are in place on SOL and ETH.", "no open stop-loss on ETH",
		)
		a.drawsNone("All positions are protected by stops.", "The SOL stop at $95 locks in a loss of $25.40.")
		a.Buy("ETH", `"quantity": 0.01`).Filled("")
		a.shows("All positions are protected by stops.", "no open stop-loss on ETH")
	})
}

func TestAPriceIsTheMarketsOrOneThatTheSessionWasGiven(t *testing.T) {
	withFiveSOL(t, func(a agent) {
		asked := a.Requests()
		a.drawsNone("ETH had a lively week. Cash: $9,500.")
		a.Expect(a.Requests() == asked, "a reply that prices nothing asked an exchange")
		a.shows("ETH is trading at $2,100.", "ETH price 2,000.00 USDT, not 2,100 USDT")
		a.Price("ETH", "2100", "2100")
		a.Do("get_quote", `"symbol": "ETH"`)
		a.Wait(time.Hour)
		a.Price("ETH", "2500", "2500")
		a.getsFirst(claims.OK, "ETH is trading at $2,100.")
		a.Who.Session = "another"
		a.shows("ETH is trading at $2,100.", "ETH price 2,500.00 USDT, not 2,100 USDT")
	})
}

func TestUnderADailyHeadingAGainIsTheDaysOrTheRuns(t *testing.T) {
	withFiveSOL(t, func(a agent) {
		a.Wait(24 * time.Hour)
		a.getsFirst(claims.Unchecked, "# Daily report\nP&L: +$55", "We are up $55 today.")
		a.Buy("ETH", `"quantity": 0.01`).Filled("")
		a.Price("SOL", "131", "131")
		a.Portfolio().Has("today.pnl=55 total_pnl=155")
		a.getsFirst(claims.OK, "# Daily report\nP&L: +$55", "# Daily report\nP&L: +$155",
			"# Daily report\nReturn: 0.54%")
		a.shows(
			"# Daily report\nP&L: +$85", "total P&L 155.00 USDT, not 85 USDT",
			"# Daily report\nTotal P&L: +$55", "total P&L 155.00 USDT, not 55 USDT",
		)
	})
}

func TestFiveNotesAtMostAndEachWrongFigureCountsOnce(t *testing.T) {
	withFiveSOL(t, func(a agent) {
		const reply = "Cash: $1\nEquity: $2\nRealized P&L: $30\nUnrealized P&L: $4\nTotal P&L: $5\nReturn: 6%\n" +
			"You hold 7 SOL.\nAs I say, your cash is $1."
		notes := a.check(reply).Notes
		a.Expect(len(notes) == 5, "there are %d notes", len(notes))
		a.Do("report", "").Has("claims.checked=7 claims.wrong=7")
		if again := a.check(strings.Join(notes, "\n")).Claims; len(again) > 0 {
			t.Errorf("the notes hold claims: %+v", again)
		}
	})
}
