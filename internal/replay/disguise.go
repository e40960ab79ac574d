package replay

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/ledger"
	"attest/internal/market"
	"attest/internal/replay/candlefile"
)

const (
	week = 7 * 24 * time.Hour
	// Dates move forward by 10 to 30 years. Whole weeks keep the weekdays, and the hours of the day.
	leastWeeks, mostWeeks = 523, 1565
	// A number is cut to keptDigits, so that its product with a factor fits a Number. So is that product:
	// if it were exact, the figures' greatest common divisor would give the factor away.
	keptDigits = 10
)

// A Disguise is the secret by which a blind account's candles differ from the real ones.
// The zero Disguise changes nothing.
type Disguise struct {
	Weeks int `json:"weeks"`
	// Coins holds each coin's mask under its made-up name.
	Coins map[account.Symbol]Mask `json:"coins"`
}

// A Mask is one coin's real name, and the factors on its prices and its volumes.
type Mask struct {
	Real   account.Symbol    `json:"real"`
	Price  candlefile.Number `json:"price"`
	Volume candlefile.Number `json:"volume"`
}

// Shift is how much later than the real ones the account's dates are.
func (d Disguise) Shift() time.Duration { return time.Duration(d.Weeks) * week }

// Calendar is the stock market's hours by the account's dates.
func (d Disguise) Calendar() account.Calendar { return account.Calendar{Shift: d.Shift()} }

// Real returns the real names of made-up symbols, in order.
func (d Disguise) Real(shown []account.Symbol) (symbols []account.Symbol) {
	for _, symbol := range shown {
		symbols = append(symbols, d.Coins[symbol].Real)
	}
	slices.Sort(symbols)
	return symbols
}

// DisguiseOf returns the disguise of a replay's recording, and the recording that holds the real candles.
func DisguiseOf(ctx context.Context, books *ledger.Ledger, recording string) (d Disguise, stored string, err error) {
	if !ledger.IsDisguise(recording) {
		return d, recording, nil
	}
	stored, secret, err := books.Disguise(ctx, recording)
	if err != nil {
		return d, "", err
	} else if stored == "" {
		return d, "", errNotStored
	}
	if json.Unmarshal([]byte(secret), &d) != nil {
		return d, "", errors.New("the account's disguise is damaged. Restore the ledger from a backup")
	}
	return d, stored, nil
}

// Blind gives imported candles a new disguise, and describes them as they then appear.
func Blind(ctx context.Context, books *ledger.Ledger, im Imported) (Imported, Disguise, error) {
	d := Disguise{Weeks: leastWeeks + rand.IntN(mostWeeks-leastWeeks+1), Coins: map[account.Symbol]Mask{}}
	shown := im
	shown.Symbols, shown.Periods = madeUpSymbols(im.Market(), len(im.Symbols)), map[account.Symbol]Period{}
	shown.Unfunded = nil
	shown.First, shown.End = im.First.Add(d.Shift()), im.End.Add(d.Shift())
	for i, symbol := range benchmarkFirst(im.Replay) {
		mask, err := newMask(ctx, books, im.Recording, symbol)
		if err != nil {
			return im, d, err
		}
		period := im.Periods[symbol]
		d.Coins[shown.Symbols[i]] = mask
		shown.Periods[shown.Symbols[i]] = Period{period.From.Add(d.Shift()), period.To.Add(d.Shift())}
		if slices.Contains(im.Unfunded, symbol) {
			shown.Unfunded = append(shown.Unfunded, shown.Symbols[i])
		}
	}
	secret, err := json.Marshal(d)
	if err == nil {
		shown.Recording, err = books.AddDisguise(ctx, im.Recording, string(secret))
	}
	return shown, d, err
}

// benchmarkFirst keeps a report's benchmark the same coin: that is BTC or SPY or, where there is none, the first.
func benchmarkFirst(r account.Replay) []account.Symbol {
	symbols, benchmark := r.Symbols, "BTC"
	if r.Market() == account.Stocks {
		benchmark = "SPY"
	}
	if i := slices.Index(symbols, r.Market().Symbol(benchmark)); i > 0 {
		return slices.Concat(symbols[i:i+1], symbols[:i], symbols[i+1:])
	}
	return symbols
}

// madeUpSymbols returns tickers, in order, that can be read aloud and are neither words nor known coins.
func madeUpSymbols(m account.Market, count int) (symbols []account.Symbol) {
	for len(symbols) < count {
		var coin []byte
		for _, letters := range []string{"JVXZ", "AEIOU", "BDFGKLMNPRT", "AEIOU", "JQVZ"} {
			coin = append(coin, letters[rand.IntN(len(letters))])
		}
		symbol := m.Symbol(string(coin))
		if !market.IsKnownCoin(string(coin)) && !slices.Contains(symbols, symbol) {
			symbols = append(symbols, symbol)
		}
	}
	slices.Sort(symbols)
	return symbols
}

// newMask brings a coin's first price and volume to random sizes, so that nothing is left of the real ones.
func newMask(ctx context.Context, books *ledger.Ledger, recording string, symbol account.Symbol) (Mask, error) {
	price, volume := 1.0, 1.0
	err := scanStored(ctx, books, recording, symbol, time.Unix(0, 0), func(row *candlefile.Row) bool {
		price = row.Close.Amount().Float()
		if row.Volume.Digits > 0 {
			volume = row.Volume.Amount().Float()
		}
		return row.Volume.Digits == 0 && !row.NoVolume
	})
	return Mask{symbol, randomFactor(price, 1), randomFactor(volume, 4)}, err
}

// randomFactor takes a size to somewhere between 10^power and 100 times that. Its own eight
// digits are far from 1, which would leave the real digits to be read.
func randomFactor(size float64, power int) candlefile.Number {
	const leastDigits, mostDigits = 13_000_000, 77_000_000
	digits := leastDigits + rand.Int64N(mostDigits-leastDigits)
	exponent := power + rand.IntN(2) - int(math.Floor(math.Log10(size*float64(digits))))
	return candlefile.Number{Digits: digits, Exponent: int8(exponent)}
}

// apply turns a real candle into the one that is shown.
func (m Mask) apply(row *candlefile.Row) {
	for _, price := range []*candlefile.Number{&row.Open, &row.High, &row.Low, &row.Close} {
		*price = scaled(*price, m.Price)
	}
	row.Volume = scaled(row.Volume, m.Volume)
}

func scaled(n, factor candlefile.Number) candlefile.Number {
	n = cut(n)
	return cut(candlefile.Number{Digits: n.Digits * factor.Digits, Exponent: n.Exponent + factor.Exponent})
}

// cut keeps a number's first digits, and drops the zeros at their end.
func cut(n candlefile.Number) candlefile.Number {
	for n.Digits >= int64(math.Pow10(keptDigits)) || n.Digits != 0 && n.Digits%10 == 0 {
		n.Digits, n.Exponent = n.Digits/10, n.Exponent+1
	}
	return n
}
