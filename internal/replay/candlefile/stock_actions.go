package candlefile

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"attest/internal/lazy"
	"attest/internal/nyse"
)

// maxActionRows is how many rows of a file may have a split or a dividend.
const maxActionRows = 100_000

// An Action is a split, a dividend or both, as a file lists them.
type Action struct {
	// Time is the open of the ex-date, in seconds since 1970.
	Time int64
	// Split is zero if there is none.
	Split    Ratio
	Dividend Number
}

// A Ratio is how many new shares a split gives for how many old ones, in its lowest terms.
type Ratio struct{ New, Old int64 }

func (r Ratio) String() string { return fmt.Sprintf("%d for %d", r.New, r.Old) }

// stockRows is what gathering learns of a stock, beside its candles.
type stockRows struct {
	conventions Conventions
	listed      []listedAction
}

// A listedAction still has the time of its row.
type listedAction struct {
	Action
	row entry
}

// noteAction keeps a row's split and dividend, even if its prices are lost. To skip one would falsify the books.
func (s *stockRows) noteAction(r *rowReader, c *cells) error {
	if !c.stock.hasAction() {
		return nil
	}
	listed := listedAction{row: entry{line: c.line}}
	var err error
	if listed.Split, err = parseRatio(c.stock.split, r.mark); err != nil {
		return refuse(c.line, "the split %.40q %v", c.stock.split, err)
	}
	for _, text := range []string{c.stock.dividend, c.stock.gains} {
		if isBlank(text) {
			continue
		}
		paid, err := parseNumber(text, r.mark)
		if err == nil {
			listed.Dividend, err = parseNumber(listed.Dividend.Amount().Add(paid.Amount()).String(), '.')
		}
		if err != nil {
			return refuse(c.line, "the dividend %.40q %v. Give it in USD for each share", text, err)
		}
	}
	if listed.Action == (Action{}) {
		return nil
	}
	if err := r.readTime(c, &listed.row); err != nil {
		return refuse(c.line,
			"the row has a split or a dividend, but its time %.40q cannot be read. Correct it", c.time)
	}
	if s.listed = append(s.listed, listed); len(s.listed) > maxActionRows {
		return refuse(c.line, "more than the limit of %d rows have a split or a dividend. %s",
			maxActionRows, onExDateOnly)
	}
	return nil
}

const onExDateOnly = "Give each on its ex-date only"

// actionsByDay dates the actions, oldest first. One that several rows of a day repeat counts once.
func (s *stockRows) actionsByDay(calendar placer) (actions []Action, _ error) {
	days := map[int64]Action{}
	for _, listed := range s.listed {
		opens := nyse.From(calendar.dayOf(&listed.row)).Opens
		known := days[opens.Unix()]
		merged := Action{opens.Unix(), cmp.Or(known.Split, listed.Split), cmp.Or(known.Dividend, listed.Dividend)}
		if merged.Split != cmp.Or(listed.Split, known.Split) ||
			merged.Dividend != cmp.Or(listed.Dividend, known.Dividend) {
			return nil, refuse(listed.row.line, "another row has a different split or dividend for %s. "+
				"Give a day's on one row", opens.Format(time.DateOnly))
		}
		days[merged.Time] = merged
	}
	// A column that was filled downwards would pay each day.
	const mostInARow = 5
	run := 0
	for i, t := range slices.Sorted(maps.Keys(days)) {
		actions = append(actions, days[t])
		if i == 0 || nyse.Latest(time.Unix(t-1, 0)).Opens.Unix() != actions[i-1].Time {
			run = 0
		}
		if run++; run > mostInARow {
			return nil, refuse(0, "it has a split or a dividend on more than %d trading days in a row, up to %s. %s",
				mostInARow, time.Unix(t, 0).UTC().Format(time.DateOnly), onExDateOnly)
		}
	}
	return actions, nil
}

// widestRatio is far beyond any real split.
const widestRatio = 100_000

var (
	twoSides   = lazy.Regexp(`(?i)^(.+?)\s*(?::|/|-?for-?)\s*(.+)$`)
	errNoRatio = errors.New("is not a ratio that attest can read. " +
		"Write the new shares for each old one, like 7, 7:1 or 1/10, up to 100000 either way")
)

// parseRatio reads 7, 7:1 or 1/10. It returns the zero Ratio for no split, which files write as 0 or 1.
func parseRatio(text string, mark byte) (Ratio, error) {
	if isBlank(text) {
		return Ratio{}, nil
	}
	sides := []string{text, "1"}
	if found := twoSides().FindStringSubmatch(text); found != nil {
		sides = found[1:]
	}
	above, err1 := parseNumber(sides[0], mark)
	below, err2 := parseNumber(sides[1], mark)
	size := above.float() / below.float()
	switch {
	case err1 == nil && err2 == nil && above.Digits == 0:
		return Ratio{}, nil
	case err1 != nil || err2 != nil || size > widestRatio || size < 1.0/widestRatio:
		return Ratio{}, errNoRatio
	}
	leeway := size * floatNoise
	if above.Exponent <= -3 { // So many decimals may have been rounded or cut.
		leeway = max(leeway, 0.99*math.Pow10(int(above.Exponent))/below.float())
	}
	if ratio := nearestRatio(size, leeway); ratio.New != ratio.Old {
		return ratio, nil
	}
	return Ratio{}, nil
}

// nearestRatio takes 0.333 for 1/3. A size that is no such simple fraction is kept to eight decimals.
func nearestRatio(size, leeway float64) Ratio {
	const simplest, fine = 5, 100_000_000
	best := Ratio{int64(math.Round(size * fine)), fine}
	for few := int64(1); few <= simplest; few++ {
		simple := Ratio{int64(math.Round(size * float64(few))), few}
		if size < 1 {
			simple = Ratio{few, int64(math.Round(float64(few) / size))}
		}
		if off := math.Abs(float64(simple.New)/float64(simple.Old) - size); off < leeway {
			best, leeway = simple, off
		}
	}
	divisor := best.New
	for rest := best.Old; rest != 0; {
		divisor, rest = rest, divisor%rest
	}
	return Ratio{best.New / divisor, best.Old / divisor}
}
