package claims

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"attest/internal/account"
)

// marked writes a reply's claims into it, in the notation of testdata/phrasings.txt.
func marked(reply string, found []Claim) string {
	for _, c := range slices.Backward(found) {
		if c.Field == "" || c.Inferred {
			continue
		}
		mark := []string{string(c.Field), c.ticker}
		if c.Field == TradeMade {
			mark[0] = string(c.side)
			mark = append(mark, map[timing]string{undated: "undated", history: "history"}[c.when])
		}
		if c.Value.IsNegative() {
			mark = append(mark, "-")
		}
		words := strings.Join(strings.Fields(strings.Join(mark, " ")), " ")
		reply = fmt.Sprintf("%s⟦%s|%s⟧%s", reply[:c.Start], reply[c.Start:c.End], words, reply[c.End:])
	}
	return reply
}

func TestEveryLineEnding(t *testing.T) {
	for _, ending := range []string{"\n", "\r\n", "\r"} {
		reply := strings.Join([]string{"Cash: $1", "", "| Coin | Qty |", "|---|---|", "| SOL | 7 |"}, ending)
		if found, err := Find(reply, account.Spot); err != nil || len(found) != 2 {
			t.Errorf("%q: found %+v, %v", reply, found, err)
		}
	}
}

func TestPhrasings(t *testing.T) {
	data, err := os.ReadFile("testdata/phrasings.txt")
	if err != nil {
		t.Fatal(err)
	}
	marks := regexp.MustCompile(`⟦([^|]*)\|[^⟧]*⟧`)
	for want := range strings.SplitSeq(string(data), "\n") {
		if strings.HasPrefix(want, "# ") {
			continue
		}
		reply := strings.ReplaceAll(marks.ReplaceAllString(want, "$1"), "⏎", "\n")
		found, err := Find(reply, account.Spot)
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.ReplaceAll(marked(reply, found), "\n", "⏎"); got != want {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	}
}
