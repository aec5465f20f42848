package simd_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/simd"
)

func TestAddProductGivesTheBitsOfAPlainLoopAndStaysInItsBlock(t *testing.T) {
	const side = 150
	numbers := simd.Block{Values: make([]float64, side*side), Rows: side, Columns: side, Stride: side}
	for i := range numbers.Values {
		numbers.Values[i] = exact.NewRandom(0, "product").Uniform(i) - 0.5
	}
	rapid.Check(t, func(r *rapid.T) {
		rows := rapid.IntRange(0, 75).Draw(r, "rows")
		inner := rapid.IntRange(0, 140).Draw(r, "inner")
		columns := rapid.IntRange(0, 30).Draw(r, "columns")
		a, b := numbers.Part(3, 1, rows, inner), numbers.Part(5, 7, inner, columns)
		want := slices.Clone(numbers.Values)
		for i := range rows {
			for j := range columns {
				for k := range inner {
					want[(2+i)*side+9+j] += float64(a.Row(i)[k] * b.Row(k)[j])
				}
			}
		}
		for _, kernels := range simd.Available() {
			got := numbers
			got.Values = slices.Clone(numbers.Values)
			kernels.AddProduct(got.Part(2, 9, rows, columns), a, b)
			if !slices.Equal(got.Values, want) {
				r.Fatalf("%s differs from the plain loop", kernels.Name)
			}
		}
	})
}
