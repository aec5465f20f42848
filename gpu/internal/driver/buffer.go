//go:build gpu && cgo

package driver

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"gorgonia.org/cu"
)

// Address is a place in device memory. Zero is a null pointer.
type Address uint64

// Buffer is an array in device memory, used with one Queue, which frees it.
// The zero value is empty. A Buffer must not be copied.
type Buffer[T uint8 | int32 | int64 | int | float32 | float64 | [3]int32] struct {
	memory allocation
	length int
}

type allocation struct {
	start cu.DevicePtr
	bytes int64
}

func (a *allocation) free() error {
	if a.bytes == 0 {
		return nil
	}
	start := a.start
	*a = allocation{}
	return explain("freeing device memory", cu.MemFree(start))
}

func (a *allocation) replace(bytes int64) error {
	// A kernel may still be using the old memory, and freeing need not wait.
	if err := synchronise(); err != nil {
		return err
	}
	if err := a.free(); err != nil {
		return err
	}
	start, err := cu.MemAlloc(bytes)
	if errors.Is(err, cu.OutOfMemory) {
		if free, total, err := cu.MemInfo(); err == nil {
			return fmt.Errorf("the card is out of memory (%.1f MB more needed, %.1f of %.1f MB free): use fewer rows, a smaller model or the cpu device",
				float64(bytes)/1e6, float64(free)/1e6, float64(total)/1e6)
		}
	}
	if err == nil {
		*a = allocation{start, bytes}
	}
	return explain("allocating device memory", err)
}

func (b *Buffer[T]) bytes(elements int) int64 {
	var element T
	return int64(elements) * int64(unsafe.Sizeof(element))
}

// At returns the address of an element, or null if the buffer is empty.
func (b *Buffer[T]) At(index int) Address {
	if b.length == 0 {
		return 0
	}
	return Address(b.memory.start) + Address(b.bytes(index))
}

// Resize sets the length and leaves the contents undefined. It keeps memory
// that is large enough.
func (b *Buffer[T]) Resize(q *Queue, length int) {
	b.length = 0
	if bytes := b.bytes(length); bytes > b.memory.bytes {
		if !slices.Contains(q.owned, &b.memory) {
			q.owned = append(q.owned, &b.memory)
		}
		q.do(func() error { return b.memory.replace(bytes) })
	}
	if q.err == nil {
		b.length = length
	}
}

// Fill resizes the buffer and sets its every byte to one value.
func (b *Buffer[T]) Fill(q *Queue, length int, value byte) {
	b.Resize(q, length)
	b.access(q, 0, length, func(start cu.DevicePtr, bytes int64) error { return cu.MemsetD8(start, value, bytes) })
}

// Set makes the buffer a copy of values.
func (b *Buffer[T]) Set(q *Queue, values []T) {
	b.Resize(q, len(values))
	b.Write(q, 0, values)
}

// Write copies values in, from element first on. The caller may reuse them at once.
func (b *Buffer[T]) Write(q *Queue, first int, values []T) {
	b.access(q, first, len(values), func(start cu.DevicePtr, bytes int64) error {
		return cu.MemcpyHtoD(start, unsafe.Pointer(&values[0]), bytes)
	})
}

// Read fills dst from the start of the buffer, once earlier kernels have ended.
func (b *Buffer[T]) Read(q *Queue, dst []T) {
	b.access(q, 0, len(dst), func(start cu.DevicePtr, bytes int64) error {
		return cu.MemcpyDtoH(unsafe.Pointer(&dst[0]), start, bytes)
	})
}

func (b *Buffer[T]) access(q *Queue, first, count int, call func(start cu.DevicePtr, bytes int64) error) {
	if count == 0 {
		return
	}
	q.do(func() error {
		if first+count > b.length {
			return fmt.Errorf("elements %d to %d lie outside a device buffer of %d", first, first+count-1, b.length)
		}
		return explain("accessing device memory", call(cu.DevicePtr(b.At(first)), b.bytes(count)))
	})
}
