package selfcheck

import (
	"fmt"
	"os"
	"strings"

	"attest/internal/api"
	"attest/internal/audit"
	"attest/internal/diagnose/sandbox"
	"attest/internal/door/export"
	"attest/internal/service"
)

// exportJournal returns the export of the script's account.
func exportJournal(s *script) string {
	lines := []string{audit.OpeningLine}
	verified, _, err := export.Journal(s.Context, s, s.Who, func(entry api.JournalEntry) error {
		lines = append(lines, audit.EntryLine(entry.Hash, entry.Text))
		return nil
	})
	s.Must(err)
	if verified != nil && verified.Head != nil {
		lines = append(lines, audit.ClosingLine(verified.Entries, *verified.Head))
	}
	return strings.Join(lines, "\n")
}

// importAfresh imports an export in place of the script's whole ledger.
func importAfresh(s *script, export string) sandbox.Answer {
	s.Must(s.Restart())
	s.Must(os.Remove(s.Home.Ledger()))
	restored, rejection, err := s.Service.Import(s.Context, service.ImportFile{Reader: strings.NewReader(export)})
	s.Must(err)
	if rejection != nil {
		return s.Read(api.Encode(rejection))
	}
	return s.Read(api.Encode(restored))
}

func verifyReceipt(s *script, fill sandbox.Answer) sandbox.Answer {
	return s.Do("verify", fmt.Sprintf(`"receipt": %q`, fill.Field("receipt")))
}

func journal() []check {
	return []check{
		{"journal: an export restores the same head hash and balances", func(s *script) {
			s.Buy("BTC", `"notional": 500, "stop_loss": 40000`)
			head := s.Do("verify", "").Has("ok=true entries=4 fills=1").Field("head")
			importAfresh(s, exportJournal(s)).Has("head=" + head)
			s.Portfolio().Has("cash=9499.24975 imported=true open_orders.#=1")
		}},
		{"journal: an export with a changed price imports nothing", func(s *script) {
			s.Buy("BTC", `"notional": 500`)
			forged := strings.Replace(exportJournal(s), `"price":"50025"`, `"price":"40025"`, 1)
			importAfresh(s, forged).Rejected("bad_file").Says("reason", "line 4")
			s.Do("list_accounts", "").Has("accounts.#=0")
		}},
		{"journal: a receipt exposes a journal that was rolled back", func(s *script) {
			kept := s.Buy("BTC", `"notional": 500`)
			earlier := exportJournal(s)
			dropped := s.Buy("SOL", `"quantity": 1`)
			importAfresh(s, earlier)
			verifyReceipt(s, kept).Has("ok=true receipt_entry=3")
			verifyReceipt(s, dropped).Has("ok=false problem.part=receipt")
		}},
	}
}
