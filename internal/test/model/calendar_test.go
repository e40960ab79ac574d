package model_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"attest/internal/test/model"
	"attest/internal/test/testkit"
)

func TestTheModelsCalendarHasEveryRecordedClosure(t *testing.T) {
	text, err := os.ReadFile(testkit.Shared(t, "stocks/data/nyse_closures_2000-2028.csv"))
	must(t, err)
	recorded := map[string]string{}
	for row := range strings.FieldsSeq(string(text)) {
		date, closure, _ := strings.Cut(row, ",")
		recorded[date] = closure
	}
	for date := time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC); date.Year() <= 2028; date = date.Add(day) {
		closure := ""
		switch session, trades := model.SessionOn(date); {
		case model.IsHoliday(date):
			closure = "closed"
		case trades && session.IsHalfDay():
			closure = "13:00"
		}
		if name := date.Format(time.DateOnly); closure != recorded[name] {
			t.Errorf("%s is %q, but the file has %q", name, closure, recorded[name])
		}
	}
}
