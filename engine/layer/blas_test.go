package layer_test

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"
	"pgregory.net/rapid"

	"github.com/topolearn/topolearn/engine/layer"
)

func TestTheFastProductIsGonums(t *testing.T) {
	fast := layer.BLAS(nil)
	rapid.Check(t, func(r *rapid.T) {
		size, turn := rapid.IntRange(0, 30), rapid.SampledFrom([]blas.Transpose{blas.NoTrans, blas.Trans, blas.ConjTrans})
		m, n, k := size.Draw(r, "m"), size.Draw(r, "n"), size.Draw(r, "k")
		tA, tB := turn.Draw(r, "tA"), turn.Draw(r, "tB")
		factors := rapid.SampledFrom([][2]float32{{1, 0}, {1, 0}, {1, 1}, {2, 0}}).Draw(r, "factors")
		const stride = 31
		a, b := converted[float32](normals(stride*stride, 1)), converted[float32](normals(stride*stride, 2))
		got := converted[float32](normals(stride*stride, 3))
		want := slices.Clone(got)
		fast.Sgemm(tA, tB, m, n, k, factors[0], a, stride, b, stride, factors[1], got, stride)
		gonum.Implementation{}.Sgemm(tA, tB, m, n, k, factors[0], a, stride, b, stride, factors[1], want, stride)
		wantNear(t, "product", converted[float64](got), 1e-4, converted[float64](want)...)
	})
}

func TestGorgoniaDifferentiatesThroughTheFastProduct(t *testing.T) {
	defer gorgonia.Use(gorgonia.WhichBLAS())
	gorgonia.Use(layer.BLAS(nil))
	g := gorgonia.NewGraph()
	x := matrix(g, "x", tensor.Float32, 3, []float64{1, 2, 3, 4, 5, 6})
	w := matrix(g, "w", tensor.Float32, 2, []float64{1, 0, 0, 2, 3, 1})
	cost := must(gorgonia.Sum(must(gorgonia.Mul(x, w))))
	descend(t, cost, x, w)
	wantNear(t, "cost", numbers(cost.Value()), 0, 55)
	wantNear(t, "slope by x", numbers(must(x.Grad())), 0, 1, 2, 4, 1, 2, 4)
	wantNear(t, "slope by w", numbers(must(w.Grad())), 0, 5, 5, 7, 7, 9, 9)
}
