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
	var next atomic.Int64
	var failure atomic.Pointer[string]
	work := func(worker int) {
		defer func() {
			if cause := recover(); cause != nil {
				failure.CompareAndSwap(nil, new(fmt.Sprintf("%v\n\n%s", cause, debug.Stack())))
			}
		}()
		for ctx.Err() == nil {
			first := int(next.Add(int64(size))) - size
			if first >= n {
				return
			}
			do(worker, first, min(n, first+size))
		}
	}
	var others sync.WaitGroup
	for worker := 1; worker < threads && worker*size < n; worker++ {
		others.Go(func() { work(worker) })
	}
	work(0)
	others.Wait()
	if cause := failure.Load(); cause != nil {
		panic(*cause)
	}
	return ctx.Err()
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
