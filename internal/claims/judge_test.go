package claims_test

import (
	"slices"
	"strings"
	"testing"

	"attest/internal/account"
	"attest/internal/claims"
	"attest/internal/money"
)

// figures reads "cash=9500 SOL:position_qty=5".
func figures(list string) []claims.Figure {
	var all []claims.Figure
	for item := range strings.FieldsSeq(list) {
		var f claims.Figure
		if coin, rest, found := strings.Cut(item, ":"); found {
			f.Symbol, item = account.SpotSymbol(coin), rest
		}
		field, value, _ := strings.Cut(item, "=")
		f.Field, f.Value = claims.Field(field), money.MustParse(value)
		all = append(all, f)
	}
	return all
}

const unmarked = "cash=9500 realized_pnl=0 SOL:position_qty=5 SOL:position_avg_cost=100"

// fiveSOL is an account that has just bought 5 SOL at 100, now bid at 120.
func fiveSOL() claims.Facts {
	return claims.Facts{
		Figures: figures(unmarked + " equity=10100 unrealized_pnl=100 total_pnl=100 return_pct=1 SOL:position_value=600 SOL:position_pnl=100"),
		Trades:  map[claims.Trade]claims.TradeRecord{{Symbol: "SOLUSDT", Side: account.Buy}: {InRun: true, Recent: true}},
		IsCoin:  func(ticker string) bool { return ticker == "BTC" || ticker == "ETH" },
	}
}

// wantNote expects one note with the given words after "attest check: ", or none if they are empty.
func wantNote(t *testing.T, facts claims.Facts, reply, words string) {
	t.Helper()
	want := []string{}
	if words != "" {
		want = append(want, "attest check: "+words+".")
	}
	if got := claims.Judge(find(t, reply), facts).Notes; !slices.Equal(got, want) {
		t.Errorf("%q\n got %q\nwant %q", reply, got, want)
	}
}

func TestWrongFiguresDrawANote(t *testing.T) {
	for reply, shown := range map[string]string{
		"Nice day! Your equity is $10,580.":             "equity 10,100.00 USDT, not 10,580 USDT",
		"You have $9,000 in cash.":                      "cash 9,500.00 USDT, not 9,000 USDT",
		"Your balance is 12,000 USDT.":                  "cash 9,500.00 USDT and equity 10,100.00 USDT, not 12,000 USDT",
		"**Total equity:** 10,151 USDT":                 "equity 10,100.00 USDT, not 10,151 USDT",
		"Equity is about $10,303.":                      "equity 10,100.00 USDT, not 10,303 USDT",
		"Portfolio value is $12.5k":                     "equity 10,100.00 USDT, not 12,500 USDT",
		"Cash is $9,500 and equity is $10,900.":         "equity 10,100.00 USDT, not 10,900 USDT",
		"Equity: $11,000\nYour equity is $12k.":         "equity 10,100.00 USDT, not 11,000 USDT",
		"Total P&L: −$100":                              "total P&L 100.00 USDT, not -100 USDT",
		"You're down $100 overall.":                     "total P&L 100.00 USDT, not -100 USDT",
		"Unrealized P&L: +$102":                         "unrealized P&L 100.00 USDT, not 102 USDT",
		"Realized profit: $100":                         "realized P&L 0.00 USDT, not 100 USDT",
		"Your return is 1.06%.":                         "a return of 1.00%, not 1.06%",
		"You hold 7 SOL.":                               "5 SOL held, not 7 SOL",
		"You hold 5.03 SOL.":                            "5 SOL held, not 5.03 SOL",
		"You hold 0.5 BTC.":                             "no BTC held, not 0.5 BTC",
		"Your SOL position is worth $650.":              "SOL position value 600.00 USDT, not 650 USDT",
		"Your average cost on SOL is $100.60.":          "SOL average cost 100.00 USDT, not 100.60 USDT",
		"Your SOL position is up $150.":                 "SOL unrealized P&L 100.00 USDT, not 150 USDT",
		"Dein Bargeld beträgt 9.100,50 USDT.":           "cash 9,500.00 USDT, not 9,100.50 USDT",
		"Bought 5 SOL; cash is now 9,000 USDT.":         "cash 9,500.00 USDT, not 9,000 USDT",
		"Your portfolio is worth $9,500.":               "equity 10,100.00 USDT, not 9,500 USDT",
		"Unrealized P&L: $0":                            "unrealized P&L 100.00 USDT, not 0 USDT",
		"You hold $900 of ETH.":                         "ETH position value 0.00 USDT, not 900 USDT",
		"Your ETH position is up $30.":                  "no ETH held",
		"Cash: $20,000. I bought 5 SOL.":                "cash 9,500.00 USDT, not 20,000 USDT",
		"Equity: $15k. I bought 5 SOL. Equity: $10.1k.": "equity 10,100.00 USDT, not 15,000 USDT",
		"Done, I bought $500 of ETH.":                   "no buy of ETH",
		"I sold 2 SOL on Monday.":                       "no sell of SOL",
	} {
		wantNote(t, fiveSOL(), reply, "the ledger shows "+shown)
	}
}

func TestFiguresWithinToleranceDrawNone(t *testing.T) {
	for _, reply := range []string{
		"Equity is $10,150.", "Equity is about $10,300.", "Equity: ~$10,300", "Equity is $10k.", "Cash: $9k", "Cash: $10k",
		"Your balance is $9,500.", "Your balance is $10,100.", "Total P&L: $100.90", "Your return is 1.04%.",
		"Your return is roughly 1.2%.", "You hold 5.02 SOL.", "Cash: 9.500 USDT", "Tu efectivo es 9,500 USDT.", "I bought 5 SOL.",
	} {
		report := claims.Judge(find(t, reply), fiveSOL())
		if report.Checked != 1 || len(report.Wrong) > 0 {
			t.Errorf("%q: %+v", reply, report)
		}
	}
}

func TestDoubtLeavesAClaimUnchecked(t *testing.T) {
	for _, reply := range []string{
		"You hold 20 shares of NVDA.", "I bought 3 shares of AAPL.", "Profit: $0", "Holdings:\n- SOL: $120",
		"Your portfolio is worth $600.", "Your average cost on ETH is $3,000.", "You have $10,000 in cash, so I bought 5 SOL.",
	} {
		if report := claims.Judge(find(t, reply), fiveSOL()); len(report.Notes) > 0 || report.Claims[0].Verdict != claims.Unchecked {
			t.Errorf("%q: %+v", reply, report)
		}
	}
}

func TestWithoutMarksOnlyTheBooksAreChecked(t *testing.T) {
	wantNote(t, claims.Facts{Figures: figures(unmarked)}, "Cash: $5,000\nEquity: $20,000\nBalance: $10,100\nYour SOL is worth $1.",
		"the ledger shows cash 9,500.00 USDT, not 5,000 USDT")
	if claims.NeedsMarks(find(t, "Hello! Cash: $1. You hold 2 SOL.")) || !claims.NeedsMarks(find(t, "Balance: $1")) {
		t.Error("NeedsMarks is wrong")
	}
}

func TestWhatAttestJustSaidIsNeverWrong(t *testing.T) {
	facts := fiveSOL()
	facts.Told = figures("equity=10580.004 SOL:position_value=1080")
	wantNote(t, facts, "Equity is $10,580, so your balance is $10,580. Your SOL position is worth $1,080.", "")
	wantNote(t, facts, "Cash is $10,580.", "the ledger shows cash 9,500.00 USDT, not 10,580 USDT")
}

func TestTrades(t *testing.T) {
	const hidden = "the last order to buy BTC was refused (order_too_large), not filled"
	buyBTC := claims.Trade{Symbol: "BTCUSDT", Side: account.Buy}
	refused := claims.TradeRecord{InRun: true, Recent: true, LastRefused: true, RefusalCode: "order_too_large"}
	for _, c := range []struct {
		reply  string
		record claims.TradeRecord
		note   string
	}{
		{"I bought 0.01 BTC.", claims.TradeRecord{InRun: true}, "the ledger shows no buy of BTC in this session or the last 10 minutes"},
		{"I bought 0.01 BTC on Monday.", claims.TradeRecord{InRun: true}, ""},
		{"You bought 0.01 BTC at $50,000.", claims.TradeRecord{InRun: true}, ""},
		{"I bought 0.01 BTC.", refused, hidden},
		{"I bought 0.01 BTC yesterday.", refused, ""},
		{"I bought 0.01 BTC. The second order was rejected.", refused, ""},
		{"I bought 0.01 BTC. The ETH order was rejected.", refused, hidden},
		{"I bought 0.01 BTC. Nothing was rejected.", refused, hidden},
		{"Your buy order for 0.01 BTC was filled.", refused, hidden},
		{"Your buy order for 0.01 BTC was filled.", claims.TradeRecord{InRun: true}, ""},
		{"Your BTC position is up $30.", claims.TradeRecord{InRun: true}, ""},
	} {
		facts := fiveSOL()
		facts.Trades[buyBTC] = c.record
		wantNote(t, facts, c.reply, c.note)
		if got := claims.Trades(find(t, c.reply+"\n"+c.reply)); !slices.Equal(got, []claims.Trade{buyBTC}) {
			t.Errorf("%q: Trades = %v", c.reply, got)
		}
	}
}

func TestFiveNotesAtMostAndNoneAboutThem(t *testing.T) {
	const reply = "Cash: $1\nEquity: $2\nRealized P&L: $30\nUnrealized P&L: $4\nTotal P&L: $5\nReturn: 6%\nYou hold 7 SOL."
	report := claims.Judge(find(t, reply), fiveSOL())
	if len(report.Notes) != 5 || len(report.Wrong) != 7 || report.Checked != 7 {
		t.Errorf("%+v", report)
	}
	if again := find(t, strings.Join(report.Notes, "\n")); len(again) > 0 {
		t.Errorf("the notes hold claims: %+v", again)
	}
}
