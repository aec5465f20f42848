package backend_test

import (
	"slices"
	"testing"

	"github.com/topolearn/topolearn/engine/backend"
)

func TestGapsScaleADistanceUpToTheFullWidth(t *testing.T) {
	gap := backend.Gap()
	// The first layer has a number and a column of two categories; the second has two numbers.
	gaps := backend.Gaps{Widths: []float64{1, 0.5, 0.5, 1, 1}, Layers: []int32{0, 0, 0, 1, 1}, LayerWeights: []float64{1, 3}}
	for _, c := range []struct{ row, want []float32 }{
		{[]float32{0, 1, 0, 2, 3}, []float32{1, 1, 1, 1, 1}},
		{[]float32{5, gap, gap, 2, 3}, []float32{2, 0, 0, 1, 1}},
		{[]float32{5, 1, 0, gap, 3}, []float32{1, 1, 1, 0, 2}},
		{[]float32{gap, 1, 0, gap, gap}, []float32{0, 8, 8, 0, 0}},
	} {
		got := make([]float32, len(c.row))
		gaps.Factors(got, c.row, make([]float64, 4))
		if !slices.Equal(got, c.want) {
			t.Errorf("the row %v has the factors %v, want %v", c.row, got, c.want)
		}
	}
}
