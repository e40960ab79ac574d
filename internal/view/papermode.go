package view

import "attest/internal/ops"

func (p *page) paperMode(mode ops.PaperMode) { p.line("paper mode: on; %s", Inert(mode.Guarding)) }
