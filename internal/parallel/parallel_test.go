package parallel_test

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/topolearn/topolearn/cpu"
	"github.com/topolearn/topolearn/internal/parallel"
)

func TestEachIndexIsDoneOnceAndNoWorkerIsShared(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		threads := rapid.IntRange(1, 5).Draw(r, "threads")
		n := rapid.IntRange(0, 100).Draw(r, "n")
		size := rapid.IntRange(1, 30).Draw(r, "size")
		visits, busy := make([]int, n), make([]atomic.Bool, threads)
		err := parallel.Blocks(t.Context(), threads, n, size, func(worker, first, end int) {
			if busy[worker].Swap(true) || end-first > size {
				r.Errorf("worker %d is shared, or %d..%d is too long", worker, first, end)
			}
			for i := first; i < end; i++ {
				visits[i]++
			}
			runtime.Gosched()
			busy[worker].Store(false)
		})
		if err != nil || !slices.Equal(visits, slices.Repeat([]int{1}, n)) {
			r.Fatalf("got visits %v and error %v", visits, err)
		}
	})
}

// The counts are plain integers, so the race detector also sees a helper that outlives its call.
func TestCallsSideBySideAndWithinEachOtherShareHelpersSafely(t *testing.T) {
	const callers, rounds, side = 4, 200, 5
	var all sync.WaitGroup
	for range callers {
		all.Go(func() {
			var visits [side * side]int
			for round := 1; round <= rounds; round++ {
				err := parallel.Blocks(t.Context(), 3, side, 1, func(_, outer, _ int) {
					_ = parallel.Blocks(t.Context(), 2, side, 1, func(_, inner, _ int) { visits[outer*side+inner]++ })
				})
				if err != nil || slices.Min(visits[:]) != round || slices.Max(visits[:]) != round {
					t.Errorf("round %d gave visits %v and error %v", round, visits, err)
					return
				}
			}
		})
	}
	all.Wait()
}

func TestEveryWorkerComesEvenAfterItsHelperHasEnded(t *testing.T) {
	const threads = 4
	for round := range 50 {
		// Pauses of many lengths leave helpers polling, ending and ended.
		time.Sleep(time.Duration(round) * 10 * time.Microsecond)
		var arrived sync.WaitGroup
		arrived.Add(threads)
		// A worker that never came would leave the others waiting, until the test's own time limit.
		err := parallel.Blocks(t.Context(), threads, threads, 1, func(_, _, _ int) {
			arrived.Done()
			arrived.Wait()
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestProgressRisesToTheTotalWhicheverWorkersDoTheBlocks(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		threads := rapid.IntRange(1, 5).Draw(r, "threads")
		n := rapid.IntRange(1, 100).Draw(r, "n")
		size := rapid.IntRange(1, 30).Draw(r, "size")
		var reports []int
		progress := func(done int) { reports = append(reports, done) }
		err := parallel.BlocksWithProgress(t.Context(), threads, n, size, progress, func(_, _, _ int) { runtime.Gosched() })
		if err != nil || !slices.IsSorted(reports) || len(reports) == 0 || slices.Index(reports, n) != len(reports)-1 {
			r.Fatalf("got reports %v and error %v", reports, err)
		}
	})
}

func TestCancellingFromTheLastReportIsHeard(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := parallel.BlocksWithProgress(ctx, 3, 1, 1, func(int) { cancel() }, func(_, _, _ int) {})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestCancellingStopsNewBlocks(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	var done atomic.Int32
	err := parallel.Blocks(ctx, 3, 1000, 1, func(_, _, _ int) { cancel(); done.Add(1) })
	if !errors.Is(err, context.Canceled) || done.Load() > 3 {
		t.Errorf("got %v after %d blocks", err, done.Load())
	}
}

func TestTheHostKeepsToTheBackendsThreads(t *testing.T) {
	device, err := cpu.New(cpu.Options{Threads: 37})
	if err != nil || parallel.Threads(device) != 37 || parallel.Threads(nil) != runtime.GOMAXPROCS(0) {
		t.Errorf("got %d and %d threads, and error %v", parallel.Threads(device), parallel.Threads(nil), err)
	}
}

func TestAPanicOnAnyGoroutineReachesTheCaller(t *testing.T) {
	defer func() {
		if cause, _ := recover().(string); !strings.HasPrefix(cause, "out of range") {
			t.Errorf("recovered %q", cause)
		}
	}()
	_ = parallel.Blocks(t.Context(), 4, 100, 1, func(int, int, int) { panic("out of range") })
}
