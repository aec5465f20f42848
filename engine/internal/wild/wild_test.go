package wild_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/topolearn/topolearn/engine/internal/wild"
)

func TestAFenceLiesTwiceTheWidthBeyondTheRest(t *testing.T) {
	values := []float64{-9999, 500}
	for value := range 38 {
		values = append(values, float64(value))
	}
	// With 40 values the gap is 2 + 40/40 widths of 37.
	if got, want := wild.FenceOf(values), (wild.Fence{Low: -111, High: 148}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestCleanColumnsSeldomHaveAWildValue(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, draw := range map[string]func() float64{"normal": random.NormFloat64, "exponential": random.ExpFloat64, "uniform": random.Float64} {
		for _, count := range []int{10, 30, 300} {
			const columns = 500
			fenced := 0
			for range columns {
				values := make([]float64, count)
				for i := range values {
					values[i] = draw()
				}
				if slices.ContainsFunc(values, wild.FenceOf(values).Excludes) {
					fenced++
				}
			}
			if fenced > columns/100 {
				t.Errorf("%d of %d %s columns of %d values have a wild one", fenced, columns, name, count)
			}
		}
	}
}

func TestRareValuesInAConstantColumnAreNotWild(t *testing.T) {
	if got := wild.FenceOf(append(make([]float64, 100), 1, 250)); got != wild.Open {
		t.Errorf("got %v", got)
	}
}

func TestRoundingIsToldFromSmallDifferences(t *testing.T) {
	for _, c := range []struct {
		low, high float64
		want      bool
	}{
		{0.3, 0.30000000000000004, true},
		{0.999999999999999, 1.00000000000001, true},
		{float64(float32(0.3)), float64(math.Nextafter32(0.3, 1)), true},
		{-0x1p-55, 0x3p-54, true},
		{1e20, math.Nextafter(1e20, 2e20), true},
		{1e15, 1e15 + 1, false},
		{1e6, 1e6 + 0.125, false},
		{1, 1 + 1e-12, false},
		{1.6e-19, 3.2e-19, false},
		{0, 1e-30, false},
	} {
		if got := wild.OnlyRounding(c.low, c.high); got != c.want {
			t.Errorf("%g to %g: got %v", c.low, c.high, got)
		}
	}
}
