package quantile

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestBucketsSortAsAPlainSortDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.OneOf(rapid.Float64(), rapid.Float64Range(1, 2), rapid.SampledFrom([]float64{0, 1, math.Inf(1)}))
		values := rapid.SliceOfN(value, 0, 300).Draw(t, "values")
		want := slices.Sorted(slices.Values(values))
		sortDistances(values)
		if !slices.Equal(values, want) {
			t.Fatalf("got %v", values)
		}
	})
}
