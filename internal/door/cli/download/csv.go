package download

import (
	"bytes"
	"encoding/csv"
	"time"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/market"
	"attest/internal/money"
)

// ratioDecimals is enough for a replay to tell which fraction a ratio such as 1 for 3 stands for.
const ratioDecimals = 12

// A Sheet writes candles as CSV. A stock's has its dividends and splits in two columns, named as Quandl's are.
type Sheet struct {
	ofStock  bool
	interval time.Duration
	// pending are the actions that no row has taken yet, oldest first.
	pending []account.CorporateAction
}

// SheetOf returns the sheet for a result's candles.
func SheetOf(result *api.Candles) *Sheet {
	interval, _ := market.ParseInterval(result.Interval) // The service named it.
	return &Sheet{result.Symbol.Market() == account.Stocks, interval, result.Actions}
}

// Header returns the first line for candles like the given one, with any more columns.
func (s *Sheet) Header(like api.Candle, more ...string) []byte {
	columns := []string{"time", "open", "high", "low", "close"}
	if !like.NoVolume {
		columns = append(columns, "volume")
	}
	if s.ofStock {
		columns = append(columns, "ex-dividend", "split_ratio")
	}
	return encode([][]string{append(columns, more...)})
}

// Rows returns a line for each candle, with any more cells at its end.
func (s *Sheet) Rows(candles []api.Candle, more ...string) []byte {
	rows := make([][]string, len(candles))
	for i, c := range candles {
		rows[i] = []string{market.Stamp(c.Time), c.Open.String(), c.High.String(), c.Low.String(), c.Close.String()}
		if !c.NoVolume {
			rows[i] = append(rows[i], c.Volume.String())
		}
		if s.ofStock {
			dividend, ratio := s.takeActions(market.EndOfCandle(c.Time, s.interval))
			rows[i] = append(rows[i], dividend.String(), ratio.String())
		}
		rows[i] = append(rows[i], more...)
	}
	return encode(rows)
}

// takeActions sums up the pending actions before a time. The dividend is for a share as it is after them.
func (s *Sheet) takeActions(before time.Time) (dividend, ratio money.Amount) {
	ratio = money.Int(1)
	for ; len(s.pending) > 0 && s.pending[0].Time.Before(before); s.pending = s.pending[1:] {
		if split := s.pending[0].Split; !split.IsZero() {
			dividend, ratio = split.Price(dividend), ratio.Mul(split.New).DivNearest(split.Old, ratioDecimals)
		}
		dividend = dividend.Add(s.pending[0].Dividend)
	}
	return dividend, ratio
}

func encode(rows [][]string) []byte {
	var text bytes.Buffer
	_ = csv.NewWriter(&text).WriteAll(rows) // It writes to memory.
	return text.Bytes()
}
