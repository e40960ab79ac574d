package view

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"attest/internal/api"
)

// Notes is the claim check's lines, and nothing else.
func (s Style) Notes(r *api.Checked) string {
	p := &page{Style: s}
	for _, note := range r.Notes {
		p.line("%s", p.Notice(note))
	}
	return p.String()
}

// Explanation says of each figure of a reply what it was read as, by which rule, and why it got its verdict.
func (s Style) Explanation(reply string, r *api.Checked) string {
	all := slices.Concat(r.Claims, r.Skipped)
	slices.SortStableFunc(all, func(a, b api.Claim) int { return cmp.Compare(a.Start, b.Start) })
	rows := [][]string{{"LINE", "TEXT", "READ AS", "RULE", "VERDICT"}}
	line, counted := 1, 0
	for _, claim := range all {
		line, counted = line+strings.Count(reply[counted:claim.Start], "\n"), claim.Start
		verdict := "skipped"
		if claim.Field != "" {
			verdict = string(claim.Verdict) + ": " + claim.Why
		}
		text := Printable(reply[claim.Start:claim.End])
		rows = append(rows, []string{strconv.Itoa(line), text, readAs(claim), claim.Rule, verdict})
	}
	p := &page{Style: s, common: r.Common}
	if len(all) == 0 {
		p.line("The reply has no figure, and tells of no trade, holding or exit.")
	} else {
		p.table(rows)
	}
	return p.end() + s.Notes(r)
}

func readAs(claim api.Claim) string {
	text := cmp.Or(string(claim.Field), "-")
	if claim.Symbol != nil {
		text += " of " + claim.Symbol.Coin()
	}
	if claim.Inferred {
		text += " (inferred)"
	}
	return text
}
