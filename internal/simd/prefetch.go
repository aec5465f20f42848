package simd

import "unsafe"

// Prefetch asks for values to be brought into the cache, and does not wait.
func Prefetch[T any](k *Kernels, values []T) {
	if k.prefetch != nil && len(values) > 0 {
		k.prefetch(unsafe.Slice((*uint8)(unsafe.Pointer(&values[0])), len(values)*int(unsafe.Sizeof(values[0]))))
	}
}
