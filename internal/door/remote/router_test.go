package remote

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"attest/internal/api"
	"attest/internal/home"
	"attest/internal/service"
)

// The save outlasts one read of the settings but not two, so a second read would find them sound.
func TestACallThatASaveOutlastsOpensNoLocalLedger(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		folder := home.Folder(t.TempDir())
		local := service.New(folder, service.World{Now: time.Now})
		defer local.Close()
		for n := range 50 {
			time.AfterFunc(time.Duration(n)*101*time.Millisecond, func() {
				text := fmt.Appendf(nil, "server_url: http://127.0.0.1\nfee_bps: %d", n)
				if err := os.WriteFile(folder.Config(), text, 0o600); err != nil {
					t.Error(err)
				}
			})
		}
		synctest.Wait()
		answer, err := Router{Local: local}.Call(t.Context(), api.Request{Operation: "get_orders"})
		if !strings.Contains(string(answer), "being saved") {
			t.Errorf("got %s (%v)", answer, err)
		}
		if _, err := os.Stat(folder.Ledger()); err == nil {
			t.Error("the local ledger was opened")
		}
		time.Sleep(time.Minute) // The save has to end before its folder is removed.
	})
}
