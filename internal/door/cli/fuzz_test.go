package cli

import (
	"strings"
	"testing"
	"time"

	"attest/internal/api"
)

func FuzzLength(f *testing.F) {
	for _, seed := range []string{"90m", "1d12h", "36500d", "1.5h", "1d-1h", "1M", "0s"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var length, again lengthFlag
		if length.Set(text) != nil {
			return
		}
		inRange := length.Duration >= time.Second && length.Duration <= api.MaxAdvance
		if !inRange || length.Duration%time.Second != 0 || again.Set(length.String()) != nil || again != length {
			t.Errorf("%q is %s, which is read back as %s", text, length.Duration, again.Duration)
		}
	})
}

// Nothing of a --replay pair is lost, though its path may hold an equals sign.
func FuzzReplayPair(f *testing.F) {
	for _, seed := range []string{"BTC=btc.csv", "BRK.B=a=b.csv", "BTC=~/btc.csv", "=x", "btc.csv"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		files, err := parseReplayFiles("--replay", []string{text})
		if err != nil {
			return
		}
		coin, path := files[0].Coin, files[0].Path
		isWhole := text == coin+"="+path || strings.HasPrefix(text, coin+"=~")
		if coin == "" || path == "" || strings.Contains(coin, "=") || !isWhole {
			t.Errorf("%q gives %+v", text, files)
		}
	})
}
