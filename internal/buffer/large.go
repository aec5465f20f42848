package buffer

import "unsafe"

// leastLarge is a few huge pages.
const leastLarge = 4 << 20

// Large is make for numbers that will all be written. Where the system can, it backs them
// with huge pages: the faults of small ones take longer than a pass over the numbers.
func Large[T uint8 | int16 | int32 | float32 | float64](length int) []T {
	values := make([]T, length)
	if size := length * int(unsafe.Sizeof(T(0))); size >= leastLarge {
		askForHugePages(unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), size))
	}
	return values
}
