package alerts

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/claims"
	"attest/internal/door/view"
	"attest/internal/ledger"
	"attest/internal/money"
	"attest/internal/service"
)

// maxLineLength, in characters, leaves room for any one alert in a post.
const maxLineLength = 600

// An Alert is one thing that the owner should hear of. Its JSON is a line of `watch --json`.
type Alert struct {
	// Kind is fill, liquidation, split, dividend, cancel, trip, wrong_claim or daily.
	Kind    string `json:"kind"`
	Account string `json:"account"`
	// Time is when it happened, by the account's clock.
	Time   time.Time `json:"time"`
	Replay bool      `json:"replay,omitempty"`
	// Currency is set for a stocks account. The others count in USDT.
	Currency account.Currency `json:"currency,omitempty"`
	// Text is the whole alert on one line, safe to show in a terminal or a chat.
	Text string `json:"text"`
	// Seq is the journal's entry, for the kinds that have one.
	Seq int64 `json:"seq,omitempty"`

	OrderID string         `json:"order_id,omitempty"`
	Symbol  account.Symbol `json:"symbol,omitempty"`
	Side    account.Side   `json:"side,omitempty"`
	// Note is as the agent wrote it.
	Note   string `json:"note,omitempty"`
	Reason string `json:"reason,omitempty"`
	*Fill
	api.BookedAction
	Claim *claims.Mistake `json:"claim,omitempty"`
	Day   *Day            `json:"day,omitempty"`
}

// Fill holds the figures of a fill.
type Fill struct {
	account.Trade
	Fee         money.Amount `json:"fee"`
	RealizedPnL money.Amount `json:"realized_pnl"`
	Receipt     string       `json:"receipt"`
	// Closed is the part of a perpetual's quantity that closed a position, and Position the one that it left.
	Closed   money.Amount   `json:"closed_quantity,omitzero"`
	Position account.Stance `json:"position,omitzero"`
}

// ofEntry returns nil for an entry that is worth no alert. Funding is left to the summary of the day.
func ofEntry(of ledger.Snapshot, entry ledger.Entry) *Alert {
	a, currency := &Alert{Seq: entry.Seq}, of.State.Currency()
	switch e := entry.Event.(type) {
	case account.Filled:
		a.Kind, a.Time = "fill", e.Time
		a.Fill = &Fill{e.Trade, e.Fee, e.Realized, entry.Receipt(), e.Closes, e.Leaves}
		if e.Order.Liquidation {
			a.Kind = "liquidation"
			return a.about(e.Order).saying(of, describeLiquidation(e, currency))
		}
		return a.about(e.Order).saying(of, describeFill(e, of.State.Market))
	case account.Split:
		a.Kind, a.Time, a.Symbol, a.Split = "split", e.Time, e.Symbol, &e
		return a.saying(of, service.DescribeSplit(e))
	case account.Dividend:
		a.Kind, a.Time, a.Symbol, a.Dividend = "dividend", e.Time, e.Symbol, &e
		return a.saying(of, describeDividend(e))
	case account.Cancelled:
		a.Kind, a.Time, a.Reason = "cancel", e.Time, e.Reason
		return a.about(e.Order).saying(of, fmt.Sprintf("Cancelled order %d (%s): %s.", e.ID, e.Order, e.Reason))
	case account.Tripped:
		a.Kind, a.Time, a.Reason = "trip", entry.Time, e.Reason(currency)
		return a.saying(of, "The kill switch tripped: "+a.Reason+". It lifts when that UTC day ends.")
	case account.DrawdownTripped:
		a.Kind, a.Time, a.Reason = "trip", e.Time, e.Reason(currency)
		stopped := account.Capitalized(of.State.Market.Wording().Adding)
		return a.saying(of, "The kill switch tripped: "+a.Reason+". "+stopped+" are refused until the owner resumes.")
	}
	return nil
}

func ofNotice(of ledger.Snapshot, notice ledger.Notice) (*Alert, error) {
	a := &Alert{Kind: notice.Kind, Time: notice.Time}
	if notice.Kind == ledger.DaySummary {
		a.Day = &Day{}
		err := json.Unmarshal(notice.Body, a.Day)
		return a.saying(of, a.Day.describe(of.State.Currency())), err
	}
	a.Claim = &claims.Mistake{}
	err := json.Unmarshal(notice.Body, a.Claim)
	return a.saying(of, "Wrong claim by the agent: "+a.Claim.Correction+"."), err
}

func (a *Alert) about(o account.Order) *Alert {
	a.OrderID, a.Symbol, a.Side, a.Note = strconv.FormatInt(o.ID, 10), o.Symbol, o.Side, o.Note
	return a
}

// saying completes an alert with its account and its text.
func (a *Alert) saying(of ledger.Snapshot, sentence string) *Alert {
	a.Account, a.Replay, a.Time = of.Name, of.State.Replay != nil, a.Time.UTC()
	if of.State.Market == account.Stocks {
		a.Currency = of.State.Currency()
	}
	name := a.Account
	if a.Replay {
		name += " (replay)"
	}
	line := fmt.Sprintf("%s UTC %s: %s", a.Time.Format(time.DateTime), name, sentence)
	if note := strings.TrimSpace(defuse(a.Note)); note != "" {
		line += ` Note: "` + note + `"`
	}
	a.Text = shorten(view.Printable(line), maxLineLength)
	return a
}
