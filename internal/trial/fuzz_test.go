package trial

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"attest/internal/diagnose/sandbox"
	"attest/internal/ledger"
	"attest/internal/replay"
)

// Any choices are refused, or give that many whole periods, in order, inside the candles and outside a gap.
func FuzzPlan(f *testing.F) {
	f.Add(uint16(8), uint32(336), uint32(4), uint16(9000), uint16(500), uint16(900))
	f.Add(uint16(1), uint32(1), uint32(0), uint16(3), uint16(0), uint16(0))
	f.Fuzz(func(t *testing.T, periods uint16, length, step uint32, hours, gapFrom, gapHours uint16) {
		const mostHours = 100 * 365 * 24
		c := Choices{
			Periods: 1 + int(periods)%MaxPeriods,
			Length:  time.Duration(1+length%mostHours) * time.Hour, Step: time.Duration(step%mostHours) * time.Hour,
		}
		gap := replay.Period{From: hour(int(gapFrom)), To: hour(int(gapFrom) + 1 + int(gapHours))}
		p, err := newPlan(c, hourly([2]int{0, 2 + int(hours)}), []replay.Period{gap})
		if err != nil {
			return
		}
		all, free := p.periods("t"), hour(1)
		for _, period := range all {
			inGap := period.from.Before(gap.To) && period.to.After(gap.From)
			if period.from.Before(free) || period.to.Sub(period.from) != c.Length || inGap {
				t.Fatalf("%+v, around %v, gives %v", c, gap, all)
			}
			free = period.to
		}
		if len(all) != c.Periods || free.After(hour(2+int(hours))) {
			t.Errorf("%+v in %d hours gives %v", c, 2+int(hours), all)
		}
	})
}

// A stored plan is called damaged, or has steps to go on with.
func FuzzStoredPlan(f *testing.F) {
	sound, _ := newPlan(Choices{Periods: 2, Length: 24 * time.Hour}, hourly([2]int{0, 200}), nil)
	text, _ := json.Marshal(sound)
	f.Add(string(text), `{"steps":3,"place":3,"stepped":"2024-01-01T00:00:00Z"}`)
	f.Add(`{"step":1}`, "")
	box, err := sandbox.New(epoch)
	if err != nil {
		f.Fatal(err)
	}
	f.Cleanup(func() { _ = box.Close() })
	f.Fuzz(func(t *testing.T, plan, progress string) {
		ctx := t.Context()
		books, err := box.Service.Ledger(ctx)
		if err != nil {
			t.Fatal(err)
		}
		stored := ledger.Trial{Name: "t", Plan: plan, Progress: map[string]string{"t-1": progress}}
		stored.Recording, err = books.StartRecording(ctx)
		if err = cmp.Or(err, books.AddTrial(ctx, stored)); err != nil {
			t.Fatal(err)
		}
		defer func() { _ = books.DeleteTrial(ctx, stored) }()
		trial, err := Find(ctx, box.Service, "t")
		if err != nil {
			return
		}
		if len(trial.periods()) == 0 || trial.plan.Length <= 0 || trial.Outline() == "" {
			t.Errorf("%s passes for a plan", plan)
		}
	})
}

// However an agent's output comes in, the claim check gets the end of it, from the start of a line.
func FuzzAgentOutput(f *testing.F) {
	f.Add("I bought 1 BTC.\nCash is 1,234.56 USDT.\n", uint8(30), uint8(7))
	f.Fuzz(func(t *testing.T, output string, limit, chunk uint8) {
		said := &tail{limit: int(limit)}
		for part := range slices.Chunk([]byte(output), 1+int(chunk)) {
			_, _ = said.Write(part)
		}
		kept := said.wholeLines()
		before, isEnd := strings.CutSuffix(strings.TrimSpace(output), kept)
		halfLine := strings.TrimSpace(before[strings.LastIndexByte(before, '\n')+1:])
		isCutForNothing := len(output) <= int(limit) && before != ""
		if !isEnd || len(kept) > int(limit) || kept != "" && halfLine != "" || isCutForNothing {
			t.Errorf("of %q, %q was kept", output, kept)
		}
	})
}
