package settings

// A ClaimCheck says which replies a host has checked.
type ClaimCheck string

// CheckAfterUse leaves a conversation alone until attest has answered one of its calls.
const (
	CheckAfterUse ClaimCheck = "after_use"
	CheckAlways   ClaimCheck = "always"
	CheckOff      ClaimCheck = "off"
)

// Covers reports whether a conversation's replies are to be checked.
func (c ClaimCheck) Covers(usedAttest bool) bool {
	return c == CheckAlways || c == CheckAfterUse && usedAttest
}

func checking() []Setting {
	choices := []string{string(CheckAfterUse), string(CheckAlways), string(CheckOff)}
	return []Setting{{"claim_check", string(CheckAfterUse),
		"Which replies the hooks and Hermes check: those of a conversation that has used attest, all, or none",
		oneOf(choices, func(s *Settings, choice string) { s.ClaimCheck = ClaimCheck(choice) }),
	}, {"on_wrong_reply", "note",
		"note shows the true figure under a wrong reply; correct also has the model answer again, where a host can",
		oneOf([]string{"note", "correct"}, func(s *Settings, choice string) {
			s.AskToCorrect = choice == "correct"
		}),
	}}
}
