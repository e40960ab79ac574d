package cli

import (
	"fmt"
	"io"
	"time"

	"github.com/schollz/progressbar/v3"

	"attest/internal/door/view"
)

const (
	// progressDelay keeps quick work silent.
	progressDelay = 500 * time.Millisecond
	// progressLineEvery spaces the lines that a log gets in place of a bar.
	progressLineEvery = 5 * time.Second
)

// A progress shows how far long work has come, on standard error: as a bar on a
// terminal, and elsewhere as a plain line now and then.
type progress struct {
	out   io.Writer
	label string
	due   time.Time
	bar   *progressbar.ProgressBar
}

// progress starts to report on work. Call finish before printing anything else.
func (a *app) progress(label string) *progress {
	wait := progressLineEvery
	if isTerminal(a.stderr) {
		wait = progressDelay
	}
	return &progress{out: a.stderr, label: view.Printable(label), due: time.Now().Add(wait)}
}

// update reports that done of total units are finished. It may be called often.
func (p *progress) update(done, total int64) {
	if total <= 0 || time.Now().Before(p.due) {
		return
	}
	percent := min(100*done/total, 100)
	if !isTerminal(p.out) {
		fmt.Fprintf(p.out, "%s: %d%%\n", p.label, percent)
		p.due = time.Now().Add(progressLineEvery)
		return
	}
	if p.bar == nil {
		p.bar = progressbar.NewOptions(100,
			progressbar.OptionSetWriter(p.out),
			progressbar.OptionSetDescription(p.label),
			progressbar.OptionSetWidth(30),
			progressbar.OptionThrottle(100*time.Millisecond),
			progressbar.OptionClearOnFinish(),
		)
	}
	_ = p.bar.Set64(percent) // The work goes on without its bar.
}

// clear makes room for a line of text. The next update draws the bar again.
func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}

// finish takes the bar off the screen.
func (p *progress) finish() {
	if p.bar != nil {
		_ = p.bar.Finish()
	}
}
