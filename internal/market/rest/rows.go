package rest

import (
	"encoding/json"
	"fmt"
	"strconv"
	"time"

	"attest/internal/account"
	"attest/internal/market"
	"attest/internal/money"
)

// A CandleRow is a candle as most exchanges write it: opening time, open,
// high, low and close, and then columns of their own.
type CandleRow [9]json.Number

// NoVolume is the volume's column in rows that have none.
const NoVolume = -1

// timeBits holds the milliseconds up to the year 6429, which JSON can write.
const timeBits = 47

// Candles reads rows whose times count the given unit, with the volume in the given column.
func Candles(rows []CandleRow, unit time.Duration, volume int) ([]account.Candle, error) {
	candles := make([]account.Candle, len(rows))
	for i, row := range rows {
		opens, err := strconv.ParseUint(row[0].String(), 10, timeBits)
		if err != nil {
			return nil, Broken("a candle has no valid time")
		}
		figures := [...]json.Number{row[1], row[2], row[3], row[4], "0"}
		if volume != NoVolume {
			figures[4] = row[volume]
		}
		if candles[i], err = Candle(time.UnixMilli(int64(opens)*unit.Milliseconds()).UTC(), figures); err != nil {
			return nil, err
		}
	}
	return candles, nil
}

// Candle reads an open, a high, a low, a close and a volume.
func Candle(opens time.Time, figures [5]json.Number) (c account.Candle, err error) {
	c.Time = opens
	for i, field := range [...]*money.Amount{&c.Open, &c.High, &c.Low, &c.Close, &c.Volume} {
		if *field, err = Amount(figures[i].String()); err != nil {
			return c, err
		}
	}
	return c, nil
}

// Rules reads a pair's rules, of which an empty one does not apply.
func Rules(tick, lot, minQuantity, minNotional string) (rules account.PairRules, err error) {
	texts := [...]string{tick, lot, minQuantity, minNotional}
	for i, field := range [...]*money.Amount{&rules.Tick, &rules.Lot, &rules.MinQuantity, &rules.MinNotional} {
		if texts[i] == "" {
			continue
		}
		if *field, err = Amount(texts[i]); err != nil {
			return account.PairRules{}, err
		}
	}
	return rules, nil
}

// Amount reads a number in a reply.
func Amount(text string) (money.Amount, error) {
	number, err := money.Parse(text)
	if err != nil {
		return money.Zero, Broken(fmt.Sprintf("%q %v", market.Excerpt(text), err))
	}
	return number, nil
}

// Time reads milliseconds since 1970 in a reply.
func Time(text string) (time.Time, error) {
	millis, err := strconv.ParseUint(text, 10, timeBits)
	if err != nil || millis == 0 {
		return time.Time{}, Broken("no valid timestamp")
	}
	return time.UnixMilli(int64(millis)).UTC(), nil
}

// Millis writes a time as a parameter, which cannot be negative.
func Millis(t time.Time) string { return strconv.FormatInt(max(0, t.UnixMilli()), 10) }
