package space

import (
	"context"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/internal/products"
	"github.com/topolearn/topolearn/engine/smnn/internal/dense"
	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/parallel"
	"github.com/topolearn/topolearn/internal/simd"
)

const (
	// mostCentres is no power of two, at which rows of a matrix would evict each other from the cache.
	mostCentres = 488
	// mostTaught bounds the examples that the fit is made to.
	mostTaught = 16384
	// stretchBy is how far the directions of change are drawn out.
	stretchBy = 4.0
)

// blockRows keeps a block of the kernel in the second-level cache.
const blockRows = 64

// batchRows outweighs the system that a card receives and returns with each batch.
const batchRows = 16 * blockRows

// Teacher is a kernel ridge regression on some of the examples as centres. It
// only helps to choose a network's weights and space, and is never saved.
type Teacher struct {
	gaussian
	centres, coefficients vector.Rows
}

// Teach fits examples that are distinct, already mapped by the shape's curves, and in
// the order in which they should become centres. The device, which may be nil, takes the largest product.
func Teach(ctx context.Context, e Examples, shape Shape, device backend.Backend, threads int) (*Teacher, error) {
	ridge := (exact.Exp(shape[noiseAt]) + leastNoise) / exact.Exp(shape[signalAt])
	count := min(len(e.Masses), mostCentres)
	t := &Teacher{centres: e.Points.Slice(0, count), coefficients: vector.NewRows(count, e.Answers.Width)}
	t.gaussian = newGaussian(dense.Algebra{Kernels: simd.For(device)}, t.centres)
	system := vector.NewRows(count, count)
	t.ofCentres(system, t.centres)
	if count == len(e.Masses) {
		copy(t.coefficients.Values, e.Answers.Values)
		for i, mass := range e.Masses {
			system.At(i)[i] += ridge / mass
		}
	} else {
		vector.Scale(system.Values, ridge)
		if err := t.addNormalEquations(ctx, system, e, device, threads); err != nil {
			return nil, err
		}
	}
	t.Factor(system)
	t.Solve(system, t.coefficients)
	return t, nil
}

func (t *Teacher) addNormalEquations(ctx context.Context, system vector.Rows, e Examples, device backend.Backend, threads int) error {
	const jitter = 1e-6
	byOutput := vector.NewRows(e.Answers.Width, system.Width)
	taught := min(len(e.Masses), mostTaught)
	batch := vector.NewRows(min(taught, batchRows), system.Width)
	for start := 0; start < taught; start += batchRows {
		rows := min(batchRows, taught-start)
		for at := 0; at < rows; at += blockRows {
			kernel := batch.Slice(at, min(rows, at+blockRows))
			t.addAnswers(byOutput, kernel, e, start+at)
		}
		err := products.Add(ctx, device, backend.OuterProducts{
			Totals: system.Values, Rows: system.Width, Columns: system.Width,
			Left: batch.Slice(0, rows).Values, Weights: e.Masses[start:][:rows], Threads: threads, Calls: taught / batchRows,
		})
		if err != nil {
			return err
		}
	}
	t.coefficients = dense.Transposed(byOutput)
	for i := range system.Width {
		system.At(i)[i] += jitter
	}
	return nil
}

// addAnswers fills the kernel of some examples from first on, and adds its product with their weighted answers.
func (t *Teacher) addAnswers(byOutput, kernel vector.Rows, e Examples, first int) {
	end := first + kernel.Len()
	t.fill(dense.Whole(kernel), e.Points.Slice(first, end), 0)
	answers := dense.Transposed(e.Answers.Slice(first, end))
	for output := range answers.Len() {
		vector.Multiply(answers.At(output), e.Masses[first:end])
	}
	t.AddProduct(dense.Whole(byOutput), dense.Whole(answers), dense.Whole(kernel))
}

// Fit returns the answers at some points. known is false for one that no centre is near, of which it says nothing.
func (t *Teacher) Fit(ctx context.Context, points vector.Rows, threads int) (answers vector.Rows, known []bool, err error) {
	const leastKernel = 0.01
	answers = vector.NewRows(points.Len(), t.coefficients.Width)
	known = make([]bool, points.Len())
	err = parallel.Blocks(ctx, threads, points.Len(), blockRows, func(_, first, end int) {
		kernel := t.of(points.Slice(first, end))
		copy(answers.Slice(first, end).Values, t.Times(kernel, t.coefficients).Values)
		for i := range kernel.Len() {
			known[first+i] = vector.Largest(kernel.At(i)) >= leastKernel
		}
	})
	return answers, known, err
}

// Stretch returns the lower triangular matrix by which to multiply the points, so that
// neighbours lie along the border between answers and not across it. It is the Cholesky
// factor of I + s·A, where A is the mean outer product of the fit's gradients
// (Radhakrishnan and others, 2024), scaled to the spread of the centres.
func (t *Teacher) Stretch() vector.Rows {
	change := t.change()
	centred := vector.Rows{Values: slices.Clone(t.centres.Values), Width: t.centres.Width}
	mean := centred.Mean()
	for i := range centred.Len() {
		vector.Subtract(centred.At(i), centred.At(i), mean)
	}
	spread := vector.Dot(centred.Values, centred.Values)
	changed := vector.Dot(t.Times(centred, change).Values, centred.Values)
	// A fit that hardly changes among the centres must not draw out a direction in which they do not vary.
	const mostGain = 1e6
	vector.Scale(change.Values, stretchBy*min(spread/(changed+1e-30), mostGain/(vector.Largest(change.Values)+1e-30)))
	for j := range change.Width {
		change.At(j)[j]++
	}
	t.Factor(change)
	return dense.Transposed(change)
}

// change sums the outer products of the gradients at some of the centres.
func (t *Teacher) change() vector.Rows {
	const leastPoints, mostGradients = 64, 2048
	points := t.centres.Slice(0, min(t.centres.Len(), max(leastPoints, mostGradients/t.coefficients.Width)))
	kernel := t.of(points)
	change := vector.NewRows(points.Width, points.Width)
	ones := slices.Repeat([]float64{1}, points.Len())
	pulls := vector.NewRows(kernel.Len(), kernel.Width)
	byOutput := dense.Transposed(t.coefficients)
	for output := range byOutput.Len() {
		copy(pulls.Values, kernel.Values)
		for i := range pulls.Len() {
			vector.Multiply(pulls.At(i), byOutput.At(output))
		}
		gradients := t.Times(pulls, t.centres)
		for i := range points.Len() {
			vector.AddScaled(gradients.At(i), -vector.Sum(pulls.At(i)), points.At(i))
		}
		t.AddSquares(change, gradients, ones)
	}
	dense.Mirror(change)
	return change
}
