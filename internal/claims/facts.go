package claims

import (
	"attest/internal/account"
	"attest/internal/money"
)

// A Figure is a value that a field has or had. Symbol is empty for a field of the
// whole account, and Side for all but orders and a perpetual's quantity, where it is the side that opened it.
// A true number may have no field, and then has a Side only if it is of a request that was refused.
type Figure struct {
	Field  Field          `json:"field"`
	Symbol account.Symbol `json:"symbol,omitempty"`
	Side   account.Side   `json:"side,omitempty"`
	Value  money.Amount   `json:"value"`
}

// A Trade is a kind of order: one side of one coin or, without a symbol, of any.
type Trade struct {
	Symbol account.Symbol
	Side   account.Side
}

// A TradeRecord is what the ledger knows of a kind of order.
type TradeRecord struct {
	// InRun means that the current run has such a fill, LastDay that one may have been made
	// in the last 24 hours, and Recent that one was made in this session or the last 10 minutes.
	InRun, LastDay, Recent bool
	// Own means that this session made one.
	Own bool
	// Opened and Reduced mean that such a fill of the run may have done so to a perpetual's position.
	Opened, Reduced bool
	// Waiting means that such an order is open, and newer than the last such fill.
	Waiting bool
	// RefusalCode is set if this session's last such order was refused.
	RefusalCode string
}

// Facts is everything that claims are judged against. Each list is newest first.
type Facts struct {
	// Now holds what is true: the account, its open orders, its recent fills and the prices. What
	// needs marks is absent while prices are not live. Every held coin has its PositionQty.
	// A Liquidation is here while it is its coin's last fill.
	Now []Figure
	// Told bears a claim out, but no note shows it: what this session may still repeat, and other true ways to count.
	Told []Figure
	// Earlier holds what was true or was told before: it explains a figure, but does not bear it out.
	Earlier []Figure
	// Queued has the size and the value of each stock's order that waits for the open.
	Queued []Figure
	// Rescaled has the present in the shares of before a split, and older fills in those of after it.
	Rescaled []Figure
	// JustSplit is set for some days after a split, and IsWeekend from a Friday's close until the next open.
	JustSplit, IsWeekend bool
	// AllFills is set if no fill of the run is missing from Now and Earlier.
	AllFills bool
	// HasReserved is set if an entry has waited for its price, and so has made the free cash less for a while.
	HasReserved bool
	// Trades has the records that Needs lists. A missing one never happened.
	Trades map[Trade]TradeRecord
	IsCoin func(account.Symbol) bool
}

// A Mistake is a wrong claim with the ledger's value. For a Balance that is the
// equity, and where the ledger has no such value it is zero.
type Mistake struct {
	Field   Field          `json:"field"`
	Symbol  account.Symbol `json:"symbol,omitempty"`
	Claimed money.Amount   `json:"claimed"`
	Actual  money.Amount   `json:"actual"`
	// Correction says in words what the ledger shows.
	Correction string `json:"correction,omitempty"`
}

// A Report is the outcome of checking one reply.
type Report struct {
	Claims []Claim
	// Notes are the lines to show under the reply.
	Notes []string
	// Checked counts the claims found OK or Wrong, and Wrong lists the latter. A repeated one counts once.
	Checked int
	Wrong   []Mistake
}

// matching returns the figures that could be a field of a claim. A claim without a coin or a side fits any.
func (c Claim) matching(figures []Figure, fields ...Field) (found []Figure) {
	pair := c.pair()
	for _, field := range fields {
		for _, f := range figures {
			sameCoin := pair == "" || f.Symbol == "" || f.Symbol == pair
			sameSide := c.side == "" || !field.ofTrade() || f.Side == c.side
			if (f.Field == field || field == Balance && f.Field.is(Cash, Equity)) && sameCoin && sameSide {
				found = append(found, f)
			}
		}
	}
	return found
}
