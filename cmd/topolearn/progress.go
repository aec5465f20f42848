package main

import (
	"fmt"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progressBar follows one stage of a long call.
type progressBar struct {
	*progressbar.ProgressBar
	drawn time.Time
	done  int
}

func (b *progressBar) clear() {
	if b != nil {
		// A bar that cannot be drawn is no reason to stop.
		_ = b.Clear()
	}
}

// showProgress draws a bar on a terminal, and a new one when a stage begins.
// From a stage's second call on it adds the speed, at rowsPerStep.
func (a *app) showProgress(done, steps, rowsPerStep int, text string) {
	if a.quiet || !term.IsTerminal(int(a.log.Fd())) {
		return
	}
	// The bar's own throttle would draw a new text beside an old count.
	const pause = 100 * time.Millisecond
	switch {
	case a.bar == nil || done <= a.bar.done || steps != a.bar.GetMax():
		a.bar.clear()
		a.bar = &progressBar{ProgressBar: progressbar.NewOptions(steps,
			progressbar.OptionSetWriter(a.log), progressbar.OptionSetWidth(15), progressbar.OptionClearOnFinish())}
	case time.Since(a.bar.drawn) < pause:
		return
	default:
		text += fmt.Sprintf(", %.0f rows/s", float64((done-a.bar.done)*rowsPerStep)/time.Since(a.bar.drawn).Seconds())
	}
	a.bar.drawn, a.bar.done = time.Now(), done
	a.bar.Describe(text)
	_ = a.bar.Set(done)
}

func (a *app) showEpoch(epoch, epochs, rows int, loss float64) {
	a.showProgress(epoch, epochs, rows, fmt.Sprintf("epoch %d/%d, error %s", epoch, epochs, rounded(loss)))
}
