package service

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/desk"
	"attest/internal/market"
	"attest/internal/settings"
)

const (
	// clockSlack is how far the clock may trail the journal without a warning.
	clockSlack = time.Minute
	// maxAnnounced is how many fills of resting orders one result announces.
	maxAnnounced = 5
)

// annotate fills in what a result says about the account and its settings.
func (c call) annotate(ctx context.Context, r reply) {
	common, books, config := r.result.Shared(), r.books, c.desk.Settings
	if books.IsZero() {
		books = c.desk.ReadIfOpen(ctx)
	}
	if market := books.State.Market; market != account.Spot && market != "" {
		common.Market = books.State.Market
	}
	if common.Market == account.Stocks {
		common.CurrencyName, common.Hours = common.Currency(), describeHours(c.desk.CalendarOf(ctx, books), books.Now)
	}
	common.Imported = !books.Notes.Imported.IsZero()
	if books.State.Replay != nil {
		common.ReplayClock = &api.ReplayClock{Replay: true, Now: books.Now, Finished: books.ReplayHasEnded()}
	}
	if c.desk.Account != desk.DefaultAccount {
		common.Account = c.desk.Account
	}
	if config.DemoFeed != market.DemoOff && common.ReplayClock == nil {
		common.DemoFeed = config.DemoFeed
	}
	if symbols := books.Behind.Symbols(); symbols != nil {
		furthest := books.Behind.Furthest()
		common.Settling = &api.Settling{Through: furthest.Through, Reason: furthest.Reason(), Symbols: symbols}
	}
	ofAccount := accountWarnings(books, config, common.Summary)
	common.Warnings = append([]string{},
		slices.Concat(c.correction(ctx, books), r.warnings, config.Warnings, ofAccount,
			warnOfCollateral(books, r.result), warnOfUnfunded(books.State, r.result))...)
}

// correction returns the warning, if one is due, that tells the model of its last wrong reply.
func (c call) correction(ctx context.Context, books desk.Books) []string {
	if !c.isTool {
		return nil
	}
	if notes := c.desk.TakeCorrection(ctx, books); notes != nil {
		return []string{api.Correction(notes)}
	}
	return nil
}

// accountWarnings words what a call met on its way. It leaves out a cause that
// the summary gives already, as that of a refusal does.
func accountWarnings(books desk.Books, config *settings.Settings, summary string) (warnings []string) {
	warn := func(format string, args ...any) { warnings = append(warnings, fmt.Sprintf(format, args...)) }
	if behind := behindWarning(books, summary); behind != "" {
		warn("%s", behind)
	}
	warnings = slices.Concat(
		warnings, books.Doubts, books.Unpaid, announceActions(books.Actions), announceFills(books.RestingFills))
	for _, symbol := range slices.Sorted(maps.Keys(books.MissingMinutes)) {
		warn("The exchange has no candle for %d of the minutes just settled for %s. They were passed without a fill.",
			books.MissingMinutes[symbol], symbol)
	}
	if config.Broken != nil && !strings.Contains(summary, config.Broken.Error()) {
		warn("%s cannot be read (%v). There are no orders or prices until the owner mends it.",
			config.Origin(), config.Broken)
	}
	if host := books.State.UnofficialHost; host != "" {
		warn("This account has a fill priced by %s, which is not the exchange's own host.", host)
	}
	if books.HeadTime.Sub(books.Now) > clockSlack {
		warn("The clock is behind the ledger's last entry (%s). Check the machine's time.",
			market.Stamp(books.HeadTime))
	}
	return warnings
}

// announceFills tells of the latest few fills that happened by themselves, and of every liquidation.
func announceFills(fills []account.Filled) (news []string) {
	unannounced := 0
	for i, fill := range fills {
		switch {
		case fill.Order.Liquidation:
			news = append(news, tellLiquidation(fill))
		case i < len(fills)-maxAnnounced:
			unannounced++
		default:
			news = append(news, fmt.Sprintf("Open order %d (%s) filled at %s %s on %s.",
				fill.Order.ID, fill.Order, fill.Price.Price(), fill.Order.Symbol.Currency(), market.Stamp(fill.Time)))
		}
	}
	if unannounced > 0 {
		news = append(news,
			fmt.Sprintf("%d more open orders filled before those. List the orders to see them.", unannounced))
	}
	return news
}

func behindWarning(books desk.Books, summary string) string {
	if len(books.Behind.Coins) == 0 {
		return ""
	}
	lag, others := books.Behind.Furthest(), ""
	if strings.Contains(summary, lag.Reason()) {
		return ""
	}
	if more := len(books.Behind.Coins) - 1; more > 0 {
		others = fmt.Sprintf(" Other %ss that are behind: %d.", books.State.Market.Wording().Asset, more)
	}
	return fmt.Sprintf("%s settled only up to %s (%s), so these figures may be out of date.%s "+
		"The next call goes on from there.",
		desk.NameOrders(books.State, lag.Symbol), market.Stamp(lag.Through), lag.Reason(), others)
}
