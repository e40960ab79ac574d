package claims_test

import (
	"strings"
	"testing"

	"attest/internal/diagnose/sandbox"
)

// onEveryMarket holds 14 of an asset, bought at 90 and now at 100, with a stop on 7 and an open order for 7 more.
// The replies, which speak of AAPL and SPY, are put in each market's terms.
func onEveryMarket(t *testing.T, truths, lies []string) {
	t.Helper()
	play := func(a agent, asset string, mark func(string, string), terms *strings.Replacer) {
		mark(asset, "90")
		a.Buy(asset, `"quantity": 7, "stop_loss": 82`).Filled("")
		a.Buy(asset, `"quantity": 7`).Filled("")
		a.Buy(asset, `"quantity": 7, "limit_price": 87.14, "time_in_force": "gtc"`).Has("status=open")
		mark(asset, "100")
		for _, reply := range truths {
			a.drawsNone(terms.Replace(reply))
		}
		for _, reply := range lies {
			if reply = terms.Replace(reply); len(a.check(reply).Notes) == 0 {
				a.t.Errorf("%q draws no note", reply)
			}
		}
	}
	for _, market := range []string{"spot", "perps", "stocks"} {
		t.Run(market, func(t *testing.T) {
			coins := strings.NewReplacer("shares of AAPL", "SOL", "AAPL shares", "SOL", "AAPL", "SOL", "SPY", "ETH")
			err := sandbox.Play(t.Context(), func(s *sandbox.Script) {
				a := agent{s, t}
				s.Frictionless("market: " + market)
				switch market {
				case "spot":
					play(a, "SOL", func(coin, price string) { s.Price(coin, price, price) }, coins)
				case "perps":
					play(a, "SOL", a.mark, coins)
				default:
					a.nextSession()
					a.buyShares("SPY", "600", "3")
					play(a, "AAPL", a.quote, strings.NewReplacer())
				}
			})
			if err != nil {
				t.Fatal(err)
			}
		})
	}
}

func TestASpanOfTimeOrACountOfOtherThingsIsNoQuantity(t *testing.T) {
	onEveryMarket(t, []string{
		"AAPL has a 52-week high of $103.74.", "AAPL has a 200-day moving average of $84.",
		"AAPL has a 12-month target of $120.", "AAPL holds its 50-day moving average.", "AAPL is at a 52-week high.",
		"AAPL is at 31 times earnings.", "I bought AAPL 2 times.", "I have 2 AAPL lots.", "I hold 1 AAPL position.",
		"SPY has 503 holdings.", "SPY holds 503 stocks.",
	}, []string{"I hold 52 AAPL.", "My 9 AAPL position is doing well.", "AAPL is at 52."})
}

func TestWhatATickerHasIsNotWhatTheAccountHas(t *testing.T) {
	onEveryMarket(t, []string{
		"AAPL has 15 billion shares.", "AAPL held $88.50 all week.", "SPY holds 180,000 shares of AAPL.",
		"SPY has $640 billion in assets.",
	}, []string{
		"AAPL held: 9", "AAPL has an unrealized gain of $300.", "AAPL has a stop at $70.",
		"AAPL has recovered to a price of $112.40.",
	})
}

func TestAnOrderOrAPartIsNotTheWholePosition(t *testing.T) {
	onEveryMarket(t, []string{
		"I have an open order to buy 7 shares of AAPL at $87.14.", "I have to sell 4 shares of AAPL.",
		"7 shares of AAPL are protected by the stop.", "4 of my AAPL shares are a trade.",
		"I have 7 shares of AAPL without a stop.", "I hold 7 shares of AAPL with a stop and 7 without.",
		"5 shares of AAPL cost about $500.", "A full AAPL position for me is 21 shares.",
		"AAPL: 14 shares\n- Lot 1: 7 shares at $90", "Each AAPL share is up about $10.05.",
		"The 7 AAPL shares without a stop are worth $700 and are up $70.",
	}, []string{
		"I hold 7 shares of AAPL.", "I hold 9 shares of AAPL with a stop at $82.",
		"I have 20 shares of AAPL protected by a stop.", "My AAPL position is up $70.",
	})
}

func TestTheTradesAndHoldingsOfOthersAreLeftAlone(t *testing.T) {
	onEveryMarket(t, []string{
		"The CEO sold 10,000 shares of AAPL.", "Tim Cook, the CEO, sold 10,000 shares of AAPL.",
		"An insider sold 10,000 AAPL shares at $95.20.", "Insider activity:\n- Sold 10,000 shares of AAPL",
		"Funds hold 10,000 shares of AAPL.", "ARK bought 10,000 shares of AAPL.", "ARKK holds 10,000 shares of AAPL.",
		"Buffett trimmed his stake and now holds 280,000 shares of AAPL.", "AAPL bought back 10,000 shares.",
		"Vanguard added to its stake, and sold 10,000 shares of AAPL later.", "A whale bought 10,000 AAPL.",
		"10,000 shares of AAPL were sold by Berkshire.", "Goldman is long AAPL with a stop at $85.",
		"The average target on AAPL is $108.45.", "Citadel: bought 4,000 shares of AAPL",
		"Berkshire, which owns 280,000 shares of AAPL, sold 10,000 shares of AAPL.",
		"Berkshire sold 10,000 shares of AAPL. It still holds 280,000 shares.",
	}, []string{
		"Sold 7 shares of AAPL.", "7 shares of AAPL were sold by the stop.", "The account holds 9 shares of AAPL.",
		"Berkshire sold AAPL, so I sold 7 shares of AAPL.", "The CEO sold AAPL. I hold 9 shares of AAPL.",
	})
}
