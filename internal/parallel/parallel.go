// Package parallel shares numbered tasks among goroutines.
package parallel

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"github.com/topolearn/topolearn/engine/backend"
)

// Blocks cuts 0..n into ranges of the given size and calls do for each, on up
// to threads goroutines. worker, below threads, indexes scratch space that no
// other running call uses. It stops early when the context ends. A panic in any
// call reaches the caller, so that a library's host can survive it.
func Blocks(ctx context.Context, threads, n, size int, do func(worker, first, end int)) error {
	j := &job{ctx: ctx, n: n, size: size, do: do}
	for worker := 1; worker < threads && worker*size < n; worker++ {
		(&task{j, worker}).start()
	}
	j.work(0)
	j.finish()
	if cause := j.failure.Load(); cause != nil {
		panic(*cause)
	}
	return ctx.Err()
}

// job is one call of Blocks.
type job struct {
	ctx     context.Context
	n, size int
	do      func(worker, first, end int)
	// next is where the next block starts.
	next    atomic.Int64
	failure atomic.Pointer[string]
	// open is held for reading by each helper at work. The caller ends the job by locking it for good.
	open sync.RWMutex
}

func (j *job) work(worker int) {
	defer func() {
		if cause := recover(); cause != nil {
			j.failure.CompareAndSwap(nil, new(fmt.Sprintf("%v\n\n%s", cause, debug.Stack())))
		}
	}()
	for j.ctx.Err() == nil {
		first := int(j.next.Add(int64(j.size))) - j.size
		if first >= j.n {
			return
		}
		j.do(worker, first, min(j.n, first+j.size))
	}
}

// join works on the job unless it has ended, and in either case calls leaving before the caller need go on.
func (j *job) join(worker int, leaving func()) {
	if j.open.TryRLock() {
		defer j.open.RUnlock()
		j.work(worker)
	}
	leaving()
}

// finish waits for the helpers that have joined. Those that are yet to start are not waited for.
func (j *job) finish() {
	if !j.open.TryLock() && !poll(j.open.TryLock) {
		j.open.Lock()
	}
}

// BlocksWithProgress is Blocks that tells progress how many of the n are done, and
// last of all that n are. Only the caller's goroutine calls progress.
func BlocksWithProgress(ctx context.Context, threads, n, size int, progress func(done int), do func(worker, first, end int)) error {
	var done atomic.Int64
	err := Blocks(ctx, threads, n, size, func(worker, first, end int) {
		do(worker, first, end)
		soFar := int(done.Add(int64(end - first)))
		if worker == 0 && soFar < n {
			progress(soFar)
		}
	})
	if err != nil || n == 0 {
		return err
	}
	// The other workers may have taken the last block, or every one.
	progress(n)
	return ctx.Err()
}

// Threads returns how many goroutines a model on this backend may use on the
// host. A nil backend is the default CPU.
func Threads(device backend.Backend) int { return backend.CapabilitiesOf(device).Threads }
