package predicate

import (
	"math/big"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
	"github.com/topolearn/topolearn/internal/seeded"
)

func TestMain(m *testing.M) { seeded.Run(m) }

// determinant expands along the first column, in fractions.
func determinant(rows [][]*big.Rat) *big.Rat {
	if len(rows) == 0 {
		return big.NewRat(1, 1)
	}
	total := new(big.Rat)
	for k, row := range rows {
		var minor [][]*big.Rat
		for _, other := range slices.Delete(slices.Clone(rows), k, k+1) {
			minor = append(minor, other[1:])
		}
		term := new(big.Rat).Mul(row[0], determinant(minor))
		if k%2 == 1 {
			term.Neg(term)
		}
		total.Add(total, term)
	}
	return total
}

func exactSign(points vector.Rows, lifts []float64, rows []int32, origin int32) int {
	difference := func(a, b float64) *big.Rat {
		return new(big.Rat).Sub(new(big.Rat).SetFloat64(a), new(big.Rat).SetFloat64(b))
	}
	var matrix [][]*big.Rat
	for _, point := range rows {
		var row []*big.Rat
		height := difference(lifts[point], lifts[origin])
		for j, value := range points.At(int(point)) {
			row = append(row, difference(value, points.At(int(origin))[j]))
			height.Add(height, new(big.Rat).Mul(row[j], row[j]))
		}
		matrix = append(matrix, append(row, height)[:len(rows)])
	}
	return determinant(matrix).Sign()
}

// Tenths share planes and spheres but for their rounding, which decides the sign.
func TestSignsAreExactOnNearTies(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width := rapid.IntRange(1, 4).Draw(t, "width")
		points, lifts := vector.NewRows(width+2, width), make([]float64, width+2)
		scale, offset := rapid.SampledFrom([]float64{0.1, 0.125, 1e-9, 1e-90}).Draw(t, "scale"), rapid.SampledFrom([]float64{0, 0.3}).Draw(t, "offset")
		for range 10 {
			for at := range points.Values {
				points.Values[at] = offset + scale*float64(rapid.IntRange(-2, 2).Draw(t, "value"))
			}
			lifts[0] = rapid.SampledFrom([]float64{0, 1e-10, 1e-17}).Draw(t, "lift") * (scale * scale)
			tester, simplex := NewTester(points, lifts), []int32{1, 2, 3, 4, 5}[:width+1]
			if got, want := tester.Orientation(simplex), exactSign(points, lifts, simplex[1:], simplex[0]); got != want {
				t.Fatalf("the orientation of %v is %d, want %d", points, got, want)
			}
			if got, want := tester.InSphere(simplex, 0), exactSign(points, lifts, simplex, 0)*(1-width%2*2); got != want {
				t.Fatalf("the sphere test of %v gives %d, want %d", points, got, want)
			}
		}
	})
}
