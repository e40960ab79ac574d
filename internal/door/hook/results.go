package hook

import (
	"bytes"
	"encoding/json"
	"slices"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/money"
	"attest/internal/session"
)

// readLabel is in the proxy's label on an answer that changes nothing.
const readLabel = "this is the paper account"

// A result is any result of attest, as far as it ties a conversation to the ledger.
type result struct {
	Status  account.Status `json:"status"`
	OrderID int64          `json:"order_id,string"`
	api.Attempt
	Code      account.Code `json:"code"`
	Attempted *api.Attempt `json:"attempted"`
	Exits     []result     `json:"exits"`
	Sells     []result     `json:"sells"`
	Refused   []result     `json:"refused"`

	Cash        *money.Amount `json:"cash"`
	RealizedPnL *money.Amount `json:"realized_pnl"`
	TotalPnL    *money.Amount `json:"total_pnl"`
	priced
	Quotes    []priced `json:"quotes"`
	Positions []priced `json:"positions"`
}

type priced struct {
	Bid  *money.Amount `json:"bid"`
	Mark *money.Amount `json:"mark"`
}

// seen returns what a call of attest showed the conversation.
func (c toolCall) seen() session.Seen {
	var r result
	fields := find(string(c.response()), isResult)
	text, _ := json.Marshal(fields) // It was decoded from JSON.
	if fields == nil || json.Unmarshal(text, &r) != nil {
		return c.missed()
	}
	seen := r.seen()
	if seen.Check() != nil {
		return c.missed()
	}
	return seen
}

// missed says what a result that the host cut short or left out may have held.
func (c toolCall) missed() session.Seen {
	switch tool := c.ownTool(); {
	case slices.Contains([]string{"paper_order", "amend_order", "set_exits"}, tool),
		tool == "" && !bytes.Contains(c.response(), []byte(readLabel)):
		return anything()
	case slices.Contains([]string{"", "get_portfolio", "get_pnl", "get_quote"}, tool):
		return session.Seen{MissedFigures: true}
	}
	return session.Seen{}
}

// seen takes only the orders that the call itself sent. Those that a result lists may be anyone's.
func (r result) seen() (seen session.Seen) {
	switch {
	case r.Sells != nil: // The result of close_all_positions.
		for _, sell := range slices.Concat(r.Sells, r.Refused) {
			its := sell.seen()
			seen.Orders, seen.Figures = append(seen.Orders, its.Orders...), append(seen.Figures, its.Figures...)
		}
	case r.Status == account.StatusOpen && r.OrderID == 0: // The result of set_exits.
		for _, exit := range r.Exits {
			seen.Orders = append(seen.Orders, exit.seen().Orders...)
		}
	case r.Status == account.StatusFilled, r.Status == account.StatusOpen:
		seen.Orders = []session.SeenOrder{{Symbol: r.Symbol, Side: r.Side, ID: r.OrderID}}
	case r.Code == account.OutcomeUnknown:
		seen.MissedOrders = true
	case r.Attempted != nil:
		seen.Orders = []session.SeenOrder{{Symbol: r.Attempted.Symbol, Side: r.Attempted.Side, Refused: r.Code}}
	}
	figures := []*money.Amount{r.Cash, r.RealizedPnL, r.TotalPnL, r.Bid, r.Mark}
	for _, p := range slices.Concat(r.Quotes, r.Positions) {
		figures = append(figures, p.Bid, p.Mark)
	}
	for _, figure := range figures {
		if figure != nil {
			seen.Figures = append(seen.Figures, *figure)
		}
	}
	return seen
}
