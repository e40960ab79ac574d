// Package view turns results into text for people, at a terminal or in a chat.
// It rounds for display and works nothing out.
package view

import (
	"fmt"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"attest/internal/api"
	"attest/internal/market"
	"attest/internal/money"
)

// A Style says whether text may be coloured. The zero value is plain text.
type Style struct {
	Colour bool
}

// Good marks text as good news.
func (s Style) Good(text string) string { return s.paint("32", text) }

// Bad marks text as bad news.
func (s Style) Bad(text string) string { return s.paint("31", text) }

// Notice marks text as needing attention.
func (s Style) Notice(text string) string { return s.paint("33", text) }

// Strong marks text as a heading.
func (s Style) Strong(text string) string { return s.paint("1", text) }

// Faint marks text as an aside.
func (s Style) Faint(text string) string { return s.paint("2", text) }

func (s Style) paint(code, text string) string {
	if !s.Colour {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

// Printable makes text from outside safe to print on one line: nothing in it can
// move the cursor, start a line or reverse the direction of the text.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			return ' '
		}
		return r
	}, text)
}

// A page is one result's text as it is being written.
type page struct {
	Style
	strings.Builder
	common api.Common
}

// start begins a page with the banners that must come before any figure.
func (s Style) start(common api.Common) *page {
	p := &page{Style: s, common: common}
	switch common.DemoFeed {
	case market.DemoStale:
		p.line("%s", s.Notice("DEMO FEED: every quote is made 60 s old (demo_feed: stale)"))
	case market.DemoDown:
		p.line("%s", s.Notice("DEMO FEED: every source is made to fail (demo_feed: down)"))
	case market.DemoOff:
	}
	if common.Imported {
		p.line("%s", s.Notice("imported: this account was restored from an export"))
	}
	if clock := common.ReplayClock; clock != nil {
		ending := ""
		if clock.Finished {
			ending = ", the end of the candles"
		}
		p.line("%s", s.Notice("replay: recorded prices; the clock is at "+timestamp(clock.Now)+ending))
	}
	return p
}

// Labels is the banners and warnings alone, for output that has no room for them.
func (s Style) Labels(common api.Common) string { return s.start(common).end() }

// brief begins a page that has no heading, so it names the account on a line of its own.
func (s Style) brief(common api.Common) *page {
	p := s.start(common)
	if common.Account != "" {
		p.line("account: %s", common.Account)
	}
	return p
}

func (p *page) line(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

// table writes rows of cells in aligned columns.
func (p *page) table(rows [][]string) {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(columns, strings.Join(row, "\t"))
	}
	_ = columns.Flush() // It writes to memory.
	for line := range strings.Lines(text.String()) {
		p.line("%s", strings.TrimRight(line, " \n"))
	}
}

// end adds the warnings and returns the text.
func (p *page) end() string {
	for _, warning := range p.common.Warnings {
		p.line("%s %s", p.Notice("warning:"), Printable(warning))
	}
	return p.String()
}

const unknown = "unknown"

// sum writes an amount of the account's currency.
func (p *page) sum(amount *money.Amount) string {
	if amount == nil {
		return unknown
	}
	return amount.Cents() + " " + string(p.common.Currency())
}

// asset is what the account trades: a coin, or a stock.
func (p *page) asset() string { return p.common.Market.Wording().Asset }

// signed colours the text of a gain or a loss.
func (s Style) signed(amount *money.Amount, text string) string {
	switch {
	case amount == nil || amount.RoundNearest(2).IsZero():
		return text
	case amount.IsNegative():
		return s.Bad(text)
	}
	return s.Good(text)
}

func timestamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }

func counted(n int64, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
