package dense_test

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/topolearn/topolearn/engine/smnn/internal/dense"
	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/simd"
)

func matrixOf(a vector.Rows) *mat.Dense {
	return mat.NewDense(a.Len(), a.Width, slices.Clone(a.Values))
}

func TestTheArithmeticIsGonumsAndTheSameOnAllKernels(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		n := rapid.IntRange(1, 80).Draw(r, "order")
		random := exact.NewRandom(rapid.Uint64().Draw(r, "seed"), "values")
		rows, right := vector.NewRows(2*n+4, n), vector.NewRows(n, rapid.IntRange(1, 10).Draw(r, "width"))
		for at := range rows.Values {
			rows.Values[at] = random.Uniform(at) - 0.5
		}
		for at := range right.Values {
			right.Values[at] = random.Fork(1).Uniform(at)
		}
		var squares, inverse, solution mat.Dense
		squares.Mul(matrixOf(rows).T(), matrixOf(rows))
		if err := inverse.Inverse(&squares); err != nil {
			r.Fatal(err)
		}
		solution.Mul(&inverse, matrixOf(right))
		want := slices.Concat(solution.RawMatrix().Data, inverse.RawMatrix().Data, solution.RawMatrix().Data)

		var first []float64
		for _, kernels := range simd.Available() {
			k := dense.Algebra{Kernels: kernels}
			a, solved := vector.NewRows(n, n), vector.Rows{Values: slices.Clone(right.Values), Width: right.Width}
			k.AddSquares(a, rows, slices.Repeat([]float64{1}, rows.Len()))
			k.Factor(a)
			k.Solve(a, solved)
			k.Invert(a, vector.NewRows(n, n))
			got := slices.Concat(solved.Values, a.Values, k.Times(a, right).Values)
			if first == nil {
				first = got
			}
			if !floats.EqualApprox(got, want, 1e-8) || !slices.Equal(got, first) {
				r.Fatalf("%s: got %v, want %v", kernels.Name, got, want)
			}
		}
	})
}
