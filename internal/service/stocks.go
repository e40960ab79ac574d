package service

import (
	"fmt"
	"time"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/market"
	"attest/internal/money"
)

// This file words what only a stock's results have.

func describeHours(calendar account.Calendar, now time.Time) *api.Hours {
	session := calendar.From(now)
	if session.Holds(now) {
		return &api.Hours{Open: true, NextClose: session.Closes}
	}
	return &api.Hours{NextOpen: session.Opens}
}

// tellWait says what an order that was sent to a shut market waits for.
func tellWait(o account.Order) string {
	switch opens := market.Stamp(o.TradesAt); {
	case !o.IsQueued():
		return "waits for its price, from the open at " + opens
	case o.LimitPrice.IsZero():
		return "will trade at the next open, " + opens + ", at that price"
	default:
		return "will trade at the next open, " + opens + ", if that price is within its limit"
	}
}

// announceActions tells of the latest few splits and dividends that a call booked.
func announceActions(events []account.Event) (news []string) {
	for _, event := range events[max(0, len(events)-maxAnnounced):] {
		switch e := event.(type) {
		case account.Split:
			news = append(news, DescribeSplit(e))
		case account.Dividend:
			news = append(news, fmt.Sprintf("%s paid a dividend of %s USD a share on %s: %s USD was added to cash.",
				e.Symbol, e.Rate.Price(), e.Time.Format(time.DateOnly), visible(e.Amount)))
		}
	}
	if more := len(events) - maxAnnounced; more > 0 {
		news = append(news, fmt.Sprintf("%d more splits or dividends came before those.", more))
	}
	return news
}

// DescribeSplit words a split, for a result's warnings and for an alert.
func DescribeSplit(e account.Split) string {
	effect := "its open orders were rescaled"
	if !e.Before.IsZero() {
		held := e.Before.Grouped() + " shares"
		if e.Before.Equal(money.Int(1)) {
			held = "1 share"
		}
		effect = fmt.Sprintf("the %s held became %s, and any open orders were rescaled", held, e.Quantity.Grouped())
	}
	text := fmt.Sprintf("%s split %s for %s on %s: %s. No money moved.",
		e.Symbol, e.New, e.Old, e.Time.Format(time.DateOnly), effect)
	if e.Late {
		text += " It was reported late, so the figures given since that day's open were wrong."
	}
	return text
}
