package candlefile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
)

// MaxRates is over a century of hourly funding.
const MaxRates = 1_000_000

const (
	// No venue settles more than largestLikelyRate at once, and none keeps up more than largestUsualRate for long.
	// The usual 0.01% becomes 1% if it loses its sign, so a file of such percentages passes one or the other.
	largestLikelyRate = 0.05
	largestUsualRate  = 0.001
	writePercent      = "put % after each rate, or in the column's heading"
)

// A Rate is the share of its notional that a long pays a short at one time.
type Rate struct {
	// Time is a whole minute, in seconds since 1970.
	Time int64
	// Share has negative digits if it is the short that pays.
	Share Number
}

// A rateRow is a rate and where it stood.
type rateRow struct {
	Rate
	line int
}

// ReadFunding returns a file's funding rates, oldest first and one to a time. The warnings say which rows
// were sorted or left out, and then whether the rates' unit is in doubt. A refusal is an *Error.
func ReadFunding(ctx context.Context, path string) (rates []Rate, warnings []string, err error) {
	err = readSource(path, hints{ofRates: true}, func(s *source, hints hints) (err error) {
		rates, warnings, err = readRates(ctx, s, hints)
		return err
	})
	return rates, warnings, err
}

func readRates(ctx context.Context, s *source, hints hints) ([]Rate, []string, error) {
	var counts tally
	rows, err := gatherRates(ctx, s, hints, &counts)
	if err != nil {
		return nil, nil, err
	}
	rates, err := oneRateToATime(rows, &counts)
	if err != nil {
		return nil, nil, err
	}
	return rates, append(counts.warnings(s.unit), doubtUnit(rates)...), nil
}

func gatherRates(ctx context.Context, s *source, hints hints, counts *tally) (rows []rateRow, _ error) {
	spelling, err := survey(ctx, s, hints)
	if err != nil {
		return nil, err
	}
	t, err := openTable(s, hints, nil)
	if err != nil {
		return nil, err
	}
	reader := rowReader{spelling: spelling, tally: counts}
	for ; ctx.Err() == nil; counts.rows++ {
		var c cells
		var row rateRow
		if err = t.next(&c); err == nil {
			row, err = reader.readRate(&c, t.inPercent())
		}
		switch f, isFlaw := asFlaw(err); {
		case errors.Is(err, io.EOF):
			return rows, counts.check()
		case isFlaw:
			err = reader.skip(f, t.mayAvoidUnix(&c))
		case err == nil && len(rows) == MaxRates:
			err = refuse(c.line, "the file has more than the limit of %d rates. "+
				"Cut it to the period that you need", MaxRates)
		case err == nil:
			rows = append(rows, row)
		}
		if err != nil {
			return nil, err
		}
	}
	return nil, ctx.Err()
}

// readRate reads a row of funding. The error is a *flaw if only this row is lost.
func (r *rowReader) readRate(c *cells, inPercent bool) (rateRow, error) {
	// Freqtrade keeps a rate as the open of a candle whose other prices are zero.
	if strings.ContainsAny(strings.Join(c.numbers[1:prices], ""), "123456789") {
		return rateRow{}, refuse(0, "this is a file of candles, not of funding rates. Give it to --replay")
	}
	t, err := r.parseTime(c)
	if err != nil {
		return rateRow{}, err
	}
	text := c.numbers[0]
	share, err := parseRate(text, inPercent)
	if err != nil {
		return rateRow{}, flawed(c.line, correctIt, "the rate %.40q %v", text, err)
	}
	if size := share.float(); size <= -1 || size >= 1 {
		return rateRow{}, refuse(c.line, "the rate %.40q is the whole position or more. "+
			"A rate is a fraction, such as 0.0001. For percentages, %s", text, writePercent)
	}
	// Venues stamp a funding some milliseconds late.
	return rateRow{Rate{t.Round(time.Second).Truncate(time.Minute).Unix(), share}, c.line}, nil
}

// parseRate takes a point or a comma for the decimal mark, since a rate has no thousands.
func parseRate(text string, inPercent bool) (Number, error) {
	text = strings.NewReplacer("\u2212", "-", "\u2013", "-", ",", ".").Replace(text)
	text, isNegative := cutSign(text)
	text, hasPercent := strings.CutSuffix(text, "%")
	text = strings.TrimSpace(text)
	if strings.ContainsAny(strings.ToUpper(text), "$U") {
		return Number{}, errors.New("is an amount of money, not a rate")
	}
	n, err := parseNumber(text, '.')
	if n.Digits != 0 && (hasPercent || inPercent) {
		n.Exponent -= 2
	}
	if isNegative {
		n.Digits = -n.Digits
	}
	return n, err
}

// cutSign also knows an accountant's negatives: (0.01) and 0.01-.
func cutSign(text string) (unsigned string, isNegative bool) {
	for _, around := range [][2]string{{"-", ""}, {"", "-"}, {"(", ")"}} {
		rest, opens := strings.CutPrefix(text, around[0])
		if rest, closes := strings.CutSuffix(rest, around[1]); opens && closes {
			return rest, true
		}
	}
	return strings.TrimPrefix(text, "+"), false
}

// oneRateToATime sorts the rows and drops exact copies. Of two rates for one time, neither can be trusted.
func oneRateToATime(rows []rateRow, counts *tally) (rates []Rate, _ error) {
	var steps direction
	for i := 1; i < len(rows); i++ {
		steps.add(rows[i-1].Time, rows[i].Time, rows[i].line)
	}
	counts.changes[sorted] = steps.against()
	slices.SortStableFunc(rows, func(a, b rateRow) int { return cmp.Compare(a.Time, b.Time) })
	for i, row := range rows {
		switch {
		case i == 0 || row.Time != rows[i-1].Time:
			rates = append(rates, row.Rate)
		case row.Share == rows[i-1].Share:
			counts.note(copied, row.line)
		default:
			return nil, refuse(row.line, "the time %s has two different rates. %s", stamp(row.Time), oneRowToATime)
		}
	}
	if rates == nil {
		return nil, refuse(0, "the file has no rates. Export or download it again")
	}
	return rates, nil
}

// doubtUnit warns of rates that may be percentages. Real ones do stay far below zero for days, in a crash.
func doubtUnit(rates []Rate) []string {
	bySize := slices.SortedFunc(slices.Values(rates), func(a, b Rate) int {
		return cmp.Compare(a.Share.float(), b.Share.float())
	})
	doubted := bySize[len(bySize)/2].Share
	switch lowest, highest := bySize[0].Share, bySize[len(bySize)-1].Share; {
	case doubted.float() > largestUsualRate:
	case lowest.float() < -largestLikelyRate:
		doubted = lowest
	case highest.float() > largestLikelyRate:
		doubted = highest
	default:
		return nil
	}
	return []string{fmt.Sprintf("took a rate of %s to be %s%%, which is unusually large; if it means %[1]s%%, %[3]s",
		doubted.Amount(), doubted.Amount().Shift(2), writePercent)}
}
