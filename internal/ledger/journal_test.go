package ledger

import "testing"

func TestAnEntryIsFoundOnlyByItsAccountPlaceAndHash(t *testing.T) {
	l, ctx := newStore(t).funded(), t.Context()
	cached, err := l.Cached(ctx, testAccount)
	must(t, err)
	for _, c := range []struct {
		name, hash string
		seq        int64
		want       bool
	}{
		{testAccount, cached.Head, 1, true},
		{testAccount, cached.Head, 2, false},
		{testAccount, "abc", 1, false},
		{"another", cached.Head, 1, false},
	} {
		if has, err := l.HasEntry(ctx, c.name, c.seq, c.hash); has != c.want || err != nil {
			t.Errorf("%+v: %t, %v", c, has, err)
		}
	}
}
