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
	began time.Time
	done  int
}

func (b *progressBar) clear() {
	if b != nil {
		// A bar that cannot be drawn is no reason to stop.
		_ = b.Clear()
	}
}

// showProgress draws a bar on a terminal, and a new one when a stage begins.
// describe is given the steps a second.
func (a *app) showProgress(done, steps int, describe func(speed float64) string) {
	if a.quiet || !term.IsTerminal(int(a.log.Fd())) {
		return
	}
	if a.bar == nil || done <= a.bar.done || steps != a.bar.GetMax() {
		a.bar.clear()
		a.bar = &progressBar{began: time.Now(), done: done, ProgressBar: progressbar.NewOptions(steps,
			progressbar.OptionSetWriter(a.log), progressbar.OptionThrottle(100*time.Millisecond),
			progressbar.OptionSetWidth(20), progressbar.OptionClearOnFinish())}
		return
	}
	a.bar.Describe(describe(float64(done-a.bar.done) / time.Since(a.bar.began).Seconds()))
	a.bar.began, a.bar.done = time.Now(), done
	_ = a.bar.Set(done)
}

func (a *app) showEpoch(epoch, epochs, rows int, loss float64) {
	a.showProgress(epoch, epochs, func(speed float64) string {
		return fmt.Sprintf("epoch %d/%d, error %s, %.0f rows/s", epoch, epochs, rounded(loss), speed*float64(rows))
	})
}
