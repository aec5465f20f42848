package parallel

import (
	"runtime"
	"sync/atomic"
	"time"
)

// Waking a sleeping thread can take longer than a whole epoch on a small table. So a
// goroutine polls for this long before it sleeps or ends, as OpenMP's threads do.
const pollingTime = 100 * time.Microsecond

// poll reports whether a condition came to hold within pollingTime.
func poll(holds func() bool) bool {
	const triesPerYield = 1024
	for began := time.Now(); time.Since(began) < pollingTime; {
		for range triesPerYield {
			if holds() {
				return true
			}
		}
		// Other goroutines may be waiting for this thread.
		runtime.Gosched()
	}
	return false
}

// task is a helper's part in a job.
type task struct {
	job    *job
	worker int
}

// helper is a goroutine that has done a task, and polls for another.
type helper struct{ next atomic.Pointer[task] }

// tooLate is the next task of a helper that has ended.
var tooLate = &task{}

// idleHelpers may also hold some that have ended.
var idleHelpers = make(chan *helper, runtime.NumCPU())

// start hands a task to an idle helper, or else to a new one.
func (t *task) start() {
	for {
		select {
		case h := <-idleHelpers:
			if h.next.CompareAndSwap(nil, t) {
				return
			}
		default:
			go help(t)
			return
		}
	}
}

func help(t *task) {
	for t != nil {
		h := &helper{}
		var listed bool
		// The helper is listed before it leaves the job, so that the caller's next job finds it.
		t.job.join(t.worker, func() { listed = h.list() })
		if !listed {
			return
		}
		t = h.await()
	}
}

func (h *helper) list() bool {
	select {
	case idleHelpers <- h:
		return true
	default:
		return false
	}
}

// await returns the helper's next task, or nil if none comes soon.
func (h *helper) await() *task {
	poll(func() bool { return h.next.Load() != nil })
	return h.next.Swap(tooLate)
}
