package money

import (
	"errors"
	"strings"
	"testing"
)

func TestParseTyped(t *testing.T) {
	for text, want := range map[string]string{
		"500": "500", " 500 ": "500", "$1,000.50": "1000.5", "500 USDT": "500", "500usd": "500", "USDT 5": "5",
		"1e-3": "0.001", "1E3": "1000", ".5": "0.5", "5.": "5", "-$5": "-5", "+5": "5", "1,234,567": "1234567",
		"123456789012.12345678": "123456789012.12345678",
	} {
		if got, err := ParseTyped(text); err != nil || got.String() != want {
			t.Errorf("ParseTyped(%q) = %v, %v; want %s", text, got, err, want)
		}
	}
}

func TestParseTypedRefuses(t *testing.T) {
	for want, texts := range map[error][]string{
		ErrNotANumber: {
			"", "NaN", "Infinity", "abc", "1.2.3", "--5", "5e", "e5", ".", "0x10",
			"1 000", "5 BTC", "$5$", "a,b", "1.-5", "5k",
		},
		ErrDecimalComma: {"1,5", "0,001", "1.000,50", "1,0000", "1234,567", ",500", "1,000,"},
		ErrOutOfRange:   {"1e9999", "1e-9999", "1e-41", "1e99999999999999999999", strings.Repeat("9", 201)},
	} {
		for _, text := range texts {
			if got, err := ParseTyped(text); !errors.Is(err, want) {
				t.Errorf("ParseTyped(%q) = %v, %v; want %v", text, got, err, want)
			}
		}
	}
}

func TestRoundingAndDisplay(t *testing.T) {
	n := MustParse
	for _, c := range []struct{ got, want string }{
		{n("200").DivDown(n("3000"), 8).String(), "0.06666666"},
		{n("-200").DivDown(n("3000"), 8).String(), "-0.06666666"},
		{n("200").DivNearest(n("3000"), 8).String(), "0.06666667"},
		{n("-1").DivNearest(n("8"), 2).String(), "-0.13"},
		{n("10199").RoundDown(-2).String(), "10100"},
		{n("10150").RoundNearest(-2).String(), "10200"},
		{n("1234567.895").Cents(), "1,234,567.90"},
		{n("-123456").Cents(), "-123,456.00"},
		{n("-0.001").Cents(), "0.00"},
		{Zero.Cents(), "0.00"},
		{n("0.01").Quantity(), "0.01000000"},
		{n("0.8172").Percent(), "0.82%"},
		{n("68816.334").Price(), "68,816.33"},
		{n("2.45670").Price(), "2.4567"},
		{n("99.9999999").Price(), "100.00"},
		{n("1").Price(), "1.00"},
		{n("0.000000000921").Price(), "0.000000000921"},
		{n("0.00000921234567").Price(), "0.00000921235"},
		{n("1e4").Grouped(), "10,000"},
	} {
		if c.got != c.want {
			t.Errorf("got %s, want %s", c.got, c.want)
		}
	}
}

func FuzzParseTyped(f *testing.F) {
	for _, seed := range []string{"$1,000.50", "1e-3", "0,001", "500 USDT"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		a, err := ParseTyped(text)
		if err != nil || len(a.Grouped()) > maxLength {
			return
		}
		if again, err := ParseTyped(a.Grouped()); err != nil || !again.Equal(a) {
			t.Errorf("%q reads as %s, which reads as %s, %v", text, a.Grouped(), again, err)
		}
	})
}

func FuzzStoredTextReadsAsParseReadsIt(f *testing.F) {
	for _, seed := range []string{"0", "1.50", ".5", "5.", ".", "", "1.2.3", "-1", "1e3", strings.Repeat("9", 19)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var got Amount
		err := got.UnmarshalText([]byte(text))
		if want, wantErr := Parse(text); !errors.Is(err, wantErr) || !got.Equal(want) {
			t.Errorf("%q reads as %s (%v), not as %s (%v)", text, got, err, want, wantErr)
		}
	})
}
