package rows

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestTheLowerMedianIsThatOfASort(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.OneOf(rapid.Float64(), rapid.SampledFrom([]float64{-1, 0, 0, 1}))
		values := rapid.SliceOfN(value, 1, 200).Draw(t, "values")
		sorted := slices.Sorted(slices.Values(values))
		got := lowerMedian(values)
		slices.Sort(values)
		if got != sorted[(len(sorted)-1)/2] || !slices.Equal(values, sorted) {
			t.Fatalf("got %g of %v", got, sorted)
		}
	})
}
