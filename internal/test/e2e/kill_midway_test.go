package e2e

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/market/markettest"
	"attest/internal/money"
	"attest/internal/nyse"
	"attest/internal/test/testkit"
	"attest/internal/test/testkit/journals"
)

// A job is a command that takes many transactions, and that is simply run again after a kill.
type job struct {
	*testkit.Home
	t    *testing.T
	args []string
	// entries says how many of some kinds the finished job leaves.
	entries map[string]int
	// finished, if set, judges the output of the run that came to its end, after so many kills.
	finished func(output string, kills int)
}

func TestAKillInAnUpgradeChangesNoOutcome(t *testing.T) {
	t.Parallel()
	// Each has an account's balances folded again, and then fills an order.
	for name, command := range map[string]string{
		"by an entry of format 2": "--account history buy SOL 1 --trail 5 --id new",
		"by new tables":           "watch --once",
	} {
		t.Run(name, func(t *testing.T) {
			home := withFirstLedger(t, testkit.NewUnpacedHome(t, "sources: binance"))
			home.Exchange.Set("SOL", "80", "80")
			job{Home: home, t: t, args: strings.Fields(command), entries: map[string]int{"filled": 6}}.killOften()
		})
	}
}

func TestAKillInASettlingOfFundingChangesNoOutcome(t *testing.T) {
	t.Parallel()
	const day = 24 * time.Hour
	home := testkit.NewUnpacedHome(t, "market: perps", "perp_sources: okx")
	// A transaction settles a page of 300 hours, so this takes several.
	opened := time.Now().Add(-49 * day).Truncate(time.Hour)
	for _, coin := range []string{"SOL", "ETH"} {
		// The minutes reach past the end of the longest run.
		perp := markettest.Perp{Bid: "100", Ask: "100", Mark: "100"}
		for hour := range time.Duration(50 * 24) {
			perp.Minutes = append(perp.Minutes, dips(opened.Add(hour*time.Hour), 1)...)
		}
		perp.MarkMinutes = perp.Minutes
		for n := range time.Duration(12) {
			rate := account.FundingRate{Time: opened.Add((n + 1) * 4 * day), Rate: money.New(int64(n+1), -4)}
			perp.Funding = append(perp.Funding, rate)
		}
		home.Exchange.SetPerp(coin, perp)
	}
	orderAt(t, home, opened,
		api.Args{"symbol": "SOL", "side": "long", "quantity": 5, "leverage": 2},
		api.Args{"symbol": "ETH", "side": "short", "quantity": 5, "leverage": 2})
	job{Home: home, t: t, args: []string{"status", "--json"}, entries: map[string]int{"funded": 24}}.killOften()
}

func TestAKillInASettlingOfSplitsAndDividendsChangesNoOutcome(t *testing.T) {
	t.Parallel()
	home := testkit.NewUnpacedHome(t, "market: stocks", markettest.AlpacaKey)
	first := nyse.From(time.Now().AddDate(0, 0, -16).Truncate(24 * time.Hour))
	stock, session := markettest.Stock{Bid: "100", Ask: "100", Last: "100"}, first
	// It splits each way and pays three times, and then reaches its rescaled stop.
	for _, day := range []struct {
		price  int64
		action markettest.Action
	}{
		{100, markettest.Action{Rate: "0.5"}}, {50, markettest.Action{NewRate: 2, OldRate: 1}},
		{50, markettest.Action{Rate: "0.25"}}, {200, markettest.Action{NewRate: 1, OldRate: 4}},
		{200, markettest.Action{Rate: "1"}}, {170, markettest.Action{}},
	} {
		session = nyse.From(session.Closes)
		if day.action != (markettest.Action{}) {
			day.action.ExDate = session.Opens.UTC().Format(time.DateOnly)
			stock.Actions = append(stock.Actions, day.action)
		}
		p := money.Int(day.price)
		for _, minute := range []time.Time{session.Opens, session.Closes.Add(-time.Minute)} {
			stock.Minutes = append(stock.Minutes,
				account.Candle{Time: minute, Open: p, High: p, Low: p, Close: p, Volume: money.Int(1)})
		}
	}
	home.Exchange.SetStock("ACME", stock)
	orderAt(t, home, first.Opens.Add(time.Hour),
		api.Args{"symbol": "ACME", "side": "buy", "quantity": 8, "stop_loss": 90})
	home.Exchange.SetPageSize(2)
	entries := map[string]int{"split": 2, "dividend": 3, "filled": 2}
	job{Home: home, t: t, args: []string{"status", "--json"}, entries: entries}.killOften()
}

func TestAKillInATrialCostsAtMostTheStepUnderWay(t *testing.T) {
	t.Parallel()
	h := newTried(t)
	// With exec the order dies with the trial, and does not run on into the checks.
	const script = `echo "$ATTEST_ACCOUNT $ATTEST_NOW" >> "$0"; exec attest buy BTC --usd 500 --id "$ATTEST_NOW"`
	args := slices.Concat([]string{"trial", "t"}, h.flags, []string{"--step=12h", "--", "sh", "-c", script, h.log})
	finished := func(output string, kills int) {
		calls := h.calls()
		if len(calls) > 4+kills || len(slices.Compact(calls)) != 4 ||
			!strings.Contains(output, "steps: 4") || strings.Contains(output, "after it had ended") {
			t.Fatalf("after %d kills, the calls were %q\n%s", kills, h.calls(), output)
		}
		must(t, os.Remove(h.log))
	}
	entries := map[string]int{"opened": 2, "filled": 4}
	job{Home: h.Home, t: t, args: args, entries: entries, finished: finished}.killOften()
}

// killOften does the job once undisturbed. Then it starts afresh and kills one run after another, until one
// comes to its end with the same books. It repeats that until enough kills have struck inside the work.
func (j job) killOften() {
	start, before := j.copyHome(), j.journals()
	allWritten := j.finish(0)
	after := j.journals()
	for kind, want := range j.entries {
		if after.Count(kind) != want {
			j.t.Fatalf("want %d of the kind %s in %v", want, kind, after)
		}
	}
	random := rand.New(rand.NewPCG(*seed, 0))
	total, inside := 0, 0
	for round := 0; total < *kills || inside == 0; round++ {
		if round > 200+10**kills {
			j.t.Fatalf("only %d of %d kills came inside the work", inside, total)
		}
		must(j.t, os.RemoveAll(j.Path))
		must(j.t, os.CopyFS(j.Path, os.DirFS(start)))
		killed := 0
		for last := before; !last.Equal(after); {
			// Aiming by the wal's length, and not by the clock, strikes the work however busy the machine is.
			if !j.run(j.walSize() + 1 + random.Int64N(1+allWritten/3)).wasKilled {
				break
			}
			left := j.journals()
			if !last.LeadsTo(left) || !left.LeadsTo(after) {
				j.t.Fatalf("%v\nis not between\n%v\nand\n%v", left, last, after)
			}
			if killed, last = killed+1, left; !left.Equal(after) {
				inside++
			}
		}
		j.finish(killed)
		if total += killed; !j.journals().Equal(after) {
			j.t.Fatalf("%d kills left\n%v\nand not\n%v", killed, j.journals(), after)
		}
	}
	j.t.Logf("%d kills, of which %d came after a run's first write and before the last entry", total, inside)
}

// finish runs the job to its end after so many kills, and returns the length that the wal reached.
func (j job) finish(kills int) int64 {
	last := j.run(math.MaxInt64)
	for strings.Contains(last.output, `"settling"`) { // The call ran out of time, and the next goes on.
		last = j.run(math.MaxInt64)
	}
	if j.finished != nil {
		j.finished(last.output, kills)
	}
	return last.walSize
}

type attempt struct {
	output    string
	wasKilled bool
	walSize   int64
}

// run kills the command once the ledger's wal has reached a length, unless it has ended by then.
func (j job) run(goal int64) (a attempt) {
	var printed strings.Builder
	command, ended := j.Command(j.args...), make(chan error, 1)
	command.Stdout, command.Stderr = &printed, &printed
	must(j.t, command.Start())
	go func() { ended <- command.Wait() }()
	for len(ended) == 0 && a.walSize < goal {
		time.Sleep(100 * time.Microsecond)
		a.walSize = max(a.walSize, j.walSize())
	}
	_ = command.Process.Kill() // It may have ended.
	err := <-ended
	if err != nil && (a.walSize < goal || command.ProcessState.Exited() && runtime.GOOS != "windows") {
		j.t.Fatalf("%v\n%s", err, &printed)
	}
	a.output, a.wasKilled = printed.String(), err != nil
	return a
}

func (j job) walSize() int64 {
	wal, err := os.Stat(filepath.Join(j.Path, "attest.db-wal"))
	if err != nil {
		return 0
	}
	return wal.Size()
}

// journals reads a copy, so that the next run meets the files as the kill left them.
func (j job) journals() journals.Journals {
	folder := j.copyHome()
	defer os.RemoveAll(folder)
	return journals.Verified(j.t, filepath.Join(folder, "attest.db"))
}

func (j job) copyHome() string {
	folder := j.t.TempDir()
	must(j.t, os.CopyFS(folder, os.DirFS(j.Path)))
	return folder
}
