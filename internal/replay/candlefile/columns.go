package candlefile

import (
	"slices"
	"strings"
	"unicode"

	"attest/internal/lazy"
)

// columnName reduces a heading to lower-case letters and digits, less the words
// that change nothing: "Open Time (UTC)" and open_time_ms are both opentime. Any
// other word stays, so "Time (EST)" is never taken for UTC.
func columnName(heading string) string {
	words := strings.FieldsFunc(strings.ToLower(heading), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	return strings.Join(slices.DeleteFunc(words, func(word string) bool {
		return len(words) > 1 && slices.Contains([]string{"utc", "gmt", "s", "ms", "us", "ns", "price"}, word)
	}), "")
}

// columnsNamed lists the columns with any of the names, in the order of the names.
func columnsNamed(header []string, names ...string) (columns []int) {
	for _, name := range names {
		for column, heading := range header {
			if columnName(heading) == name {
				columns = append(columns, column)
			}
		}
	}
	return columns
}

// findNumbers returns the columns of numberNames, and the prices that have none.
func findNumbers(header []string, coin string) (columns []int, missing []string) {
	for _, name := range numberNames[:prices] {
		names := []string{name, name + "price", name + "usdt", name + "usd", "price" + name, name[:1]}
		if name == "close" {
			names = append(names, "closelast", "last", "price")
		}
		if found := columnsNamed(header, names...); found != nil {
			columns = append(columns, found[0])
		} else {
			missing = append(missing, name)
		}
	}
	coin = strings.ToLower(coin)
	volumeNames := []string{
		"volume" + coin, coin + "volume", "basevolume", "volumefrom", "volume", "vol", "realvolume", "v",
	}
	if found := columnsNamed(header, volumeNames...); found != nil {
		columns = append(columns, found[0])
	}
	return columns, missing
}

// findTurnover returns the column of "Volume USD", if the volume was found beside it under "Volume BTC".
func findTurnover(header []string, numbers []int) []int {
	isVolumeOfSomething := func(column int) bool {
		unit, ok := strings.CutPrefix(columnName(header[column]), "volume")
		return ok && unit != ""
	}
	if len(numbers) == prices || !isVolumeOfSomething(numbers[prices]) {
		return nil
	}
	for column := range header {
		if column != numbers[prices] && isVolumeOfSomething(column) {
			return []int{column}
		}
	}
	return nil
}

// findTime returns the columns of the opening time, or nil. Of several it takes
// the most exact whose value in the first row is a time, which passes over Unix
// times that a spreadsheet has rounded when a date stands beside them.
func findTime(header, first []string, hints hints) timeColumns {
	var choices []timeColumns
	dateNames := []string{"date", "opendate", "day", "tradedate", "dtyyyymmdd", "dtyymmdd"}
	mostExactFirst := []string{
		"opentime", "timeopen", "starttime", "opentimestamp", "unix", "unixtime", "unixtimestamp",
		"epoch", "timestamp", "datetime", "ts", "t", "time", "opendate", "date", "day", "tradedate", "dtyyyymmdd",
		"dtyymmdd", "begin",
	}
	if hints.ofRates {
		mostExactFirst = slices.Concat(fundingTimeNames, mostExactFirst)
	}
	for _, column := range columnsNamed(header, mostExactFirst...) {
		choices = append(choices, timeColumns{column})
	}
	dates := columnsNamed(header, dateNames...)
	for _, clock := range columnsNamed(header, "time", "opentime", "timestamp", "hour") {
		if dates == nil || clock >= len(first) {
			continue
		}
		if isTimeOfDay(first[clock]) {
			choices = []timeColumns{{dates[0], clock}}
			break
		}
		if isBareClockOf(optionalCell(first, dates), strings.TrimSpace(first[clock])) {
			// A column of whole times is more exact than an hour that was worked out from it.
			choices = slices.DeleteFunc(choices, func(c timeColumns) bool {
				return c[0] == clock || slices.Contains(dates, c[0])
			})
			choices = append(choices, timeColumns{dates[0], clock})
			break
		}
	}
	// pandas leaves its index unnamed, and yfinance heads it "Price".
	if index := columnName(header[0]); choices == nil && (index == "" || index == "price") {
		choices = []timeColumns{{0}}
	}
	if choices == nil {
		return nil
	}
	readable := slices.IndexFunc(choices, func(c timeColumns) bool {
		if slices.Max(c) >= len(first) {
			return false
		}
		var row cells
		row.time, row.clock = c.pick(first)
		_, isUnix := parseCount(row.time)
		return isTime(row.timeText(withSeconds)) && (!hints.avoidUnix || !isUnix)
	})
	return choices[max(readable, 0)]
}

// endsInZone matches a time of day that says its own zone.
var endsInZone = lazy.Regexp(`(?i):\d\d(\.\d+)? ?(Z|UTC|GMT|[+-]\d\d)`)

// findUnreadTime returns a column that holds a part of the opening time which the chosen ones lack: its time
// of day, its minute or its zone. Without that part, candles could be seen before they happened.
func findUnreadTime(header, first []string, chosen timeColumns) (column int, found bool) {
	if slices.Max(chosen) >= len(first) {
		return 0, false
	}
	date, clock := chosen.pick(first)
	text := date + " " + clock
	if _, isCount := parseCount(date); isCount && len(date) >= len("1704067200") || endsInZone().MatchString(text) {
		return 0, false
	}
	for column := range min(len(header), len(first)) {
		name, value := columnName(header[column]), strings.ToUpper(strings.TrimSpace(first[column]))
		switch {
		case slices.Contains(chosen, column) || strings.Trim(value, "+-0:") == "":
		case slices.Contains([]string{"timezone", "tz", "zone"}, name):
			found = !slices.Contains([]string{"UTC", "GMT", "Z", "ETC/UTC"}, value)
		case name == "minute":
			found = !strings.Contains(text, ":") && len(clock) <= hoursOnly
		case strings.HasPrefix(name, "time") && !strings.Contains(name, "close"):
			found = clock == "" && !strings.Contains(date, ":") && isTimeOfDay(value) && isTime("2024-01-01 "+value)
		}
		if found {
			return column, true
		}
	}
	return 0, false
}

// isBareClockOf reports whether a cell of digits is the time of day that a date lacks,
// and not the same date as a spreadsheet counts it.
func isBareClockOf(date, cell string) bool {
	if !isBareClock(cell) || !isTime(date+" 00:00") {
		return false
	}
	counted, isCount := parseCount(cell)
	return !isCount || !slices.ContainsFunc(dateOrders, func(order dateOrder) bool {
		t, err := (&timeReader{order: order}).parse(date)
		return err == nil && t.Equal(counted)
	})
}
