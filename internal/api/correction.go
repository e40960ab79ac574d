package api

import (
	"slices"
	"strings"

	"attest/internal/claims"
)

const (
	notePrefix     = claims.NotePrefix + " "
	correctionLead = notePrefix + "your last reply did not match the account. Do not repeat the mistake. " +
		"As of that reply: "
)

// Correction words the notes on a reply as one warning for the model that wrote it.
func Correction(notes []string) string {
	findings := make([]string, len(notes))
	for i, note := range notes {
		findings[i] = strings.TrimSuffix(strings.TrimPrefix(note, notePrefix), ".")
	}
	return correctionLead + strings.Join(findings, "; ") + "."
}

// Corrections returns those of a result's warnings that correct a reply.
func (c *Common) Corrections() []string {
	isOther := func(warning string) bool { return !strings.HasPrefix(warning, correctionLead) }
	return slices.DeleteFunc(slices.Clone(c.Warnings), isOther)
}
