package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"attest/internal/api"
	"attest/internal/test/testkit"
)

var (
	kills = flag.Int("kills", 15, "how many times each test kills attest")
	seed  = flag.Uint64("seed", 1, "seed of the moments at which it is killed")
)

// A new ledger every few kills lets some of them strike its creation.
const killsPerLedger = 5

func TestAKillLosesNoAcknowledgedFill(t *testing.T) {
	t.Parallel()
	t.Logf("-seed %d", *seed)
	random := rand.New(rand.NewPCG(*seed, 0))
	for first := 0; first < *kills; first += killsPerLedger {
		t.Run(fmt.Sprint("from kill ", first), func(t *testing.T) {
			home := testkit.NewUnpacedHome(t, "quote_cache_seconds: 2")
			receipts := map[string]string{}
			for round := range min(killsPerLedger, *kills-first) {
				lifetime := time.Duration(random.Int64N(int64(15*time.Millisecond) * int64(1+2*round)))
				unanswered := tradeUntilKilled(t, home, lifetime, receipts)

				// It may or may not have filled. Either way, a retry makes it exactly one fill.
				retry := home.Run("buy", "SOL", "0.001", "--id", unanswered)
				if retry.Code != 0 {
					t.Fatalf("after the kill: %+v", retry)
				}
				_, receipt, _ := strings.Cut(retry.Stdout, "receipt ")
				receipts[unanswered] = strings.Fields(receipt)[0]
				if buys := audit(t, home, receipts).Buys; buys != int64(len(receipts)) {
					t.Fatalf("%d fills for %d orders", buys, len(receipts))
				}
			}
			t.Logf("%d fills", len(receipts))
		})
	}
}

// tradeUntilKilled adds each acknowledged order to receipts, and returns the id
// of the order that got no answer.
func tradeUntilKilled(t *testing.T, home *testkit.Home, lifetime time.Duration, receipts map[string]string) string {
	h := launch(t, home)
	must(t, h.connect(""))
	killed := make(chan error, 1)
	time.AfterFunc(lifetime, func() { killed <- h.server.Process.Kill() })
	for {
		id := fmt.Sprint("order-", len(receipts))
		a, err := h.order(api.Args{"symbol": "SOL", "side": "buy", "quantity": "0.001", "client_order_id": id})
		if err != nil {
			must(t, <-killed)
			if _ = h.server.Wait(); h.server.ProcessState.Success() {
				t.Fatalf("it ended before the kill: %v", err)
			}
			return id
		}
		if a.Status != "filled" || a.Replayed {
			t.Fatalf("%s: %+v", id, a)
		}
		receipts[id] = a.Receipt
	}
}
