package view

import "attest/internal/ops"

func (p *page) paperMode(mode ops.PaperMode) {
	state := "on"
	if !mode.On {
		state = p.Bad("OFF")
	}
	p.line("paper mode: %s; %s", state, Inert(mode.Guarding))
}
