package candlefile

import (
	"context"
	"fmt"
	"slices"
	"time"

	"attest/internal/nyse"
)

// Trading outside the regular hours keeps between these hours of New York's day.
const earliestHour, latestHour = 4, 20

// intradayRows places candles that are shorter than a session.
type intradayRows struct {
	tally    *tally
	interval int64
	// assumed is the zone of the times that give none. It is nil if all do.
	assumed *time.Location
	fit     fit
}

// timeIn returns a row's time, in a zone unless it has its own.
func timeIn(zone *time.Location, e *entry) time.Time {
	t := time.Unix(e.Time, 0).UTC()
	if e.zone.isGiven {
		return t
	}
	return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), 0, zone)
}

func (r *intradayRows) dayOf(e *entry) time.Time {
	return startOfDay(timeIn(r.assumed, e).In(nyse.Zone()))
}

// place leaves out a bar that has trades from both sides of the open or the bell, since those outside must
// fill nothing. A bar is taken to end where the next begins, and the last of a session at the bell.
func (r *intradayRows) place(e *entry, next int64) bool {
	opened := timeIn(r.assumed, e)
	r.fit.add(opened, r.interval, e.Volume)
	session, ends, isWhole := r.fit.session, opened.Add(seconds(r.interval)), next-e.Time >= r.interval || next == 0
	switch {
	case opened.Before(session.Opens) && ends.After(session.Opens) && isWhole,
		session.Holds(opened) && ends.After(session.Closes) && next-e.Time == r.interval:
		r.tally.note(straddling, e.line)
	case !session.Holds(opened):
		r.tally.note(outsideHours, e.line)
	default:
		e.Time = opened.Unix()
		return true
	}
	return false
}

func (r *intradayRows) verdict() ([]string, error) {
	switch f := r.fit; {
	case f.atOpen == 0 && f.outside == 0 && 2*f.atBell > f.days && 2*f.afterOpen > f.days:
		return nil, refuse(0, "its sessions have a bar at the bell and none at the open, so the times seem to be "+
			"when the bars closed. Give the times that they opened")
	case r.assumed == time.UTC:
		return []string{"its times give no zone, and were read as UTC, which fits the market's hours"}, nil
	case r.assumed != nil:
		return []string{"its times give no zone, and were read as New York's, which fits the market's hours"}, nil
	case f.volume > 0 && 2*f.volumeInside < f.volume && f.outside > f.inside/4:
		return []string{fmt.Sprintf("only %.0f%% of its volume lies in the regular hours, so see that its times "+
			"have the right zone", 100*f.volumeInside/f.volume)}, nil
	}
	return nil, nil
}

// chooseZone reads times without a zone as New York's or as UTC, if just one of the two fits the market's hours.
func (r *intradayRows) chooseZone(ctx context.Context, g *gathered) error {
	zones, line := []*time.Location{nyse.Zone(), time.UTC}, 0
	fits := make([]fit, len(zones))
	err := g.spool.oldestFirst(ctx, func(e *entry) error {
		if e.zone.isGiven {
			return nil
		}
		line = e.line
		for i, zone := range zones {
			fits[i].add(timeIn(zone, e), r.interval, e.Volume)
		}
		return nil
	})
	if err != nil || line == 0 {
		return err
	}
	for _, test := range []func(fit) bool{fit.startsAtOpen, fit.isRegular, fit.isExtended} {
		if i := slices.IndexFunc(fits, test); i >= 0 && !slices.ContainsFunc(fits[i+1:], test) {
			r.assumed = zones[i]
			return nil
		}
	}
	return refuse(0, "its times give no zone, and the market's hours do not show whether they are New York's, UTC "+
		"or neither. Write them with an offset, like 2024-01-31 09:30-05:00")
}

// A fit is how bars, oldest first, lie against the market's hours.
type fit struct {
	// session is that of the day which ends at dayEnd. It is zero if the market is closed all day.
	session nyse.Session
	dayEnd  time.Time
	days    int
	// A bar that opens at the bell is neither inside nor outside, since many files end each day with one.
	inside, outside, beyondExtended int
	atOpen, afterOpen, atBell       int
	// nearOpen and nearBell count the days that have a bar there, and the flags are for the day at hand.
	nearOpen, nearBell   int
	hasOpen, hasBell     bool
	volume, volumeInside float64
}

func (f *fit) add(opened time.Time, interval int64, volume Number) {
	local, ends := opened.In(nyse.Zone()), opened.Add(seconds(interval))
	if !opened.Before(f.dayEnd) || f.dayEnd.Sub(opened) > seconds(day) {
		f.session, _ = nyse.On(local.Date())
		f.dayEnd, f.days, f.hasOpen, f.hasBell = startOfDay(local).AddDate(0, 0, 1), f.days+1, false, false
	}
	f.volume += volume.float()
	switch {
	case opened.Equal(f.session.Closes):
		f.atBell++
		f.volumeInside += volume.float() // It has the closing auction.
	case opened.Before(f.session.Closes) && ends.After(f.session.Opens):
		f.volumeInside += volume.float()
		f.addInside(opened, ends)
	default:
		f.outside++
		clock := int64(local.Hour()*hour + local.Minute()*60)
		if f.session.Opens.IsZero() || clock+interval <= earliestHour*hour || clock > latestHour*hour {
			f.beyondExtended++
		}
	}
}

func (f *fit) addInside(opened, ends time.Time) {
	const near = 15 * time.Minute // A thinly traded stock has no bar in many minutes.
	f.inside++
	if late := opened.Sub(f.session.Opens); late <= 0 {
		f.atOpen++
	} else if late <= ends.Sub(opened) {
		f.afterOpen++
	}
	if !f.hasOpen && opened.Sub(f.session.Opens) < near {
		f.hasOpen, f.nearOpen = true, f.nearOpen+1
	}
	if !f.hasBell && f.session.Closes.Sub(ends) < near {
		f.hasBell, f.nearBell = true, f.nearBell+1
	}
}

// isRegular allows for a few bars outside, as some files have on half days.
func (f fit) isRegular() bool { return f.inside > 0 && 50*f.outside <= f.inside }

func (f fit) startsAtOpen() bool { return f.isRegular() && f.nearOpen > 0 }

// isExtended reports whole sessions, which have most of the volume, with early and late trading around them.
func (f fit) isExtended() bool {
	return 100*f.beyondExtended <= f.inside && 2*min(f.nearOpen, f.nearBell) >= f.days &&
		3*f.volumeInside >= 2*f.volume
}
