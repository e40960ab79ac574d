package ops

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"attest/internal/broker"
	"attest/internal/market"
)

const (
	// clockSlack is how far the clock may trail the journal without a warning.
	clockSlack = time.Minute
	// maxTriggered is how many fills of resting orders one result announces.
	maxTriggered = 5
)

// annotate fills in what a result says about the account and its settings.
func (c *call) annotate(ctx context.Context, common *Common) {
	b := c.broker
	if b.Now.IsZero() {
		b.Glance(ctx)
	}
	common.Imported = !b.Seen.Notes.Imported.IsZero()
	if replay := b.Seen.State.Replay; replay != nil {
		common.ReplayClock = &ReplayClock{Replay: true, Now: b.Now, Finished: !b.Now.Before(replay.End)}
	}
	if b.Account != broker.DefaultAccount {
		common.Account = b.Account
	}
	if b.Settings.DemoFeed != market.DemoOff && common.ReplayClock == nil {
		common.DemoFeed = b.Settings.DemoFeed
	}
	if b.Behind != "" {
		common.Settling = &Settling{Through: b.SettledThrough(), Reason: b.Behind}
	}
	common.Warnings = append([]string{}, slices.Concat(c.warnings, b.Settings.Warnings, brokerWarnings(b, common.Summary))...)
}

// brokerWarnings words what a broker met on its way. It leaves out a cause that
// the summary gives already, as that of a refusal does.
func brokerWarnings(b *broker.Broker, summary string) (warnings []string) {
	warn := func(format string, args ...any) { warnings = append(warnings, fmt.Sprintf(format, args...)) }
	if b.Behind != "" && !strings.Contains(summary, b.Behind) {
		warn("Open orders are settled only up to %s (%s), so these figures may be out of date. The next call goes on from there.",
			b.SettledThrough().Format(time.RFC3339), b.Behind)
	}
	for _, fill := range b.Triggered[max(0, len(b.Triggered)-maxTriggered):] {
		warn("Open order %d (%s) filled at %s USDT on %s.", fill.Order.ID, fill.Order, fill.Price.Price(), fill.Time.Format(time.RFC3339))
	}
	if earlier := len(b.Triggered) - maxTriggered; earlier > 0 {
		warn("%d more open orders filled before those. List the orders to see them.", earlier)
	}
	for _, symbol := range slices.Sorted(maps.Keys(b.Lacking)) {
		warn("The exchange has no candle for %d of the minutes just settled for %s. They were passed without a fill.", b.Lacking[symbol], symbol)
	}
	if broken := b.Settings.Broken; broken != nil && !strings.Contains(summary, broken.Error()) {
		warn("config.yaml cannot be read (%v). There are no orders or prices until the owner mends it.", broken)
	}
	if host := b.Seen.State.UnofficialHost; host != "" {
		warn("This account has a fill priced by %s, which is not the exchange's own host.", host)
	}
	if b.Seen.HeadTime.Sub(b.Now) > clockSlack {
		warn("The clock is behind the ledger's last entry (%s). Check the machine's time.", b.Seen.HeadTime.Format(time.RFC3339))
	}
	return warnings
}
