package space

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/topolearn/topolearn/engine/smnn/internal/dense"
	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/simd"
)

// minusLogEvidence is the textbook's formula, less its constant.
func minusLogEvidence(p *Pieces, shape Shape, e Examples) float64 {
	points, n := Mapped(e.Points, p.Curves(shape)), len(e.Masses)
	kernel := mat.NewSymDense(n, nil)
	for i := range n {
		for j := range i {
			kernel.SetSym(i, j, math.Exp(shape[signalAt]-vector.SquaredDistance(points.At(i), points.At(j))/2))
		}
		kernel.SetSym(i, i, math.Exp(shape[signalAt])+math.Exp(shape[noiseAt])/e.Masses[i]+leastNoise)
	}
	var factor mat.Cholesky
	factor.Factorize(kernel)
	answers := mat.NewVecDense(n, e.Answers.Values)
	var fitted mat.VecDense
	if err := factor.SolveVecTo(&fitted, answers); err != nil {
		return math.NaN()
	}
	return (factor.LogDet() + mat.Dot(answers, &fitted)) / 2
}

func TestTheSlopesAreThoseOfTheEvidence(t *testing.T) {
	const rows, nudge = 30, 1e-6
	random := exact.NewRandom(1, "points")
	e := Examples{Points: vector.NewRows(rows, 3), Answers: vector.NewRows(rows, 1)}
	for i := range rows {
		x, kind := 3*random.Uniform(i), float64(i%2)
		copy(e.Points.At(i), []float64{x, kind, 1 - kind})
		e.Answers.Values[i] = math.Sin(x) + kind - 1
		e.Masses = append(e.Masses, float64(1+i%3))
	}
	p := Cut(e.Points, []Feature{{Group: 0}, {Group: 1, Indicator: true}, {Group: 1, Indicator: true}})
	shape := make(Shape, p.firstPieceAt()+p.count)
	for k := range shape {
		shape[k] = random.Fork(1).Uniform(k) - 0.7
	}
	l := &evidence{p, dense.Algebra{Kernels: simd.Best()}, vector.NewRows(rows, rows), vector.NewRows(rows, rows), vector.NewRows(rows, rows)}
	for k, got := range l.slopes(shape, e) {
		above, below := slices.Clone(shape), slices.Clone(shape)
		above[k] += nudge
		below[k] -= nudge
		want := (minusLogEvidence(p, above, e) - minusLogEvidence(p, below, e)) / (2 * nudge)
		if !(math.Abs(got-want) < 1e-5) {
			t.Errorf("slope %d: got %g, want %g", k, got, want)
		}
	}
}
