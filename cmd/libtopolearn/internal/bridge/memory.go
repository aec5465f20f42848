package bridge

import (
	"runtime/debug"
	"sync"
)

// largeInputBytes leave enough garbage to be worth collecting early, and handing back to the system.
const largeInputBytes = 32 << 20

// eagerPercent is the growth of the heap between collections, while any job asks for that.
const eagerPercent = 2

// collector counts those jobs, since its setting is the whole process's.
var collector struct {
	sync.Mutex
	eagerJobs, usualPercent int
}

func (c *call) isLarge() bool {
	size := 0
	for _, input := range c.inputs {
		size += len(input)
	}
	return size >= largeInputBytes
}

// collectEagerly suits work whose heap is a few large arrays of numbers, which cost nothing to
// mark. By default, garbage could grow as large as those arrays before any was collected.
func collectEagerly() (stop func()) {
	collector.Lock()
	defer collector.Unlock()
	if collector.eagerJobs == 0 {
		collector.usualPercent = debug.SetGCPercent(eagerPercent)
	}
	collector.eagerJobs++
	return func() {
		collector.Lock()
		defer collector.Unlock()
		collector.eagerJobs--
		if collector.eagerJobs == 0 {
			debug.SetGCPercent(collector.usualPercent)
		}
	}
}
