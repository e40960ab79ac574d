package market

import (
	"context"
	"slices"
	"strings"
	"time"

	"attest/internal/account"
	"attest/internal/money"
)

const (
	// tiersFor is how long a contract's tiers are cached.
	tiersFor = time.Hour
	// tiersPatience is longer than a status gets, because nothing opens without them.
	tiersPatience = 2 * time.Second
	maxTiers      = 200
)

// keptTiers are text, which is read only for an order. OKX has a hundred tiers to a
// contract, and every process that touches the cache would otherwise read them all.
type keptTiers struct {
	span
	Text string `json:"text"`
}

// readTiers are those that a venue last read from a text.
type readTiers struct {
	text  string
	tiers []account.Tier
}

func figuresOf(t *account.Tier) []*money.Amount {
	return []*money.Amount{&t.MaxQuantity, &t.MaxNotional, &t.MaxLeverage, &t.Rate, &t.Deduction}
}

// keepTiers stores tiers, unless they are broken.
func (r *record) keepTiers(symbol account.Symbol, tiers []account.Tier, now time.Time) {
	if !areSound(tiers) {
		return
	}
	var figures []string
	for _, tier := range tiers {
		for _, figure := range figuresOf(&tier) {
			figures = append(figures, figure.String())
		}
	}
	keep(&r.Tiers, symbol, keptTiers{span{now, tiersFor}, strings.Join(figures, " ")})
}

// parseTiers returns nil for a text that was damaged.
func parseTiers(text string) (tiers []account.Tier) {
	for words := strings.Fields(text); len(words) > 0; {
		var tier account.Tier
		for _, figure := range figuresOf(&tier) {
			if len(words) == 0 || figure.UnmarshalText([]byte(words[0])) != nil {
				return nil
			}
			words = words[1:]
		}
		tiers = append(tiers, tier)
	}
	if !areSound(tiers) {
		return nil
	}
	return tiers
}

// keptTiers returns the tiers in memory, or nil if they have expired. Callers share them.
func (v *venue) keptTiers(symbol account.Symbol) []account.Tier {
	kept := v.cache.perp(v.key, symbol).tiers
	if !kept.covers(v.now()) {
		return nil
	}
	if read, found := v.readTiers.Load(symbol); found && read.(readTiers).text == kept.Text {
		return read.(readTiers).tiers
	}
	tiers := parseTiers(kept.Text)
	v.readTiers.Store(symbol, readTiers{kept.Text, tiers})
	return tiers
}

// tiers returns a contract's tiers in coins, or nil if they cannot be had. It comes after
// checkTrading, which has learnt the contract's size.
func (v *venue) tiers(ctx context.Context, symbol account.Symbol) []account.Tier {
	contract := v.contract(symbol)
	if tiers := v.keptTiers(symbol); tiers != nil || !contract.isSound() {
		return tiers
	}
	_ = v.shareAside(ctx, "tiers "+string(symbol), v.perps.Toll(ForTiers, 0), tiersPatience,
		func(ctx context.Context) error {
			listed, err := v.perps.Tiers(ctx, contract.Listed)
			if err == nil {
				v.update(func(r *record, now time.Time) { r.keepTiers(symbol, contract.tiers(listed), now) })
			}
			return err
		}) // A caller that gives up gets none.
	return v.keptTiers(symbol)
}

// areSound reports whether there are tiers, and a position could be margined by each.
func areSound(tiers []account.Tier) bool {
	one := money.Int(1)
	return len(tiers) > 0 && len(tiers) <= maxTiers && !slices.ContainsFunc(tiers, func(t account.Tier) bool {
		return !isSize(t.MaxQuantity) || !isSize(t.MaxNotional) || !isSize(t.Deduction) ||
			!isPrice(t.MaxLeverage) || t.MaxLeverage.Below(one) || !isSize(t.Rate) || !t.Rate.Below(one)
	})
}
