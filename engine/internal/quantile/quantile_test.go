package quantile_test

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/topolearn/topolearn/engine/internal/quantile"
)

func TestPercentilesInterpolateBetweenValues(t *testing.T) {
	table := quantile.New([]float64{40, 0, 10})
	for value, want := range map[float64]float64{-1: 0, 0: 0, 5: 25, 10: 50, 25: 75, 40: 100, 41: 100} {
		if got := table.Percentile(value); !(math.Abs(got-want) < 1e-9) {
			t.Errorf("%g is at %g, want %g", value, got, want)
		}
	}
}

func TestACommonValueIsNoOutlier(t *testing.T) {
	for _, values := range [][]float64{{7}, {7, 7, 7, 7}, {7, 7, 7, 9}} {
		if got := quantile.New(values).Percentile(7); got != 0 {
			t.Errorf("7 among %v is at %g, want 0", values, got)
		}
	}
}

func TestPercentilesRiseFrom0To100(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.Float64Range(0, 1e100), 1, 50)
		table, last := quantile.New(values.Draw(t, "values")), 0.0
		for _, value := range slices.Sorted(slices.Values(values.Draw(t, "asked"))) {
			got := table.Percentile(value)
			if !(got >= last && got <= 100) {
				t.Fatalf("%g is at %g, and a smaller value at %g", value, got, last)
			}
			last = got
		}
	})
}
