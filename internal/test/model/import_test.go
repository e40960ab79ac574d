package model_test

import (
	"os"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"attest/internal/api"
	"attest/internal/audit"
	"attest/internal/diagnose/sandbox"
	"attest/internal/door/export"
	"attest/internal/service"
	"attest/internal/test/model"
)

// firstMove is the step of the first move. The later ones grow rarer, as each reads the whole journal.
const firstMove = 200

// moveHome exports every account, and carries on from their import into an empty ledger.
func (s *simulation) moveHome() {
	if !s.stocks {
		s.drawCoinsApart()
	}
	if slices.ContainsFunc(accountNames, func(name string) bool { return !s.accounts[name].CanBeImported() }) {
		return
	}
	s.note("export and import")
	var exports []string
	for _, name := range accountNames {
		exports = append(exports, s.exportJournal(name))
	}
	s.restart()
	must(s.t, os.Remove(s.Home.Ledger()))
	for i, name := range accountNames {
		_, rejection, err := s.Service.Import(s.Context, service.ImportFile{Reader: strings.NewReader(exports[i])})
		if err != nil || rejection != nil {
			s.fail("importing %s: %v %v", name, rejection, err)
		}
		s.accounts[name].Reimport()
		s.tally["account imported"]++
	}
}

func (s *simulation) exportJournal(name string) string {
	lines := []string{audit.OpeningLine}
	verified, _, err := export.Journal(s.Context, s, api.Request{Account: name}, func(entry api.JournalEntry) error {
		lines = append(lines, audit.EntryLine(entry.Hash, entry.Text))
		return nil
	})
	if err != nil || verified == nil || !verified.OK {
		s.fail("exporting %s: %+v %v", name, verified, err)
	}
	return strings.Join(append(lines, audit.ClosingLine(verified.Entries, *verified.Head)), "\n")
}

func TestAnImportedOrderDoesNotMeetTheBarsFromBeforeItsSplit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		must(t, sandbox.Play(t.Context(), func(script *sandbox.Script) {
			s := newSimulation(t, script, stocks, 1)
			stock := s.startAfresh()
			bid := buyOf(stock, "100")
			bid.Limit, bid.GTC = s.percentOfUsual(stock, 50), true
			s.sendOnce(bid)
			s.closeQuietly(stock)
			s.report(stock, model.Action{Time: s.nextSession().Open, New: model.Number("1"), Old: model.Number("3")})
			s.openAt(stock, 100)
			s.moveHome()
			s.moveClock(time.Minute)
			s.Portfolio().Has("trades=0 open_orders.#=1")
			s.readPortfolio()
		}))
	})
}
