package view

import (
	"strconv"
	"strings"
	"time"
	"unicode"

	"attest/internal/account"
	"attest/internal/ledger"
)

// FillColumns heads the CSV of an account's fills.
func FillColumns() []string {
	return []string{
		"time", "run", "order_id", "symbol", "side", "quantity", "price", "notional", "fee", "realized_pnl", "cash",
		"priced_from", "source", "receipt", "client_order_id", "note",
	}
}

// FillRows turns a journal, entry by entry from the first, into rows under FillColumns.
type FillRows struct {
	run int
}

// Next returns the row for the next entry, or nil if that is no fill.
func (r *FillRows) Next(entry ledger.Entry) []string {
	switch e := entry.Event.(type) {
	case account.Opened, account.Reset:
		r.run++
	case account.Filled:
		return []string{
			e.Time.UTC().Format(time.RFC3339Nano), strconv.Itoa(r.run), strconv.FormatInt(e.Order.ID, 10),
			cell(string(e.Order.Symbol)), cell(string(e.Order.Side)),
			e.Quantity.String(), e.Price.String(), e.Notional.String(),
			e.Fee.String(), e.Realized.String(), e.Cash.String(),
			e.PricedFrom(), cell(e.Origin().Source), entry.Receipt(), cell(e.Order.ClientOrderID), cell(e.Order.Note),
		}
	}
	return nil
}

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
