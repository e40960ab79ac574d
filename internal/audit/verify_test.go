package audit_test

import (
	"slices"
	"strings"
	"testing"
)

const fixtureHead = "0928fbf985dacdf2eef45d13a4c004821b1909cfafc57b1b740c49fce369b672"

func TestVerifyNamesWhatWasTamperedWith(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ name, sql, want string }{
		{
			"edited",
			`UPDATE journal SET entry = replace(entry, '"50025"', '"40025"')`,
			"entry 3: its hash is recorded as",
		},
		{"removed", `DELETE FROM journal WHERE seq = 8`, "entry 8: it is missing"},
		{"first removed", `DELETE FROM journal WHERE seq = 1`, "entry 1: it is missing"},
		{
			"last removed",
			`DELETE FROM journal WHERE seq > 16`,
			"entry 17: it is missing: the journal ends at entry 16, but the balances are those of entry 18",
		},
		{"all removed", `DELETE FROM journal`, "entry 1: it is missing"},
		{"inserted", `UPDATE journal SET seq = -seq WHERE seq >= 3; UPDATE journal SET seq = 1 - seq WHERE seq < 0;
			INSERT INTO journal SELECT account, 3, hash, entry FROM journal WHERE seq = 4`,
			"entry 4: entry 3 stands in its place"},
		{
			"inserted first",
			`INSERT INTO journal SELECT account, 0, hash, entry FROM journal WHERE seq = 1`,
			"entry 0: it stands before entry 1",
		},
		{
			"inserted far behind",
			`INSERT INTO journal SELECT account, 999, hash, entry FROM journal WHERE seq = 3`,
			"goes on at entry 999",
		},
		{
			"reordered",
			`UPDATE journal SET seq = -seq WHERE seq IN (3, 4); UPDATE journal SET seq = 7 + seq WHERE seq < 0`,
			"entry 3: entry 4 stands in its place",
		},
		{
			"cash",
			`UPDATE accounts SET state = replace(state, '"2196.196"', '"9196.196"')`,
			"after entry 18: cash is recorded as 9196.196 but the journal gives 2196.196",
		},
		{
			"cash and P&L",
			`UPDATE accounts SET state = json_set(state, '$.cash', '2296.196', '$.realized_pnl', '100')`,
			"realized_pnl is recorded as 100 but the journal gives 0",
		},
		{
			"position",
			`UPDATE accounts SET state = json_set(state, '$.positions.SOLUSDT.quantity', '30')`,
			"positions.SOLUSDT.quantity is recorded as 30 but the journal gives 3",
		},
		{"unreadable balances", `UPDATE accounts SET state = '{'`, "they cannot be read"},
		{"empty balances", `UPDATE accounts SET state = ''`, "the balances after entry 18"},
		{"no balances", `DELETE FROM accounts`, "they are missing"},
		{"head", `UPDATE accounts SET head = 'abc'`, `entry 18: the head is recorded as "abc"`},
		{"head's time", `UPDATE accounts SET head_time = 0`, "their time is recorded as 1970"},
		{
			"index row",
			`UPDATE orders SET status = 'cancelled' WHERE id = 3`,
			"at entry 8: for order 3, status is recorded as cancelled but the journal gives filled",
		},
		{
			"index row of an open order",
			`UPDATE orders SET status = 'filled', seq = 19 WHERE id = 8`,
			"for order 8, seq is recorded as 19",
		},
		{"index row removed", `DELETE FROM orders WHERE id = 2`, "order 2 is missing"},
		{
			"index row added",
			`INSERT INTO orders VALUES ('default', 50, 2, NULL, 'BTCUSDT', 'filled', 3)`,
			"it has 9 orders but the journal has 8",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			folder := imported(t, fixture(t))
			tamper(t, folder, c.sql)
			run(t, folder, "", "verify").want(1, "FAILED", c.want)
			run(t, folder, "", "verify", "--json").want(1, `"ok": false`)
		})
	}
}

// overwrite replaces a home's journal and head, and leaves its balances.
func overwrite(t *testing.T, folder string, texts []string) {
	tamper(t, folder, `DELETE FROM journal; UPDATE accounts SET head = ?`, hashOf(texts[len(texts)-1]))
	values, args := "", []any{}
	for i, text := range texts {
		values, args = values+",('default', ?, ?, ?)", append(args, i+1, hashOf(text), text)
	}
	tamper(t, folder, `INSERT INTO journal VALUES `+values[1:], args...)
}

func edit(seq int, oldNew ...string) func([]string) []string {
	return func(texts []string) []string {
		texts[seq-1] = strings.NewReplacer(oldNew...).Replace(texts[seq-1])
		return texts
	}
}

func TestFreshHashesHideNoTampering(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		want  string
		forge func([]string) []string
	}{
		{"entry 3: price is recorded as 40025 but works out to 50025", edit(3, `"price":"50025"`, `"price":"40025"`)},
		{"entry 3: fee is recorded as 0 but works out to 0.50025",
			edit(3, `"fee":"0.50025"`, `"fee":"0"`, "9499.24975", "9499.75")},
		{"entry 3: cash is recorded as 9999 but works out to 9499.2497", edit(3, "9499.24975", "9999")},
		{"entry 3: its order should have been refused (order_too_large",
			edit(3, `"max_order_notional":"1000"`, `"max_order_notional":"10"`)},
		{"entry 3: it has no quote that was live", edit(3, `12:00:00Z","source"`, `11:00:00Z","source"`)},
		{"entry 3: its order is malformed", edit(3, "BTCUSDT", `\u001b[2JUSDT`)},
		{"entry 3: the source of its price is malformed", edit(3, "okx", `\u001b[2J`)},
		{"entry 3: it belongs to account", edit(3, "default", "other")},
		{"entry 4: it is dated 2026-03-02T11:01:00Z, before entry 3", edit(4, "T12:", "T11:")},
		{"entry 2: equity is recorded as 1 but works out to 10000", edit(2, `"10000"`, `"1"`)},
		{"entry 7: reserved is recorded as 1 but works out to 92.092", edit(7, "92.092", "1")},
		{"entry 8: its candle does not fill order 3", edit(8, `"low":"94"`, `"low":"96"`)},
		{"entry 9: it differs from order 4", edit(9, `"110"`, `"111"`)},
		{"entry 10: it differs from order 5", edit(10, `"fee_bps":"10"`, `"fee_bps":"0"`)},
		{"entry 12: realized_pnl is recorded as 33.4005165", edit(12, "-33.4", "33.4")},
		{"entry 17: quantity is recorded as 3 but works out to 6",
			edit(17, `"102","quantity":"2"`, `"102","quantity":"5"`)},
		{"entry 17: its prices are malformed", edit(17, `"price":"102"`, `"price":"2"`)},
		{"entry 3: it is about order 2", func(texts []string) []string { return slices.Delete(texts, 2, 3) }},
		{"entry 4: it is about order 1", func(texts []string) []string { return slices.Insert(texts, 3, texts[2]) }},
		{"entry 5: it is about order 4", func(texts []string) []string {
			texts[4], texts[5] = texts[5], texts[4]
			return texts
		}},
	} {
		t.Run(c.want, func(t *testing.T) {
			folder, forged := imported(t, fixture(t)), rechain(c.forge(textsOf(fixture(t))))
			overwrite(t, folder, forged)
			run(t, folder, "", "verify").want(1, c.want)
			run(t, t.TempDir(), exportOf(forged), "import", "-").want(1, c.want)
		})
	}
}

func TestAnEntryWithAFreshHashBreaksTheNextLink(t *testing.T) {
	t.Parallel()
	folder := imported(t, fixture(t))
	overwrite(t, folder, edit(3, "dip", "peak")(textsOf(fixture(t))))
	run(t, folder, "", "verify").want(1, "entry 4: it follows hash", "but entry 3 hashes to")
}

func TestAnEntryBeyondTheHeadIsTampering(t *testing.T) {
	t.Parallel()
	texts := textsOf(fixture(t))
	folder := imported(t, exportOf(texts[:15]))
	tamper(t, folder, `INSERT INTO journal VALUES ('default', 16, ?, ?)`, hashOf(texts[15]), texts[15])
	run(t, folder, "", "verify").want(1, "entry 16: it lies beyond the head")
}

func TestAReceiptExposesAJournalCutShortOrRewritten(t *testing.T) {
	t.Parallel()
	texts := textsOf(fixture(t))
	receipt := hashOf(texts[11])[:16]
	whole := imported(t, fixture(t))
	run(t, whole, "", "verify", "--receipt", strings.ToUpper(receipt)).want(0, "found at entry 12", fixtureHead)
	run(t, whole, "", "verify", "--receipt", fixtureHead).want(0, "found at entry 18")
	run(t, whole, "", "verify", "--receipt", receipt[:4]).want(1, "invalid_argument")

	cut := imported(t, exportOf(texts[:11]))
	for _, folder := range []string{cut, imported(t, exportOf(rechain(edit(3, "dip", "peak")(texts)))), t.TempDir()} {
		run(t, folder, "", "verify").want(0)
		run(t, folder, "", "verify", "--receipt", receipt).want(1, "no entry has receipt "+receipt)
	}
}
