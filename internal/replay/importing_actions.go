package replay

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"attest/internal/account"
	"attest/internal/nyse"
	"attest/internal/replay/candlefile"
)

const (
	// clearSplit is the least ratio that an ordinary night's move cannot be taken for.
	clearSplit = 1.2
	// splitSized is the least jump that is warned of: a split of 3 for 2, less a night's move.
	splitSized = 1.4
)

// A night is the step from one session's last price to the next one's first.
type night struct {
	// Action has the time of the later session's open, and what the files list for it.
	candlefile.Action
	before, after candlefile.Number
	file          *addedFile
}

// fall is the logarithm of how many times lower the price is after the night.
func (n night) fall() float64 {
	return math.Log(n.before.Amount().Float() / n.after.Amount().Float())
}

func (n night) date() string { return time.Unix(n.Time, 0).UTC().Format(time.DateOnly) }

func (n night) prices() string {
	return fmt.Sprintf("from %s to %s", n.before.Amount().Price(), n.after.Amount().Price())
}

// addActions stores a stock's splits and dividends, less those that its prices already allow for.
func (im *importer) addActions(ctx context.Context, symbol account.Symbol) error {
	nights, err := im.nightsOf(ctx, symbol)
	if err != nil {
		return err
	}
	var actions []candlefile.Action
	for i := range im.added {
		file := &im.added[i]
		if file.Symbol != symbol {
			continue
		}
		own := slices.DeleteFunc(slices.Clone(nights), func(n night) bool { return n.file != file })
		ofDividends, err := judgeDividends(own, file.Conventions)
		if err != nil {
			return &candlefile.Error{Path: file.Path, Reason: err.Error()}
		}
		ofJumps := warnOfJumps(own)
		im.Warnings = append(im.Warnings,
			file.wordChanges(slices.Concat(judgeSplits(own, file.Conventions), ofDividends, ofJumps))...)
		for _, n := range own {
			if n.Action != (candlefile.Action{Time: n.Time}) {
				actions = append(actions, n.Action)
			}
		}
	}
	slices.SortFunc(actions, func(a, b candlefile.Action) int { return cmp.Compare(a.Time, b.Time) })
	for _, a := range actions {
		newShares, oldShares := candlefile.Number{Digits: a.Split.New}, candlefile.Number{Digits: a.Split.Old}
		if err := im.out.add(ctx, actionsKey(symbol), a.Time, newShares, oldShares, a.Dividend); err != nil {
			return err
		}
	}
	return im.out.finish(ctx, actionsKey(symbol))
}

// nightsOf lists the nights of a stock that have an action or a jump. An action of a day without
// candles goes to the next that has some. One of the very first day is dropped, since nobody can hold the stock yet.
func (im *importer) nightsOf(ctx context.Context, symbol account.Symbol) (nights []night, err error) {
	var (
		files   []*addedFile
		waiting []candlefile.Action
		session nyse.Session
		last    candlefile.Number
		clash   error
	)
	for i := range im.added {
		if file := &im.added[i]; file.Symbol == symbol {
			files, waiting = append(files, file), append(waiting, file.Actions...)
		}
	}
	slices.SortFunc(files, func(a, b *addedFile) int { return a.First.Compare(b.First) })
	slices.SortFunc(waiting, func(a, b candlefile.Action) int { return cmp.Compare(a.Time, b.Time) })
	waiting = slices.Compact(waiting) // Two files may share a day.
	err = scanStored(ctx, im.books, im.Recording, symbol, time.Unix(0, 0), func(row *candlefile.Row) bool {
		n, opened := night{before: last, after: row.Open}, time.Unix(row.Time, 0)
		if last = row.Close; session.Holds(opened) {
			return true
		}
		for opened.After(files[0].Last) {
			files = files[1:]
		}
		session = nyse.Latest(opened)
		due := 0
		for ; len(waiting) > 0 && waiting[0].Time <= row.Time; waiting, due = waiting[1:], due+1 {
			n.Action = waiting[0]
		}
		switch n.Time, n.file = session.Opens.Unix(), files[0]; {
		case n.before.Digits == 0:
		case due > 1:
			clash = &candlefile.Error{Path: n.file.Path, Reason: "several splits or dividends come before " +
				"the candle of " + n.date() + ", with no candle between them. Add the missing days' prices"}
		case due == 1 || math.Abs(n.fall()) >= math.Log(splitSized):
			nights = append(nights, n)
		}
		return clash == nil
	})
	return nights, cmp.Or(err, clash)
}

// A splitReading is what the prices across an ex-date say of a listed split.
type splitReading int

const (
	unclear splitReading = iota
	asTraded
	adjusted
	// inverted is as traded, with the ratio written as old shares for new.
	inverted
)

func (n night) readSplit() splitReading {
	size := math.Log(float64(n.Split.New) / float64(n.Split.Old))
	if math.Abs(size) < math.Log(clearSplit) {
		return unclear
	}
	// How much of the split the prices show.
	switch share := n.fall() / size; {
	case math.Abs(share) < 0.4:
		return adjusted
	case share > 0.6:
		return asTraded
	case math.Abs(share+1) < 0.2:
		return inverted
	}
	return unclear
}

// judgeSplits takes out of one file's nights the splits that its prices allow for, and says what it did.
// Where the prices do not tell, the file's other splits do, or else its layout.
func judgeSplits(nights []night, conventions candlefile.Conventions) (notes []string) {
	usual := asTraded
	if conventions.SplitAdjusted {
		usual = adjusted
	}
	var splits []*night
	for i := range nights {
		if n := &nights[i]; n.Split != (candlefile.Ratio{}) {
			splits, usual = append(splits, n), cmp.Or(n.readSplit(), usual)
		}
	}
	for _, n := range splits {
		reading := n.readSplit()
		note := fmt.Sprintf("the price goes %s across the split of %s on %s", n.prices(), n.Split, n.date())
		if reading == unclear {
			note += ", which does not show whether the prices are adjusted for it. By the rest of the file"
		} else {
			note += ", so"
		}
		switch cmp.Or(reading, usual) {
		case adjusted:
			n.Split = candlefile.Ratio{}
			notes = append(notes, note+" the prices are already adjusted, and the split is not applied again")
		case inverted:
			n.Split.New, n.Split.Old = n.Split.Old, n.Split.New
			notes = append(notes, note+" the ratio is written the other way round, and is applied as "+n.Split.String())
		default:
			if reading == unclear {
				notes = append(notes, note+" they are as traded, and the split is applied")
			}
		}
	}
	return atMost(notes)
}

// judgeDividends takes out of one file's nights the dividends that its prices allow for.
func judgeDividends(nights []night, conventions candlefile.Conventions) (notes []string, _ error) {
	if conventions.OmitsDividends {
		notes = []string{"it has an adjusted close but no column of dividends, so the plain prices are used and " +
			"no dividend is credited"}
	}
	for i, n := range nights {
		switch {
		case n.Dividend.Digits == 0:
		case conventions.DividendAdjusted:
			nights[i].Dividend = candlefile.Number{}
			notes = []string{"it has Dividends and no Adj Close, as yfinance writes prices that are already adjusted " +
				"for dividends, so none is credited. To have them paid in cash, export it with auto_adjust=False " +
				"or, if its prices are as traded, name that column dividend"}
		case !n.Dividend.Below(n.before):
			return nil, fmt.Errorf("the dividend of %s on %s is no less than the price of %s before it. "+
				"Give it in USD for each share", n.Dividend.Amount(), n.date(), n.before.Amount().Price())
		}
	}
	return notes, nil
}

// warnOfJumps names the nights that look like a split which the file does not list. They may be real.
func warnOfJumps(nights []night) (notes []string) {
	for _, n := range nights {
		unexplained := math.Log(n.before.Amount().Float() / n.after.Amount().Add(n.Dividend.Amount()).Float())
		if n.Split == (candlefile.Ratio{}) && min(math.Abs(n.fall()), math.Abs(unexplained)) >= math.Log(splitSized) {
			notes = append(notes, fmt.Sprintf("the price jumps %s on %s, as in a split, but none is listed, so it "+
				"counts as a gain or a loss. If it was a split, give its ratio in a column named split",
				n.prices(), n.date()))
		}
	}
	return atMost(notes)
}

// atMost keeps a long history from burying the other warnings.
func atMost(notes []string) []string {
	const most = 3
	if len(notes) > most {
		notes[most-1] += fmt.Sprintf(" (and %d more such days)", len(notes)-most)
	}
	return notes[:min(len(notes), most)]
}
