package ledger_test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"modernc.org/sqlite/vfs"

	"attest/internal/account"
	"attest/internal/audit"
	"attest/internal/desk"
	"attest/internal/ledger"
	"attest/internal/market"
	"attest/internal/market/synthetic"
	"attest/internal/money"
	"attest/internal/settings"
)

var faultOrders = flag.Int("fault-orders", 30, "how many orders the tests of power cuts and disk faults place")

// A trader trades on a ledger and keeps the receipts that it was given.
type trader struct {
	t    *testing.T
	desk desk.Desk
	// books are those that the last order left.
	books    desk.Books
	receipts map[string]string
}

func noon() time.Time { return time.Date(2026, time.March, 2, 12, 0, 0, 0, time.UTC) }

func newTrader(t *testing.T) *trader {
	exchange := synthetic.New("okx", noon)
	exchange.Set("SOL", "100", "100")
	return &trader{t: t, receipts: map[string]string{}, desk: desk.Desk{
		Feed:     market.NewFeed(market.Config{Sources: []market.Source{exchange}, MaxAge: time.Minute, Now: noon}),
		Settings: settings.Parse([]byte("starting_balance: 1e9\nmax_daily_loss: 1e9"), ""),
		Account:  desk.DefaultAccount,
	}}
}

// openOn gives the trader a ledger on a disk.
func (d *trader) openOn(disk *ledger.Disk) {
	books, err := disk.OpenLedger(d.t.Context(), noon)
	if err != nil {
		d.t.Fatal(err)
	}
	d.desk.Ledger = books
	d.t.Cleanup(func() {
		disk.Before = func(string) error { return nil }
		if err := books.Close(); err != nil {
			d.t.Error(err)
		}
	})
}

// trade places the nth order. Every third has exits, and so three entries, and
// an unsynced write follows each, as a read's would.
func (d *trader) trade(n int) error {
	request := account.Request{
		Symbol: "SOLUSDT", Side: account.Buy, Quantity: money.Int(1), ClientOrderID: fmt.Sprint("order-", n),
	}
	if n%3 == 0 && n < 150 {
		request.StopLoss, request.TakeProfit = money.Int(50), money.Int(200)
	}
	outcome, books, err := d.desk.Place(d.t.Context(), desk.Ticket{Request: request})
	if err != nil {
		return err
	} else if outcome.Refusal != nil {
		d.t.Fatal(outcome.Refusal.Reason)
	}
	d.books, d.receipts[request.ClientOrderID] = books, outcome.Order.Receipt()
	d.desk.NoteRefused(d.t.Context(), request, account.Refuse(account.NoQuote, "There is no price."))
	return nil
}

// recover opens what a power cut left, and fails unless it is sound and has every acknowledged fill.
func (d *trader) recover(path, when string) {
	d.t.Helper()
	ctx := d.t.Context()
	books, err := ledger.OpenSQLite(ctx, path, noon)
	if err != nil {
		d.t.Fatalf("%s: %v", when, err)
	}
	defer books.Close()
	outcome, err := audit.Verify(ctx, books, desk.DefaultAccount, audit.Options{})
	if errors.Is(err, ledger.ErrNoAccount) && len(d.receipts) == 0 {
		return
	}
	err = errors.Join(err, books.Inspect(ctx), books.View(ctx, desk.DefaultAccount, func(tx *ledger.Tx) error {
		for id, receipt := range d.receipts {
			if order, err := tx.OrderByClientID(id); order == nil || order.Receipt() != receipt {
				return errors.Join(fmt.Errorf("%s was acknowledged and is gone", id), err)
			}
		}
		return nil
	}))
	if err != nil || outcome.Problem != nil || outcome.Fills > int64(len(d.receipts))+1 {
		d.t.Fatalf("%s: %d fills for %d receipts; %v; %v", when, outcome.Fills, len(d.receipts), outcome.Problem, err)
	}
}

func TestAPowerCutAtEverySyncLosesNothingAcknowledged(t *testing.T) {
	const seed = 1
	d, luck, syncs := newTrader(t), rand.New(rand.NewPCG(seed, 0)), 0
	disk := ledger.NewDisk(t, nil)
	disk.Before = func(operation string) error {
		if operation == "sync" {
			syncs++
			d.recover(disk.CutPower(t, luck), fmt.Sprintf("seed %d, during sync %d", seed, syncs))
		}
		return nil
	}
	d.openOn(disk)
	for n := range *faultOrders {
		if err := d.trade(n); err != nil {
			t.Fatal(err)
		}
		d.recover(disk.CutPower(t, nil), fmt.Sprintf("after order %d", n))
	}
	if t.Logf("%d cuts", syncs+*faultOrders); syncs < *faultOrders {
		t.Errorf("%d orders made only %d syncs", *faultOrders, syncs)
	}
}

// A diskFault fails about one in so many of an operation. The error then has the remedy in it.
type diskFault struct {
	operation string
	err       error
	oneIn     int
	remedy    string
}

var diskFaults = map[string]diskFault{
	"full":         {"write", vfs.ErrFull, 40, "Free some space"},
	"failed write": {"write", errors.New("bad sector"), 40, "that the disk has room"},
	"failed sync":  {"sync", errors.New("bad sector"), 4, "that the disk has room"},
}

func TestAFailingDiskLosesNothingAcknowledged(t *testing.T) {
	for name, fault := range diskFaults {
		t.Run(name, func(t *testing.T) {
			const seed = 2
			d, disk := newTrader(t), ledger.NewDisk(t, nil)
			luck, faults := rand.New(rand.NewPCG(seed, 0)), 0
			d.openOn(disk)
			disk.Before = func(operation string) error {
				if operation == fault.operation && luck.IntN(fault.oneIn) == 0 {
					return fault.err
				}
				return nil
			}
			for n := range *faultOrders {
				// As an agent would, it retries with the same id until it has an answer.
				for err := d.trade(n); err != nil; err = d.trade(n) {
					if faults++; !strings.Contains(err.Error(), fault.remedy) || faults > 100**faultOrders {
						t.Fatalf("seed %d, order %d: %v", seed, n, err)
					}
					d.recover(disk.CutPower(t, luck), fmt.Sprintf("seed %d, after a fault in order %d", seed, n))
				}
				d.recover(disk.CutPower(t, nil), fmt.Sprintf("seed %d, after order %d", seed, n))
			}
			if buys := d.books.State.Buys; faults == 0 || buys != int64(*faultOrders) {
				t.Errorf("seed %d: %d buys for %d orders, with %d faults", seed, buys, *faultOrders, faults)
			}
			t.Logf("%d faults", faults)
		})
	}
}
