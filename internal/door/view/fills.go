package view

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"attest/internal/account"
	"attest/internal/ledger"
	"attest/internal/money"
)

var (
	fillColumns = []string{
		"time", "run", "order_id", "symbol", "side", "quantity", "price", "notional", "fee", "realized_pnl", "cash",
		"priced_from", "source", "receipt", "client_order_id", "note",
	}
	// perpsColumns follow those on a perps account. The last five are the position that a row leaves.
	perpsColumns = []string{
		"kind", "closed_quantity", "funding_rate",
		"position_side", "position_quantity", "leverage", "margin", "liquidation_price",
	}
	// stocksColumns follow them on a stocks account.
	stocksColumns = []string{"kind", "currency", "split_new", "split_old", "dividend_rate", "position_quantity"}
)

// FillRows turns a journal, entry by entry from the first, into the rows of a CSV.
type FillRows struct {
	run int
	// books are not followed on a spot account, whose only rows are fills.
	books account.State
}

// Columns heads the rows. Which they are is known once the first entry has been given.
func (r *FillRows) Columns() []string {
	switch r.books.Market {
	case account.Perps:
		return slices.Concat(fillColumns, perpsColumns)
	case account.Stocks:
		return slices.Concat(fillColumns, stocksColumns)
	}
	return fillColumns
}

// A row holds cells under the names of their columns.
type row map[string]string

// Next returns the row for the next entry, or nil if it has none.
func (r *FillRows) Next(entry ledger.Entry) ([]string, error) {
	switch entry.Event.(type) {
	case account.Opened, account.Reset:
		r.run++
	}
	var cells row
	if fill, isFill := entry.Event.(account.Filled); isFill {
		cells = fillRow(fill)
	}
	if r.books.Seq == 0 || r.books.Market != account.Spot {
		realized := r.books.Realized
		if err := r.books.Apply(entry.Event); err != nil {
			return nil, err
		}
		cells = r.withBooks(entry, cells, r.books.Realized.Sub(realized))
	}
	if cells == nil {
		return nil, nil
	}
	cells["run"], cells["receipt"] = strconv.Itoa(r.run), entry.Receipt()
	line := slices.Clone(r.Columns())
	for i, column := range line {
		line[i] = cells[column]
	}
	return line, nil
}

func fillRow(f account.Filled) row {
	return row{
		"time": timeCell(f.Time), "order_id": strconv.FormatInt(f.Order.ID, 10),
		"symbol": cell(string(f.Order.Symbol)), "side": cell(string(f.Order.Side)),
		"quantity": f.Quantity.String(), "price": f.Price.String(), "notional": f.Notional.String(),
		"fee": f.Fee.String(), "realized_pnl": f.Realized.String(), "cash": f.Cash.String(),
		"priced_from": f.PricedFrom(), "source": cell(f.Origin().Source),
		"client_order_id": cell(f.Order.ClientOrderID), "note": cell(f.Order.Note),
	}
}

// withBooks completes a fill's row, and makes one for whatever else realizes P&L or changes a position. That
// is no trade, so it has no side, quantity or notional to be summed with those of the fills.
func (r *FillRows) withBooks(entry ledger.Entry, cells row, realized money.Amount) row {
	var symbol account.Symbol
	switch e := entry.Event.(type) {
	case account.Filled:
		symbol, cells["kind"], cells["closed_quantity"] = e.Order.Symbol, "fill", e.Closes.String()
		if e.Order.Liquidation {
			cells["kind"] = "liquidation"
		}
	case account.Funded:
		symbol, cells = e.Symbol, row{
			"kind": "funding", "time": timeCell(e.Time), "fee": "0", "realized_pnl": e.Paid.Neg().String(),
			"price": e.Mark.String(), "funding_rate": e.Rate.String(),
		}
	case account.Split:
		symbol, cells = e.Symbol, row{
			"kind": "split", "time": timeCell(e.Time), "fee": "0", "realized_pnl": realized.String(),
			"split_new": e.New.String(), "split_old": e.Old.String(),
		}
	case account.Dividend:
		symbol, cells = e.Symbol, row{
			"kind": "dividend", "time": timeCell(e.Time), "fee": "0", "realized_pnl": e.Amount.String(),
			"dividend_rate": e.Rate.String(),
		}
	case account.WrittenOff:
		symbol, cells = e.Symbol, row{
			"kind": "write_off", "time": timeCell(entry.Time), "fee": "0", "realized_pnl": e.Cost.Neg().String(),
			"closed_quantity": e.Quantity.String(),
		}
	default:
		return nil
	}
	cells["symbol"], cells["cash"] = cell(string(symbol)), r.books.Cash.String()
	if r.books.Market == account.Stocks {
		cells["currency"] = string(r.books.Currency())
		cells["position_quantity"] = r.books.Positions[symbol].Quantity.String()
		return cells
	}
	left := r.books.Positions[symbol].Stance()
	cells["position_quantity"], cells["margin"] = left.Quantity.String(), left.Margin.String()
	if !left.IsZero() {
		cells["position_side"], cells["leverage"] = string(left.Side), left.Leverage.String()
		cells["liquidation_price"] = left.LiquidationPrice.String()
	}
	return cells
}

func timeCell(t time.Time) string { return t.UTC().Format(time.RFC3339Nano) }

// cell keeps a spreadsheet from reading text as a formula, by putting an apostrophe before a
// leading sign. It does the same after each semicolon, which some spreadsheets split cells at.
func cell(text string) string {
	isVisible := func(r rune) bool { return unicode.IsGraphic(r) && !unicode.IsSpace(r) && r != '"' }
	var safe strings.Builder
	for part := range strings.SplitAfterSeq(Printable(text), ";") {
		start := strings.IndexFunc(part, isVisible)
		if start >= 0 && strings.IndexAny(part[start:], "=+-@＝＋－＠") == 0 {
			safe.WriteByte('\'')
		}
		safe.WriteString(part)
	}
	return safe.String()
}
