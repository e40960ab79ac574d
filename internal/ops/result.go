package ops

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"attest/internal/account"
	"attest/internal/broker"
	"attest/internal/market"
)

// A Result is the answer of an operation. Each embeds Common.
type Result interface {
	Shared() *Common
}

// Common holds the fields that every result has.
type Common struct {
	// Summary is one rounded sentence for people.
	Summary string `json:"summary"`
	// Account is empty for the default account.
	Account string `json:"account,omitempty"`
	// DemoFeed is empty while that setting is off.
	DemoFeed market.DemoMode `json:"demo_feed,omitempty"`
	// Imported is set for an account that was restored from an export.
	Imported bool `json:"imported,omitempty"`
	*ReplayClock
	// Settling is set while the resting orders have not caught up with the market.
	Settling *Settling `json:"settling,omitempty"`
	Warnings []string  `json:"warnings"`
}

// A ReplayClock is in every result of a replay account.
type ReplayClock struct {
	Replay bool      `json:"replay"`
	Now    time.Time `json:"now"`
	// Finished is set once the clock has reached the end of the candles.
	Finished bool `json:"finished"`
}

// Settling says how far the resting orders have come, and why no further.
type Settling struct {
	Through time.Time `json:"through"`
	Reason  string    `json:"reason"`
}

// Shared implements Result.
func (c *Common) Shared() *Common { return c }

func summarize(format string, args ...any) Common {
	return Common{Summary: fmt.Sprintf(format, args...)}
}

const statusRejected = "rejected"

// A Rejection is the result of a call that was refused.
type Rejection struct {
	Status string `json:"status"`
	account.Refusal
	// Original is the order whose client_order_id was reused, or that could not be cancelled.
	Original *Order `json:"original,omitempty"`
	// ClientOrderID is the id with which an order of unknown outcome is safe to retry.
	ClientOrderID string `json:"client_order_id,omitempty"`
	Common
}

// Reject returns the result for a refusal.
func Reject(refusal *account.Refusal) *Rejection {
	common := Common{Summary: "Rejected: " + refusal.Reason, Warnings: []string{}}
	return &Rejection{Status: statusRejected, Refusal: *refusal, Common: common}
}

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
	common.Warnings = append(append([]string{}, c.warnings...), b.Settings.Warnings...)
	warn := func(format string, args ...any) {
		common.Warnings = append(common.Warnings, fmt.Sprintf(format, args...))
	}
	// A refusal for the same cause has said it already.
	warnOnce := func(cause, format string, args ...any) {
		if !strings.Contains(common.Summary, cause) {
			warn(format, args...)
		}
	}
	if b.Behind != "" {
		common.Settling = &Settling{Through: b.SettledThrough(), Reason: b.Behind}
		warnOnce(b.Behind, "Open orders are settled only up to %s (%s), so these figures may be out of date. The next call goes on from there.",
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
	if b.Settings.Broken != nil {
		warnOnce(b.Settings.Broken.Error(), "config.yaml cannot be read (%v). There are no orders or prices until the owner mends it.", b.Settings.Broken)
	}
	if host := b.Seen.State.UnofficialHost; host != "" {
		warn("This account has a fill priced by %s, which is not the exchange's own host.", host)
	}
	if b.Seen.HeadTime.Sub(b.Now) > clockSlack {
		warn("The clock is behind the ledger's last entry (%s). Check the machine's time.", b.Seen.HeadTime.Format(time.RFC3339))
	}
}

// Encode returns the JSON of a result. It leaves & and < as they are, since
// models read "P&L" more easily than its escape.
func Encode(result any) (json.RawMessage, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(result)
	return bytes.TrimSpace(text.Bytes()), err
}

// A Fault stands in for the result of a call that could not be carried out.
type Fault struct {
	Status string `json:"status"`
	Reason string `json:"reason"`
	Common
}

// EncodeFault returns the JSON of the Fault for an error.
func EncodeFault(err error) json.RawMessage {
	common := Common{Summary: "attest could not answer. Tell the owner the reason, and do not guess any figure.", Warnings: []string{}}
	answer, _ := Encode(Fault{Status: "fault", Reason: err.Error(), Common: common}) // It is all text.
	return answer
}
