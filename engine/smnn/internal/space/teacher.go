package space

import (
	"context"
	"slices"

	"github.com/topolearn/topolearn/engine/smnn/internal/dense"
	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/parallel"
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

// Teacher is a kernel ridge regression on some of the examples as centres. It
// only helps to choose a network's weights and space, and is never saved.
type Teacher struct {
	gaussian
	centres, coefficients vector.Rows
}

// Teach fits examples that are distinct, already mapped by the shape's curves, and in
// the order in which they should become centres.
func Teach(e Examples, shape Shape, algebra dense.Algebra) *Teacher {
	ridge := (exact.Exp(shape[noiseAt]) + leastNoise) / exact.Exp(shape[signalAt])
	count := min(len(e.Masses), mostCentres)
	t := &Teacher{centres: e.Points.Slice(0, count), coefficients: vector.NewRows(count, e.Answers.Width)}
	t.gaussian = newGaussian(algebra, t.centres)
	system := vector.NewRows(count, count)
	t.ofCentres(system, t.centres)
	if count == len(e.Masses) {
		copy(t.coefficients.Values, e.Answers.Values)
		for i, mass := range e.Masses {
			system.At(i)[i] += ridge / mass
		}
	} else {
		vector.Scale(system.Values, ridge)
		t.addNormalEquations(system, e)
	}
	t.Factor(system)
	t.Solve(system, t.coefficients)
	return t
}

func (t *Teacher) addNormalEquations(system vector.Rows, e Examples) {
	const jitter = 1e-6
	byOutput := vector.NewRows(e.Answers.Width, system.Width)
	taught := min(len(e.Masses), mostTaught)
	for first := 0; first < taught; first += blockRows {
		end := min(first+blockRows, taught)
		kernel := t.of(e.Points.Slice(first, end))
		t.AddSquares(system, kernel, e.Masses[first:end])
		answers := dense.Transposed(e.Answers.Slice(first, end))
		for output := range answers.Len() {
			vector.Multiply(answers.At(output), e.Masses[first:end])
		}
		t.AddProduct(dense.Whole(byOutput), dense.Whole(answers), dense.Whole(kernel))
	}
	t.coefficients = dense.Transposed(byOutput)
	for i := range system.Width {
		system.At(i)[i] += jitter
	}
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
