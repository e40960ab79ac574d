package cli

import (
	"time"

	"github.com/spf13/pflag"

	"attest/internal/api"
	"attest/internal/replay/candlefile"
)

// A period is the flags --from and --to. An absent one is zero.
type period struct{ from, to timeFlag }

func periodFlags(flags *pflag.FlagSet) *period {
	p := new(period)
	flags.Var(&p.from, "from", "start of the period, such as 2026-01-31 or \"2026-01-31 14:00\" (UTC)")
	flags.Var(&p.to, "to", "end of the period, which is not part of it")
	return p
}

func (p *period) addTo(args api.Args) {
	args["from"], args["to"] = p.from.String(), p.to.String()
}

// A timeFlag is a time as a person types it.
type timeFlag struct{ time.Time }

func (t *timeFlag) Set(text string) (err error) {
	t.Time, err = candlefile.ParseTime(text)
	return err
}

func (t *timeFlag) String() string {
	if t.IsZero() {
		return ""
	}
	return t.Format(time.RFC3339Nano)
}

func (*timeFlag) Type() string { return "time" }
