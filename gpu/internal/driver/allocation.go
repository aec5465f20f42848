//go:build gpu && cgo

package driver

// #include <cuda.h>
//
// // cu has no call for this.
// static void* allocate_pinned(size_t bytes, int* status) {
//   void* host = 0;
//   *status = cuMemAllocHost(&host, bytes);
//   return host;
// }
import "C"

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"gorgonia.org/cu"
)

// ErrOutOfMemory marks an allocation that was refused. The queue stays usable.
var ErrOutOfMemory = errors.New("the card is out of memory")

// allocation is memory on the card, or else pinned memory on the host.
type allocation struct {
	pinned bool
	start  cu.DevicePtr
	host   unsafe.Pointer
	bytes  int64
}

func (a *allocation) allocate(bytes int64) (err error) {
	if a.pinned {
		var status C.int
		a.host = C.allocate_pinned(C.size_t(bytes), &status)
		err = failure(status)
	} else {
		a.start, err = cu.MemAlloc(bytes)
	}
	if errors.Is(err, cu.OutOfMemory) {
		if free, total, err := cu.MemInfo(); err == nil {
			return fmt.Errorf("%w (%.1f MB more needed, %.1f of %.1f MB free): use a smaller model or the cpu device",
				ErrOutOfMemory, float64(bytes)/1e6, float64(free)/1e6, float64(total)/1e6)
		}
	}
	if err == nil {
		a.bytes = bytes
	}
	return explain("allocating memory", err)
}

// result gives a status cu's own type, which cu does not export.
func result[R ~int](_ R, status int) R { return R(status) }

func (a *allocation) free() error {
	if a.bytes == 0 {
		return nil
	}
	a.bytes = 0
	// A kernel or a copy may still be using the memory, and freeing need not wait.
	if err := synchronise(); err != nil {
		return err
	}
	if a.pinned {
		return explain("freeing pinned memory", cu.MemFreeHost(a.host))
	}
	return explain("freeing device memory", cu.MemFree(a.start))
}

func (q *Queue) own(a *allocation) {
	if !slices.Contains(q.owned, a) {
		q.owned = append(q.owned, a)
	}
}

func (q *Queue) noteFreeing(a *allocation) {
	if a.bytes > 0 {
		q.frees++
	}
}

// reserve replaces an allocation that is too small.
func (q *Queue) reserve(a *allocation, bytes int64) {
	if bytes <= a.bytes {
		return
	}
	q.noteFreeing(a)
	q.own(a)
	q.do(a.free)
	q.do(func() error { return a.allocate(bytes) })
}

// release frees an allocation, even after a failure.
func (q *Queue) release(a *allocation) {
	q.noteFreeing(a)
	q.owned = slices.DeleteFunc(q.owned, func(owned *allocation) bool { return owned == a })
	q.err = cmp.Or(q.err, q.device.do(a.free))
}

// Staging is an array in pinned host memory, which the card can copy while it
// computes. It is used with one Queue, which frees it, and must not be copied.
type Staging[T Element] struct{ memory allocation }

// Reserve makes room for a number of elements, and leaves them undefined.
func (s *Staging[T]) Reserve(q *Queue, length int) {
	var element T
	s.memory.pinned = true
	q.reserve(&s.memory, int64(length)*int64(unsafe.Sizeof(element)))
}

// Values returns the room that was reserved.
func (s *Staging[T]) Values() []T {
	var element T
	return unsafe.Slice((*T)(s.memory.host), s.memory.bytes/int64(unsafe.Sizeof(element)))
}

// Free gives the memory back.
func (s *Staging[T]) Free(q *Queue) { q.release(&s.memory) }

// Send starts to copy count values to a buffer, from its element first on, alongside
// the queue's kernels. Until the next Wait, neither end of the copy may be used.
func (s *Staging[T]) Send(q *Queue, to *Buffer[T], first, count int) {
	if to.reaches(q, first, count) {
		q.do(func() error {
			return accessing(cu.MemcpyHtoDAsync(cu.DevicePtr(to.At(first)), s.memory.host, to.bytes(count), q.device.uploads))
		})
	}
}
