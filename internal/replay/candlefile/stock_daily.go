package candlefile

import (
	"fmt"
	"time"

	"attest/internal/nyse"
)

// dailyRows places candles that each cover a session.
type dailyRows struct {
	tally    *tally
	weekdays [7]int
	last     nyse.Session
	// steps counts those from one kept row to the next, and adjacent those of them that skip no session.
	steps, adjacent int
	firstSkip       time.Time
}

// dayOf takes a midnight, in the row's own zone or in UTC, for the date that begins then.
func (*dailyRows) dayOf(e *entry) time.Time {
	t := time.Unix(e.Time, 0).UTC()
	written := t.Add(time.Duration(e.zone.minutes) * time.Minute)
	switch {
	case !e.zone.isGiven || written.Unix()%day == 0:
		t = written
	case e.Time%day != 0:
		t = t.In(nyse.Zone())
	}
	return startOfDay(t)
}

// startOfDay returns the midnight in New York at which a time's date begins.
func startOfDay(t time.Time) time.Time {
	year, month, date := t.Date()
	return time.Date(year, month, date, 0, 0, 0, 0, nyse.Zone())
}

func (d *dailyRows) place(e *entry, _ int64) bool {
	date := d.dayOf(e)
	d.weekdays[date.Weekday()]++
	session, opens := nyse.On(date.Date())
	if !opens {
		d.tally.note(onClosedDay, e.line)
		return false
	}
	if !d.last.Opens.IsZero() && session != d.last {
		d.steps++
		if due := nyse.From(d.last.Closes); due == session {
			d.adjacent++
		} else if d.firstSkip.IsZero() {
			d.firstSkip = due.Opens
		}
	}
	d.last, e.Time, e.roundedUp = session, session.Opens.Unix(), false
	return true
}

// seemLonger reports candles of weeks or of a few days. Even with two days each, a third follow one another.
func (d *dailyRows) seemLonger() bool {
	const enoughToTell = 6
	if d.steps == 0 {
		return d.tally.changes[onClosedDay].rows > 2 // Weeks may be dated on Sundays.
	}
	return d.steps > 1 && d.adjacent == 0 || d.steps >= enoughToTell && 2*d.adjacent < d.steps
}

func (d *dailyRows) verdict() (doubts []string, _ error) {
	on := d.weekdays
	switch {
	case d.seemLonger():
		return nil, refuse(0, "its rows are not of one trading day after another, so each seems to cover "+
			"several. A stock's candles can be a day long at most. Export daily ones")
	case on[time.Sunday] > 1 && on[time.Friday] == 0, on[time.Saturday] > 1 && on[time.Monday] == 0:
		return nil, refuse(0, "its weeks do not run from Monday to Friday, so its dates seem to be a day off. "+
			"Write each as the plain date of its session, like 2024-01-31")
	case on[time.Saturday] > 1 && on[time.Sunday] > 1:
		doubts = append(doubts, "it trades at weekends, so it may not be of a US stock")
	}
	if skips := d.steps - d.adjacent; skips > 0 {
		doubts = append(doubts, fmt.Sprintf("has no candle for some trading days, first %s (gaps in all: %d); "+
			"nothing fills on those", d.firstSkip.Format(time.DateOnly), skips))
	}
	return doubts, nil
}
