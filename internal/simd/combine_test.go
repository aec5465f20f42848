package simd_test

import (
	"slices"
	"testing"

	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/simd"
)

func TestCombineGivesTheBitsOfAPlainLoopAndStaysInItsBuffer(t *testing.T) {
	const stride, guard = 77, 4
	numbers := make([]float64, 10*stride)
	for i := range numbers {
		numbers[i] = exact.NewRandom(0, "combine").Uniform(i) - 0.5
	}
	for _, kernels := range simd.Available() {
		for width := range 70 {
			weights, matrix := numbers[:width%7], numbers[2*stride:]
			want, got := slices.Clone(numbers[stride:2*stride]), slices.Clone(numbers[stride:2*stride])
			for row, weight := range weights {
				for j := range width {
					want[guard+j] += float64(weight * matrix[row*stride+j])
				}
			}
			kernels.Combine(got[guard:][:width], weights, matrix, stride)
			if !slices.Equal(got, want) {
				t.Fatalf("%s, width %d: got %v, want %v", kernels.Name, width, got, want)
			}
		}
	}
}
