package dashboard_test

import (
	"testing"

	"attest/internal/diagnose/sandbox"
)

func TestTheChartHasRoomForTheLabelsOfASmallMove(t *testing.T) {
	t.Parallel()
	b := browser{t, openWindow(t)}
	b.withCandles(func(s *sandbox.Script) {
		s.Buy("SOL", `"notional": 10`).Filled("")
		anHourAt(s, "101")
		defer b.visitAsOwner(s, "")()
		b.shows("readout", "10,000.10")
		// A label such as 10,000.025 is some 70 pixels wide.
		b.holds(`(([equity, drawdown]) => equity.offsetLeft > 80 && equity.offsetLeft === drawdown.offsetLeft)` +
			`(document.querySelectorAll(".u-over"))`)
	})
}
