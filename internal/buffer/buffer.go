// Package buffer reuses slices, so that inner loops allocate nothing.
package buffer

// Resized returns values at another length, in the same memory if that has room.
// What the result holds is undefined.
func Resized[T any](values []T, length int) []T {
	if cap(values) < length {
		return make([]T, length)
	}
	return values[:length]
}
