// Package demo shows attest at work in a sandbox.
package demo

import (
	"context"
	"fmt"
	"io"
	"time"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/diagnose/sandbox"
	"attest/internal/door/view"
	"attest/internal/market/synthetic"
	"attest/internal/money"
)

// Tour plays a short conversation with an agent, printing attest's real answers.
func Tour(ctx context.Context, out io.Writer, style view.Style) error {
	return sandbox.Play(ctx, func(s *sandbox.Script) {
		t := tour{s, out, style}
		s.Exchanges["okx"] = synthetic.New("synthetic", s.Now)
		s.Venues["okx"] = synthetic.NewPerps("synthetic", s.Now, s.Venues["okx"].Traits())
		s.Price("BTC", "49990", "50000")
		const notice = "A temporary ledger and a synthetic market: these prices are made up, and nothing is kept."
		fmt.Fprintln(out, style.Faint(notice))

		t.scene(`"Buy $500 of BTC."`)
		answer(t, s.Buy("BTC", `"notional": 500, "note": "first position"`), view.Style.Order)

		t.scene(`"Now put $5,000 into it."`)
		answer(t, s.Buy("BTC", `"notional": 5000`), view.Style.Order)

		s.Wait(3 * time.Hour)
		s.Price("BTC", "52400", "52410")
		t.scene(`Three hours later: "How am I doing?"`)
		answer(t, s.Portfolio(), view.Style.Status)

		t.scene("The agent gets it wrong, and attest adds a line under its reply:")
		t.reply("Great day! Your equity is $10,580 and you hold 0.01 BTC.")

		t.perpetuals()

		fmt.Fprintln(out, "\nNext, at live prices: attest buy BTC --usd 500")
	})
}

type tour struct {
	*sandbox.Script
	out   io.Writer
	style view.Style
}

func (t tour) scene(title string) { fmt.Fprintf(t.out, "\n%s\n", t.style.Strong("> "+title)) }

// reply prints what the agent said, with attest's notes under it.
func (t tour) reply(text string) {
	fmt.Fprintf(t.out, "%s\n\n", text)
	answer(t, t.Do("check_claims", fmt.Sprintf(`"reply": %q`, text)), view.Style.Notes)
}

func answer[R any](t tour, a sandbox.Answer, text func(view.Style, *R) string) {
	result, rejection, err := api.Decode[R](a.JSON)
	t.Must(err)
	switch {
	case rejection != nil:
		fmt.Fprint(t.out, t.style.Rejection(rejection))
	case err == nil:
		fmt.Fprint(t.out, text(t.style, result))
	}
}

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
