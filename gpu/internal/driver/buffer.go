//go:build gpu && cgo

package driver

import (
	"fmt"
	"unsafe"

	"gorgonia.org/cu"
)

// Address is a place in device memory. Zero is a null pointer.
type Address uint64

// Element is a type that has the same layout in Go and in a kernel.
type Element interface {
	uint8 | int32 | int64 | int | float32 | float64 | [3]int32 | [2]float64
}

// Buffer is an array in device memory, used with one Queue, which frees it.
// The zero value is empty. A Buffer must not be copied.
type Buffer[T Element] struct {
	memory allocation
	length int
}

// Len returns the number of elements.
func (b *Buffer[T]) Len() int { return b.length }

func (b *Buffer[T]) bytes(elements int) int64 {
	var element T
	return int64(elements) * int64(unsafe.Sizeof(element))
}

// At returns the address of an element, or null if the buffer is empty. The
// index may be negative, for a kernel that adds it back.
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
	q.reserve(&b.memory, b.bytes(length))
	if q.err == nil {
		b.length = length
	}
}

// Grow lengthens the buffer with zeros. After a failure it is as it was.
func (b *Buffer[T]) Grow(q *Queue, length int) {
	var grown Buffer[T]
	grown.Fill(q, length, 0)
	grown.CopyFrom(q, 0, b)
	if q.err == nil {
		q.own(&b.memory)
		*b, grown = grown, *b
	}
	grown.Free(q)
}

// Free empties the buffer and gives its memory back.
func (b *Buffer[T]) Free(q *Queue) {
	b.length = 0
	q.release(&b.memory)
}

// CopyFrom copies all of another buffer in, from element first on.
func (b *Buffer[T]) CopyFrom(q *Queue, first int, from *Buffer[T]) {
	if !b.reaches(q, first, from.length) {
		return
	}
	n := node{kind: copyNode, to: b.At(first), from: from.At(0), bytes: b.bytes(from.length)}
	q.enqueue(n, func() error { return accessing(cu.MemcpyDtoD(cu.DevicePtr(n.to), cu.DevicePtr(n.from), n.bytes)) })
}

// Fill resizes the buffer and sets its every byte to one value.
func (b *Buffer[T]) Fill(q *Queue, length int, value byte) {
	b.Resize(q, length)
	if !b.reaches(q, 0, length) {
		return
	}
	n := node{kind: fillNode, to: b.At(0), value: value, bytes: b.bytes(length)}
	q.enqueue(n, func() error { return accessing(cu.MemsetD8(cu.DevicePtr(n.to), value, n.bytes)) })
}

// Set makes the buffer a copy of values.
func (b *Buffer[T]) Set(q *Queue, values []T) {
	b.Resize(q, len(values))
	b.Write(q, 0, values)
}

// Write copies values in, from element first on. The caller may reuse them at once.
func (b *Buffer[T]) Write(q *Queue, first int, values []T) {
	if !b.reaches(q, first, len(values)) {
		return
	}
	host, bytes := unsafe.Pointer(&values[0]), b.bytes(len(values))
	if q.recording != nil {
		q.recording.write(b.At(first), unsafe.Slice((*byte)(host), bytes))
		return
	}
	q.do(func() error { return accessing(cu.MemcpyHtoD(cu.DevicePtr(b.At(first)), host, bytes)) })
}

// Read fills dst from the start of the buffer, once earlier kernels have ended.
func (b *Buffer[T]) Read(q *Queue, dst []T) {
	if !b.reaches(q, 0, len(dst)) {
		return
	}
	host, bytes := unsafe.Pointer(&dst[0]), b.bytes(len(dst))
	if q.recording != nil {
		q.recording.read(unsafe.Slice((*byte)(host), bytes), b.At(0))
		return
	}
	q.do(func() error { return accessing(cu.MemcpyDtoH(host, cu.DevicePtr(b.At(0)), bytes)) })
}

// reaches says whether there are elements to access. A range outside the buffer fails the queue.
func (b *Buffer[T]) reaches(q *Queue, first, count int) bool {
	if count == 0 || q.Failed() {
		return false
	}
	if first+count > b.length {
		q.err = fmt.Errorf("elements %d to %d lie outside a device buffer of %d", first, first+count-1, b.length)
	}
	return !q.Failed()
}

func accessing(err error) error { return explain("accessing device memory", err) }
