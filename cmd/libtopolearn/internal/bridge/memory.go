package bridge

import (
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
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

func (c *call) inputBytes() (size int) {
	for _, input := range c.inputs {
		size += len(input)
	}
	return size
}

func (c *call) isLarge() bool { return c.inputBytes() >= largeInputBytes }

// collectEagerlyPast is collectEagerly from when the heap reaches a size. A fit that uses
// its rows in place never gets there, and would only lose time by frequent collections.
func collectEagerlyPast(bytes int) (stop func()) {
	const between = 20 * time.Millisecond
	over := make(chan struct{})
	var watcher sync.WaitGroup
	watcher.Go(func() {
		heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
		for metrics.Read(heap); heap[0].Value.Uint64() < uint64(bytes); metrics.Read(heap) {
			select {
			case <-over:
				return
			case <-time.After(between):
			}
		}
		defer collectEagerly()()
		<-over
	})
	return func() {
		close(over)
		watcher.Wait()
	}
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
