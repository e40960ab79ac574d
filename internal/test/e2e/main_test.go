// Package e2e tests the built binary, as people and hosts run it.
package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"attest/internal/account"
	"attest/internal/api"
	"attest/internal/home"
	"attest/internal/ledger"
	"attest/internal/service"
	"attest/internal/test/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// withFirstLedger gives a home a ledger of format 1, with open orders and balances of an older version.
func withFirstLedger(t *testing.T, home *testkit.Home) *testkit.Home {
	content, err := os.ReadFile("../contract/testdata/ledger-1.db")
	must(t, err)
	must(t, os.WriteFile(filepath.Join(home.Path, "attest.db"), content, 0o600))
	return home
}

// orderAt places orders in a home as if it were an earlier time.
func orderAt(t *testing.T, h *testkit.Home, at time.Time, orders ...api.Args) {
	t.Helper()
	world := service.RealWorld(home.Folder(h.Path))
	world.Now = func() time.Time { return at }
	h.Exchange.SetClock(world.Now)
	defer h.Exchange.SetClock(time.Now)
	local := service.New(home.Folder(h.Path), world)
	defer local.Close()
	for _, args := range orders {
		request := api.Request{Session: "earlier"}.With("paper_order", args)
		if _, rejection, err := api.Ask[answer](t.Context(), local, request); rejection != nil || err != nil {
			t.Fatalf("%v: %+v (%v)", args, rejection, err)
		}
	}
}

// A host is an MCP client with its own `attest mcp` process.
type host struct {
	t         testing.TB
	server    *exec.Cmd
	transport mcp.Transport
	session   *mcp.ClientSession
}

func launch(t testing.TB, home *testkit.Home) *host {
	t.Helper()
	server := home.Command("mcp")
	server.Stderr = os.Stderr
	in, err := server.StdinPipe()
	must(t, err)
	out, err := server.StdoutPipe()
	must(t, err)
	must(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() }) // The test's end has killed it.
	return &host{t: t, server: server, transport: &mcp.IOTransport{Reader: io.NopCloser(out), Writer: in}}
}

// connect speaks a revision of the protocol, or the newest if it is empty.
func (h *host) connect(revision string) (err error) {
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil)
	h.session, err = client.Connect(h.t.Context(), h.transport, &mcp.ClientSessionOptions{ProtocolVersion: revision})
	return err
}

// An answer is what these tests read of an order's result.
type answer struct {
	Status, Code, Reason, Receipt string
	Replayed                      bool
}

func (h *host) order(args api.Args) (a answer, err error) {
	result, err := h.session.CallTool(h.t.Context(), &mcp.CallToolParams{Name: "paper_order", Arguments: args})
	if err != nil {
		return a, err
	}
	err = json.Unmarshal([]byte(result.Content[0].(*mcp.TextContent).Text), &a)
	return a, err
}

// audit works the default account out again from its journal, and fails unless
// the stored balances, the index of ids and the given receipts all agree with it.
func audit(t *testing.T, home *testkit.Home, receipts map[string]string) (state account.State) {
	t.Helper()
	books, err := ledger.OpenSQLite(t.Context(), filepath.Join(home.Path, "attest.db"), time.Now)
	must(t, err)
	defer books.Close()
	must(t, books.Inspect(t.Context()))
	must(t, books.View(t.Context(), "default", func(tx *ledger.Tx) error {
		state = fold(t, tx)
		for id, receipt := range receipts {
			if order, err := tx.OrderByClientID(id); err != nil || order == nil || order.Receipt() != receipt {
				return fmt.Errorf("order %s was acknowledged with receipt %s, but the ledger has %v: %w",
					id, receipt, order, err)
			}
		}
		return nil
	}))
	return state
}

func fold(t *testing.T, tx *ledger.Tx) (state account.State) {
	t.Helper()
	head := ""
	for seq := range tx.State.Seq {
		entry, err := tx.Entry(seq + 1)
		must(t, err)
		must(t, state.Apply(entry.Event))
		if entry.Prev != head {
			t.Fatalf("entry %d does not follow the one before", entry.Seq)
		}
		head = entry.Hash
	}
	if _, err := tx.Entry(state.Seq + 1); err == nil {
		t.Fatalf("entry %d is in the journal but not in the balances", state.Seq+1)
	}
	folded, err := json.Marshal(state)
	must(t, err)
	stored, err := json.Marshal(tx.State)
	must(t, err)
	if string(folded) != string(stored) || head != tx.Head {
		t.Fatalf("the journal comes to\n%s %s\nbut the account has\n%s %s", head, folded, tx.Head, stored)
	}
	return state
}
