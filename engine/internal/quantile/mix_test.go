package quantile_test

import (
	"math"
	"slices"
	"testing"

	"github.com/topolearn/topolearn/engine/internal/quantile"
)

func TestAMixWeighsEachTableByItsShare(t *testing.T) {
	low, high := quantile.New([]float64{0, 1}), quantile.New([]float64{2, 3})
	mixed := quantile.Mix(low, high, 0.2)
	for value, want := range map[float64]float64{0.5: 40, 1.5: 80, 2.5: 90} {
		if got := mixed.Percentile(value); math.Abs(got-want) > 0.2 {
			t.Errorf("%g is at percentile %g, want %g", value, got, want)
		}
	}
	if !slices.Equal(quantile.Mix(low, high, 0), low) || !slices.Equal(quantile.Mix(low, high, 1), high) {
		t.Error("a table with no share still counts")
	}
}
