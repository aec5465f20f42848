package simd_test

import (
	"slices"
	"testing"

	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/simd"
)

func TestBlendAndSoftmaxGiveTheBitsOfTheirPlainTwins(t *testing.T) {
	const guard = 4
	random := exact.NewRandom(0, "blend")
	for _, kernels := range simd.Available() {
		for round := range 600 {
			width, matrix := 1+round%50, make([]float64, 9*(1+round%50))
			for i := range matrix {
				matrix[i] = (random.Fork(round).Uniform(i) - 0.5) * float64(round*round%1500)
			}
			rows, weights := []int32{8, 0, 3, 5}[:round%5], []float64{0.7, 0.1, 0.3, 1e-3}[:round%5]
			want, got := slices.Repeat([]float64{7}, width+2*guard), slices.Repeat([]float64{7}, width+2*guard)
			clear(want[guard:][:width])
			for k, row := range rows {
				for c, cell := range matrix[int(row)*width:][:width] {
					want[guard+c] += float64(weights[k] * cell)
				}
			}
			kernels.Blend(got[guard:][:width], rows, weights, matrix)
			if !slices.Equal(got, want) {
				t.Fatalf("%s: the blend is %v, want %v", kernels.Name, got, want)
			}
			if kernels.Softmax(got[guard:][:width]) != exact.Softmax(want[guard:][:width]) || !slices.Equal(got, want) {
				t.Fatalf("%s: the softmax is %v, want %v", kernels.Name, got, want)
			}
		}
	}
}

func TestGapsAreSquaredDistancesToBoxes(t *testing.T) {
	for _, kernels := range simd.Available() {
		boxes := kernels.NewBoxes(5, 2)
		for box := range 5 {
			boxes.Set(box, []float64{float64(box), 0}, []float64{float64(box + 1), float64(box)})
		}
		gaps := slices.Repeat([]float64{7}, boxes.Stride()+1)
		boxes.Gaps(gaps, []float64{2.5, 2})
		if !slices.Equal(gaps[:5], []float64{6.25, 1.25, 0, 0.25, 2.25}) || gaps[boxes.Stride()] != 7 {
			t.Errorf("%s: the gaps are %v", kernels.Name, gaps)
		}
	}
}
