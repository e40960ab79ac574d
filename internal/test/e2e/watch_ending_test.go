package e2e

import (
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"

	"attest/internal/market/markettest"
	"attest/internal/test/testkit"
)

func TestARefusedWatchKeepsToOneObjectALine(t *testing.T) {
	t.Parallel()
	exit := testkit.NewUnpacedHome(t).Run("watch", "--json", "--account", "typo")
	if expectExit(t, exit, 1, "unknown_account"); strings.Count(exit.Stdout, "\n") != 1 {
		t.Errorf("got %s", exit.Stdout)
	}
}

func TestAnInterruptedWatchOnceIsQuietAndLosesNothing(t *testing.T) {
	t.Parallel()
	home := testkit.NewUnpacedHome(t)
	expectSilence(t, home.Run("watch", "--once"))
	expectExit(t, home.Run("buy", "SOL", "--usd", "100"), 0, "Bought")
	asked := make(chan struct{})
	noteAsked := sync.OnceFunc(func() { close(asked) })
	home.Exchange.SetFault(func(w http.ResponseWriter, r *http.Request) {
		noteAsked()
		markettest.Silent(w, r)
	})
	var output strings.Builder
	watch := home.Command("watch", "--once")
	watch.Stdout, watch.Stderr = &output, &output
	must(t, watch.Start())
	<-asked
	must(t, watch.Process.Signal(os.Interrupt))
	if err := watch.Wait(); err != nil || output.Len() > 0 {
		t.Fatalf("it ended with %v: %s", err, &output)
	}
	home.Exchange.SetFault(nil)
	expectExit(t, home.Run("watch", "--once"), 0, "Bought 1 SOL")
}
