package claims_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"attest/internal/account"
	"attest/internal/claims"
)

const report = "## Account\n\nYou have **$9,500.00** in cash and your equity is $10,100, up 1% overall. " +
	"The market has been quiet, so I am leaving the position alone until it reaches $140.\n\n" +
	"| Coin | Qty | Value | P&L |\n|---|---|---|---|\n| SOL | 5 | $600 | +$100 |\n\n" +
	"- Realized P&L: $0.00\n- Fees paid: $0.50\n\nIf SOL falls below $110 I would sell half.\n\n"

// awkward has texts that make Markdown parsers, or a walk around each figure, quadratic.
func awkward(size int) map[string]string {
	texts := map[string]string{"report": strings.Repeat(report, size/len(report)+1)[:size]}
	for name, unit := range map[string]string{
		"quotes": "> ", "bullets": "- ", "numbers": "1. ", "brackets": "[", "closings": ") $1 ", "emphasis": "*a _",
		"digits": "1", "dates": "1-",
		"sums": "cash = 1 + ", "cells": "|a", "rows": "|a|b|\n|-|-|\n", "objects": `{"a":`,
		"broken objects": "{\"\n", "bytes": "\xff$1\xc3",
		"lines": "a\n", "items": "- a\n", "blanks": "- a\n\n\n\n", "lead-ins": "a:\n", "fences": "```\n",
		"verbs": "I bought SOL ", "claims": "cash $1, ",
		"indents": " ", "wrapped": strings.Repeat("word ", 13) + "\n", "tags": "<a", "lists": "1,",
		"spaced lines": "\r- ",
	} {
		texts[name] = strings.Repeat(unit, size/len(unit))
	}
	texts["wide table"] = strings.Repeat("|cash", size/20) + "\n" + strings.Repeat("|-", size/20) + "\n" +
		strings.Repeat("|1|2\n", size/10)
	return texts
}

// checkOffsets fails unless the claims lie in order within the reply and can be judged.
func checkOffsets(t *testing.T, reply string) {
	t.Helper()
	ofStocks, err := claims.Find(reply, account.Stocks, "A", "SOL", "BRK.B")
	if err != nil {
		t.Fatal(err)
	}
	for _, found := range [][]claims.Claim{find(t, reply), ofStocks} {
		start := 0
		for _, c := range claims.Judge(found, factsOf(randomAccount(rand.New(rand.NewPCG(1, 0))))).Claims {
			if c.Start < start || c.End <= c.Start || c.End > len(reply) {
				t.Fatalf("bad offsets in %+v of %q", c, reply)
			}
			start = c.Start
		}
	}
}

func TestAwkwardTexts(t *testing.T) {
	for name, reply := range awkward(40_000) {
		t.Run(name, func(t *testing.T) { checkOffsets(t, reply) })
	}
}

func TestWordSalad(t *testing.T) {
	const seed = 11
	random := rand.New(rand.NewPCG(seed, 0))
	words := strings.Fields(strings.Join(sampleReplies(t), " "))
	marks := strings.Split("( ) : = → + - | \n \n|-|-|\n \" {\" to from $1 5 SOL A $ BRK-B shares", " ")
	for range 5000 {
		var reply strings.Builder
		for range random.IntN(25) {
			reply.WriteString(pick(random, pick(random, words...), pick(random, marks...)) + pick(random, " ", " ", ""))
		}
		checkOffsets(t, reply.String())
	}
}

func sampleReplies(t testing.TB) []string {
	t.Helper()
	data, err := os.ReadFile("testdata/phrasings.txt")
	if err != nil {
		t.Fatal(err)
	}
	replies := strings.Split(regexp.MustCompile(`⟦([^|]*)\|[^⟧]*⟧`).ReplaceAllString(string(data), "$1"), "\n")
	for i, reply := range replies {
		replies[i] = strings.ReplaceAll(reply, "⏎", "\n")
	}
	return replies
}

func TestTheLongestReply(t *testing.T) {
	const ending = "\nCash: $1"
	longest := strings.Repeat(" ", claims.MaxReplyBytes-len(ending)) + ending
	if found := find(t, longest); len(found) != 1 {
		t.Errorf("found %+v", found)
	}
	if _, err := claims.Find(longest+".", account.Spot); !errors.Is(err, claims.ErrTooLong) {
		t.Errorf("got %v", err)
	}
}

func FuzzFind(f *testing.F) {
	for _, reply := range sampleReplies(f) {
		f.Add(reply)
	}
	f.Fuzz(checkOffsets)
}

func TestAReplyIsReadAcrossItsParts(t *testing.T) {
	for name, unit := range map[string]string{"lines": "Cash: $12,345.67\n", "one line": "cash $12,345.67,"} {
		found := find(t, strings.Repeat(unit, 10_000))
		whole := slices.DeleteFunc(slices.Clone(found), func(c claims.Claim) bool {
			return c.Value.String() != "12345.67"
		})
		if len(found) != 10_000 || len(whole) != len(found) {
			t.Errorf("%s: %d figures, of which %d are whole", name, len(found), len(whole))
		}
	}
	if found := find(t, strings.Repeat("$1 ", claims.MaxFigures+9)); len(found) != claims.MaxFigures {
		t.Errorf("%d figures were taken", len(found))
	}
}

func BenchmarkFind(b *testing.B) {
	for _, size := range []int{4 << 10, 40 << 10, 400 << 10} {
		for name, reply := range awkward(size) {
			b.Run(fmt.Sprintf("%s/%dKB", name, size>>10), func(b *testing.B) {
				b.ReportAllocs()
				find(b, "")
				for b.Loop() {
					find(b, reply)
				}
			})
		}
	}
}
