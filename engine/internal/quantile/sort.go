package quantile

import (
	"math"
	"math/bits"
	"slices"
)

// sortDistances deals values into about as many buckets, and sorts those. That is several
// times as fast as sorting them all, and numbers above 0 order as their bits do.
func sortDistances(values []float64) {
	lowest, highest := uint64(math.MaxUint64), uint64(0)
	for _, value := range values {
		if value > 0 {
			lowest = min(lowest, math.Float64bits(value))
			highest = max(highest, math.Float64bits(value))
		}
	}
	lowest = min(lowest, highest)
	shift := max(0, bits.Len64(highest-lowest)-bits.Len(uint(len(values))))
	bucketOf := func(value float64) uint64 {
		if value > 0 {
			return 1 + (math.Float64bits(value)-lowest)>>shift
		}
		return 0
	}
	starts := make([]int, (highest-lowest)>>shift+3)
	for _, value := range values {
		starts[bucketOf(value)]++
	}
	for bucket := range len(starts) - 1 {
		starts[bucket+1] += starts[bucket]
	}
	for _, value := range slices.Clone(values) {
		bucket := bucketOf(value)
		starts[bucket]--
		values[starts[bucket]] = value
	}
	for bucket := range len(starts) - 1 {
		if own := values[starts[bucket]:starts[bucket+1]]; len(own) > 1 {
			slices.Sort(own)
		}
	}
}
