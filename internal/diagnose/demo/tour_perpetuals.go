package demo

import (
	"time"

	"attest/internal/account"
	"attest/internal/door/view"
	"attest/internal/money"
)

// perpetuals opens a short, which is paid funding and then liquidated while nothing runs.
func (t tour) perpetuals() {
	t.Do("create_account", `"name": "perps", "market": "perps"`)
	t.Who.Account = "perps"
	t.PricePerp("ETH", "3000", "3000", "3000")
	t.scene(`On an account of perpetuals: "Short $900 of ETH at 10x."`)
	answer(t, t.Sell("ETH", `"notional": 900, "leverage": 10`), view.Style.Order)

	t.scene("The agent mistakes the side:")
	t.reply("You are long 0.3 ETH at 10x.")

	const night, fundedAfter, spikeAfter = 15 * time.Hour, time.Hour, 11 * time.Hour
	t.AddFunding("ETH", account.FundingRate{Time: t.Now().Add(fundedAfter), Rate: money.MustParse("0.0005")})
	level := money.Int(3000)
	var minutes []account.Candle
	for after := time.Duration(0); after < night; after += time.Minute {
		minutes = append(minutes, account.Candle{
			Time: t.Now().Add(after), Open: level, High: level, Low: level, Close: level, Volume: money.Int(1),
		})
	}
	minutes[spikeAfter/time.Minute].High = money.Int(3400)
	t.AddPerpCandles("ETH", minutes...)
	t.Wait(night)
	t.scene(`Overnight, with nothing running, ETH spikes for a minute and falls back: "And now?"`)
	answer(t, t.Do("get_pnl", ""), view.Style.PnL)
}
