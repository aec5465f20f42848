//go:build gpu && cgo

package gpu

import (
	"fmt"
	"slices"
)

// A kernel trusts its sizes and indices, and one stray access disables the card
// for the rest of the process. So whatever a caller supplies is checked first.

func checkLength(what string, got, want int) error {
	if got != want {
		return fmt.Errorf("gpu: %s has length %d, not %d", what, got, want)
	}
	return nil
}

// checkOptional accepts nil too.
func checkOptional[T any](what string, values []T, want int) error {
	if values == nil {
		return nil
	}
	return checkLength(what, len(values), want)
}

func checkIndices[T int | int32](what string, indices []T, limit int) error {
	for _, index := range indices {
		if index < 0 || int(index) >= limit {
			return fmt.Errorf("gpu: %s %d is outside 0 to %d", what, index, limit-1)
		}
	}
	return nil
}

// checkStarts wants the bounds of consecutive ranges that cover 0 to end.
func checkStarts(what string, starts []int, end int) error {
	if starts[0] != 0 || starts[len(starts)-1] != end || !slices.IsSorted(starts) {
		return fmt.Errorf("gpu: %s must ascend from 0 to %d", what, end)
	}
	return nil
}
