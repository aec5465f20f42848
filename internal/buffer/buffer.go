// Package buffer reuses the memory of slices, so that inner loops neither allocate nor copy.
package buffer

import "unsafe"

// Resized returns values at another length, in the same memory if that has room.
// What the result holds is undefined.
func Resized[T any](values []T, length int) []T {
	if cap(values) < length {
		return make([]T, length)
	}
	return values[:length]
}

// Bytes returns the memory of some numbers, in this machine's byte order.
func Bytes[S ~[]T, T uint8 | int32 | int64 | float32 | float64](values S) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(T(0))))
}
