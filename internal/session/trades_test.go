package session

import (
	"testing"
	"time"

	"attest/internal/account"
	"attest/internal/claims"
	"attest/internal/ledger"
	"attest/internal/money"
)

var buyOfSOL = claims.Trade{Symbol: oneSOL.Symbol, Side: oneSOL.Side}

func TestASessionTakesInItsTasksAndNoOthers(t *testing.T) {
	const parent = "ch_t% é"
	onEachDatabase(t, func(t *testing.T, _ time.Time, after update) {
		task := Task(Task(parent, "a"), "b")
		after(0, func(tx *ledger.Tx) {
			must(t, In(tx, task).NoteRefused(oneSOL, account.NoQuote))
			must(t, In(tx, task).NoteAccepted(account.Order{ID: 7, Request: oneSOL}))
			cash := []claims.Figure{{Field: claims.Cash, Value: money.Int(7)}}
			must(t, In(tx, task).NoteTold(tx.State.MovedSeq, cash))
			for id, want := range map[string]bool{
				parent: true, Task(parent, "a"): true, task: true,
				"": false, "ch": false, "chat% é": false, parent + "/s": false, Task(parent, "b"): false,
			} {
				record, err := In(tx, id).TradeRecord(buyOfSOL)
				must(t, err)
				told, _, err := In(tx, id).Told()
				must(t, err)
				placed, err := In(tx, id).placedSince(1)
				must(t, err)
				own := placed(account.Order{ID: 7})
				if (record.RefusalCode == "no_quote") != want || (len(told) == 1) != want || own != want {
					t.Errorf("%q has %+v, was told %v and placed the order: %t", id, record, told, own)
				}
			}
			if duplicate, err := In(tx, parent).DuplicateOf(oneSOL, time.Minute); duplicate != nil || err != nil {
				t.Errorf("a task's order is its parent's duplicate (%v)", err)
			}
		})
	})
}

func TestASeenRefusalMustBeTheLedgers(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, _ time.Time, after update) {
		after(0, func(tx *ledger.Tx) {
			must(t, In(tx, "mcp-1").NoteRefused(oneSOL, account.NoQuote))
			for code, want := range map[account.Code]string{account.NoQuote: "no_quote", account.KillSwitch: ""} {
				seen := Seen{Orders: []SeenOrder{
					{Symbol: oneSOL.Symbol, Side: oneSOL.Side, ID: 7},
					{Symbol: oneSOL.Symbol, Side: oneSOL.Side, Refused: code},
				}}
				record, err := In(tx, "cli").AsSeen(seen).TradeRecord(buyOfSOL)
				if err != nil || record != (claims.TradeRecord{RefusalCode: want}) {
					t.Errorf("after %s: %+v (%v)", code, record, err)
				}
			}
		})
	})
}
