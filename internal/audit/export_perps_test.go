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

const fillColumns = "time,run,order_id,symbol,side,quantity,price,notional,fee,realized_pnl,cash," +
	"priced_from,source,receipt,client_order_id,note"

// withPerpsHistory plays a replay that has each kind of row, and ends with a position.
func withPerpsHistory(t *testing.T, use func(s *sandbox.Script, export func(format string) string)) {
	file := func(text string) []service.ReplayFile {
		path := filepath.Join(t.TempDir(), "sol.csv")
		must(t, os.WriteFile(path, []byte(text), 0o600))
		return []service.ReplayFile{{Coin: "SOL", Path: path}}
	}
	spec := service.NewReplay{
		Name: "past", Market: "perps",
		Files: file("time,open,high,low,close\n2024-01-01 00:00,90,90,90,90\n2024-01-01 01:00,90,93,90,93\n" +
			"2024-01-01 02:00,93,130,93,100\n2024-01-01 03:00,100,100,100,100\n"),
		Funding: file("time,rate\n2024-01-01 02:00,0.001\n2024-01-01 04:00,-0.003\n"),
	}
	must(t, sandbox.Play(t.Context(), func(s *sandbox.Script) {
		_, rejection, err := s.Service.CreateReplay(s.Context, spec)
		s.Expect(err == nil && rejection == nil, "no replay: %v %v", err, rejection)
		s.Who.Account = spec.Name
		s.Buy("SOL", `"quantity": 7, "leverage": 3`).Filled("")
		s.Do("advance", `"seconds": 3600`)
		s.Sell("SOL", `"quantity": 2`).Filled("")
		s.Sell("SOL", `"quantity": 9, "leverage": 7`).Filled("")
		s.Do("advance", `"seconds": 3600`)
		s.Buy("SOL", `"quantity": 1`).Filled("")
		s.Do("write_off", `"symbol": "SOL"`).Has("status=done")
		s.Sell("SOL", `"quantity": 3, "leverage": 2`).Filled("")
		s.Do("advance", `"seconds": 3600`)
		use(s, func(format string) string {
			return run(t, string(s.Home), "", "export", "--format", format, "--account", spec.Name).want(0)
		})
	}))
}

func TestAPerpsCSVRebuildsTheBooks(t *testing.T) {
	t.Parallel()
	withPerpsHistory(t, func(s *sandbox.Script, export func(string) string) {
		rows, err := csv.NewReader(strings.NewReader(export("csv"))).ReadAll()
		must(t, err)
		s.Expect(strings.HasPrefix(strings.Join(rows[0], ","), fillColumns+",kind,"), "the columns are %v", rows[0])
		var realized money.Amount
		var told []string
		for _, row := range rows[1:] {
			cell := func(column string) string { return row[slices.Index(rows[0], column)] }
			amount := func(column string) money.Amount { return money.MustParse(cell(column)) }
			realized = realized.Add(amount("realized_pnl"))
			cash := money.Int(10_000).Add(realized).Sub(amount("margin"))
			s.Expect(cash.Equal(amount("cash")), "cash works out to %s in %v", cash, row)
			if cell("kind") == "funding" {
				paid := amount("position_quantity").Mul(amount("price")).Mul(amount("funding_rate"))
				s.Expect(paid.Abs().Equal(amount("realized_pnl").Abs()), "funding works out to %s in %v", paid, row)
			}
			told = append(told, strings.Join([]string{
				cell("kind"), cell("side"), cell("closed_quantity"), cell("position_side"), cell("leverage"),
			}, ","))
		}
		want := []string{
			"fill,buy,0,long,3", "funding,,,long,3", "fill,sell,2,long,3", "fill,sell,5,short,7", "liquidation,buy,4,,",
			"fill,buy,0,long,1", "write_off,,1,,", "fill,sell,0,short,2", "funding,,,short,2",
		}
		s.Expect(slices.Equal(told, want), "the rows are %q", told)
		s.Portfolio().Has("realized_pnl=" + realized.String() + " cash=" + rows[len(rows)-1][10])
	})
}

func TestASpotCSVHasOnlyItsFills(t *testing.T) {
	t.Parallel()
	lines := strings.Split(strings.TrimSpace(run(t, imported(t, fixture(t)), "", "export").want(0)), "\n")
	if lines[0] != fillColumns || len(lines) != 7 {
		t.Errorf("the CSV is %q", lines)
	}
}

func TestAPerpsJournalImportsAndVerifies(t *testing.T) {
	t.Parallel()
	withPerpsHistory(t, func(s *sandbox.Script, export func(string) string) {
		folder := imported(t, export("journal"))
		run(t, folder, "", "verify", "--account", "past").want(0, "ok:", "imported")
		for _, format := range []string{"journal", "csv"} {
			again := run(t, folder, "", "export", "--format", format, "--account", "past").want(0)
			s.Expect(again == export(format), "exported again, it is:\n%s", again)
		}
		run(t, folder, "", "report", "--account", "past").want(0, "liquidations: 1", "a 7x short of 4 SOL")
	})
}
