package main

import (
	"fmt"
	"time"

	"github.com/schollz/progressbar/v3"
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
// From a stage's second call on it adds the speed, at rowsPerStep, unless that is 0.
func (a *app) showProgress(done, steps, rowsPerStep int, text string) {
	if !a.quiet && isTerminal(a.log.file) {
		a.log.drawBar(done, steps, rowsPerStep, text)
	}
}

func (l *errorLog) drawBar(done, steps, rowsPerStep int, text string) {
	// The bar's own throttle would draw a new text beside an old count.
	const pause = 100 * time.Millisecond
	l.lock.Lock()
	defer l.lock.Unlock()
	switch {
	case l.ended:
		return
	case l.bar == nil || done <= l.bar.done || steps != l.bar.GetMax():
		l.bar.clear()
		l.bar = &progressBar{ProgressBar: progressbar.NewOptions(steps,
			progressbar.OptionSetWriter(l.file), progressbar.OptionSetWidth(15), progressbar.OptionClearOnFinish())}
	case time.Since(l.bar.drawn) < pause:
		return
	case rowsPerStep > 0:
		text += fmt.Sprintf(", %.0f rows/s", float64((done-l.bar.done)*rowsPerStep)/time.Since(l.bar.drawn).Seconds())
	}
	l.bar.drawn = time.Now()
	l.bar.done = done
	l.bar.Describe(harmlessLine(text))
	_ = l.bar.Set(done)
}

func (a *app) showStep(step string, done, total int) { a.showProgress(done, total, 0, step) }

// showPass follows a pass through the rows, unless they come as one part.
func (a *app) showPass(done, rows int) {
	if done < rows && !a.locating {
		a.showProgress(done, rows, 1, "going through the rows")
	}
}

func (a *app) showEpoch(epoch, epochs, rows int, loss float64) {
	a.showProgress(epoch, epochs, rows, fmt.Sprintf("epoch %d/%d, error %s", epoch, epochs, rounded(loss)))
}
