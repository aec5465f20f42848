package rows

import (
	"math"
	"math/bits"
	"slices"
)

// lowerMedian reorders some values, none of them NaN. It is quickselect, with a
// partition that has no branch to mispredict.
func lowerMedian(values []float64) float64 {
	const fewToSort = 2
	rank := (len(values) - 1) / 2
	// A run of bad pivots ends in a sort.
	for rounds := 2 * bits.Len(uint(len(values))); rounds > 0 && len(values) > fewToSort; rounds-- {
		a, b, c := values[0], values[len(values)/2], values[len(values)-1]
		pivot := max(min(a, b), min(max(a, b), c))
		under := moveToFront(values, pivot)
		if rank < under {
			values = values[:under]
			continue
		}
		// Equal values must go too, or a column of few distinct ones would never shrink.
		upTo := under + moveToFront(values[under:], math.Nextafter(pivot, math.Inf(1)))
		if rank < upTo {
			return pivot
		}
		values = values[upTo:]
		rank -= upTo
	}
	slices.Sort(values)
	return values[rank]
}

// moveToFront puts the values under a limit first, and counts them.
func moveToFront(values []float64, limit float64) (count int) {
	for at, value := range values {
		values[at] = values[count]
		values[count] = value
		under := 0
		if value < limit {
			under = 1
		}
		count += under
	}
	return count
}

// Median reorders some values, none of them NaN, and returns the middle one or the mean of the middle two.
func Median(values []float64) float64 {
	lower, upper := lowerMedian(values), math.Inf(1)
	upToLower := 0
	for _, value := range values {
		if value <= lower {
			upToLower++
		} else {
			upper = min(upper, value)
		}
	}
	if 2*upToLower > len(values) {
		return lower
	}
	return (lower + upper) / 2
}
