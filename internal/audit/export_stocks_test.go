package audit_test

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"attest/internal/diagnose/sandbox"
	"attest/internal/money"
	"attest/internal/service"
)

func TestAStocksCSVHasItsSplitsAndDividends(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "zed.csv")
	must(t, os.WriteFile(path, []byte("date,open,high,low,close,ex-dividend,split_ratio\n"+
		"2024-03-04,90,90,90,90,0,1\n2024-03-05,90,90,90,90,0,1\n2024-03-06,30,30,30,30,0,3\n"+
		"2024-03-07,29,29,29,29,0.5,1\n2024-03-08,32,32,32,32,0,1\n"), 0o600))
	spec := service.NewReplay{Name: "past", Market: "stocks", Files: []service.ReplayFile{{Coin: "ZED", Path: path}}}
	must(t, sandbox.Play(t.Context(), func(s *sandbox.Script) {
		s.Frictionless()
		_, rejection, err := s.Service.CreateReplay(s.Context, spec)
		s.Expect(err == nil && rejection == nil, "no replay: %v %v", err, rejection)
		s.Who.Account = spec.Name
		s.Buy("ZED", `"quantity": 4`)
		s.Do("advance", `"seconds": 259200`)
		s.Sell("ZED", `"quantity": 10`)
		s.Do("advance", `"seconds": 86400`)
		s.Do("write_off", `"symbol": "ZED"`).Has("status=done")

		export := func(format string) string {
			text := run(t, string(s.Home), "", "export", "--format", format, "--account", spec.Name).want(0)
			s.Expect(!strings.Contains(text, "USDT"), "USDT in %s", text)
			return text
		}
		journal := export("journal")
		for _, kind := range []string{"split", "dividend"} {
			s.Expect(strings.Contains(journal, `"kind":"`+kind), "no %s in %s", kind, journal)
		}
		rows, err := csv.NewReader(strings.NewReader(export("csv"))).ReadAll()
		must(t, err)
		s.Expect(strings.HasPrefix(strings.Join(rows[0], ","), fillColumns+",kind,"), "the columns are %v", rows[0])
		var told []string
		var realized money.Amount
		for _, row := range rows[1:] {
			cell := func(column string) string { return row[slices.Index(rows[0], column)] }
			realized = realized.Add(money.MustParse(cell("realized_pnl")))
			ofStocks := strings.Join(row[slices.Index(rows[0], "kind"):], ",")
			told = append(told, cell("quantity")+","+cell("cash")+","+ofStocks)
		}
		want := []string{
			"4,9640,fill,USD,,,,4", ",9640,split,USD,3,1,,12", ",9646,dividend,USD,,,0.5,12",
			"10,9966,fill,USD,,,,2", ",9966,write_off,USD,,,,0",
		}
		s.Expect(slices.Equal(told, want), "the rows are %q", told)
		s.Portfolio().Has("realized_pnl=" + realized.String())
	}))
}
