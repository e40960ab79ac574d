package view

import "attest/internal/api"

// Verified reports what verify found.
func (s Style) Verified(r *api.Verified) string {
	p := s.brief(r.Common)
	if r.OK {
		p.line("%s %s", s.Good("ok:"), r.Summary)
	} else {
		p.line("%s %s", s.Bad("FAILED:"), Printable(r.Problem.String()))
	}
	if r.OK && r.Head != nil {
		p.line("head: %s", *r.Head)
	}
	if r.ReceiptEntry != 0 {
		p.line("receipt: found at entry %d, and the journal up to there is unchanged", r.ReceiptEntry)
	}
	return p.end()
}

// Restored reports an import.
func (s Style) Restored(r *api.Restored) string {
	p := s.start(r.Common)
	p.line("%s", r.Summary)
	p.line("head: %s", r.Head)
	return p.end()
}
