//go:build gpu && cgo && release

package gpu_test

import (
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/topolearn/topolearn/engine/stm"
)

func processTime(t *testing.T) time.Duration {
	var usage syscall.Rusage
	must(t, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// The card does nothing and answers with zeros, so all the time is the host's.
func TestTheHostsShareOfALargeSOM(t *testing.T) {
	const rows, columns, limit = 10_000_000, 50, 2 * time.Second
	config := stm.Config{Kind: stm.SOM, Grid: stm.Rect(32, 32), Backend: openDevice(t, "cuda")}
	data := scatteredTable(t, rows, columns, 0)
	t.Setenv("TOPOLEARN_EMULATOR_IDLE", "1")
	runtime.GC()
	before := processTime(t)
	_, _, err := stm.FitAndScore(t.Context(), data.Large(), config, nil)
	spent := processTime(t) - before
	must(t, err)
	t.Logf("the host spent %.2f CPU-seconds", spent.Seconds())
	if spent > limit {
		t.Errorf("that is over %v", limit)
	}
}
