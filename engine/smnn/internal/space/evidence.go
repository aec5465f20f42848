package space

import (
	"context"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/internal/prepare"
	"github.com/topolearn/topolearn/engine/smnn/internal/dense"
	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
	"github.com/topolearn/topolearn/internal/exact"
)

// The settings of Adam (Kingma and Ba, 2015) on the evidence.
const (
	batchSize = 200
	steps     = 40
	rate      = 0.15
	// These are the precisions of the priors on the logarithms.
	kernelPrior = 0.3
	groupPrior  = 6.0
	piecePrior  = 12.0
	// A batch's evidence counts for up to so many, if there are that many examples.
	mostBatches = 4.0
)

// leastNoise keeps the kernel matrix well away from singular.
const leastNoise = 1e-3

// Examples is points with their answers.
type Examples struct {
	Points vector.Rows
	// Answers has a mean of 0, and a variance of 1 for each direction in which it varies.
	Answers vector.Rows
	// Masses says how many examples each counts for.
	Masses []float64
}

func (e Examples) gather(rows []int) Examples {
	masses := make([]float64, len(rows))
	for at, i := range rows {
		masses[at] = e.Masses[i]
	}
	return Examples{e.Points.Gather(rows), e.Answers.Gather(rows), masses}
}

// Learn returns the shape under which a Gaussian process finds the answers likeliest.
func (p *Pieces) Learn(ctx context.Context, e Examples, random exact.Random, algebra dense.Algebra) (Shape, error) {
	start := make(Shape, p.firstPieceAt()+p.count)
	start[signalAt] = exact.Log(0.5)
	start[noiseAt] = exact.Log(0.3)
	start[scaleAt] = -exact.Log(2*max(p.variance, 1e-6)) / 2
	prior := slices.Concat(slices.Repeat([]float64{kernelPrior}, firstGroupAt), slices.Repeat([]float64{groupPrior}, p.groups), slices.Repeat([]float64{piecePrior}, p.count))

	size := min(len(e.Masses), batchSize)
	l := &evidence{Pieces: p, Algebra: algebra, kernel: vector.NewRows(size, size), inverse: vector.NewRows(size, size), scratch: vector.NewRows(size, size)}
	worth := min(float64(len(e.Masses))/float64(size), mostBatches)
	shape := slices.Clone(start)
	a := adam{mean: make([]float64, len(shape)), square: make([]float64, len(shape))}
	for step := range steps {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		slopes := l.slopes(shape, e.gather(random.Fork(step).Sample(len(e.Masses), size)))
		for k := range slopes {
			slopes[k] = float64(worth*slopes[k]) + float64(prior[k]*(shape[k]-start[k]))
		}
		a.step(shape, slopes, rate*min(1, 2*float64(steps-step)/float64(steps)))
	}
	return shape, nil
}

// adam is the running means of the slopes and of their squares, and the weight that each has gathered.
type adam struct {
	mean, square             []float64
	meanWeight, squareWeight float64
}

func (a *adam) step(at, slopes []float64, rate float64) {
	const meanShare, squareShare = 0.2, 0.05
	a.meanWeight += float64(meanShare * (1 - a.meanWeight))
	a.squareWeight += float64(squareShare * (1 - a.squareWeight))
	for k, slope := range slopes {
		a.mean[k] += float64(meanShare * (slope - a.mean[k]))
		a.square[k] += float64(squareShare * (float64(slope*slope) - a.square[k]))
		at[k] -= rate * a.mean[k] / a.meanWeight / (math.Sqrt(a.square[k]/a.squareWeight) + 1e-8)
	}
}

// evidence has room for the matrices of a batch.
type evidence struct {
	*Pieces
	dense.Algebra
	kernel, inverse, scratch vector.Rows
}

// slopes returns the gradient of minus the log evidence of a batch.
func (l *evidence) slopes(shape Shape, batch Examples) []float64 {
	signal, noise := exact.Exp(shape[signalAt]), exact.Exp(shape[noiseAt])
	curves := l.Curves(shape)
	points := Mapped(batch.Points, curves)
	newGaussian(l.Algebra, points).ofCentres(l.kernel, points)
	vector.Scale(l.kernel.Values, signal)
	copy(l.inverse.Values, l.kernel.Values)
	for i, mass := range batch.Masses {
		l.inverse.At(i)[i] += noise/mass + leastNoise
	}
	l.Factor(l.inverse)
	l.Invert(l.inverse, l.scratch)
	fitted := l.Times(l.inverse, batch.Answers)
	byOutput := dense.Transposed(fitted)
	// One-hot answers add up to 1, so they vary in one direction fewer.
	vector.Scale(fitted.Values, -1/float64(max(1, fitted.Width-1)))

	// pulls is twice the slope by the kernel's cells, and then by their logarithms.
	pulls := l.inverse
	l.AddProduct(dense.Whole(pulls), dense.Whole(fitted), dense.Whole(byOutput))
	slopes := make([]float64, len(shape))
	byPoint := vector.NewRows(points.Len(), points.Width)
	for i, mass := range batch.Masses {
		pull := pulls.At(i)
		slopes[noiseAt] += pull[i] * noise / mass / 2
		total := vector.Dot(pull, l.kernel.At(i))
		vector.Multiply(pull, l.kernel.At(i))
		slopes[signalAt] += total / 2
		vector.AddScaled(byPoint.At(i), -total, points.At(i))
	}
	l.AddProduct(dense.Whole(byPoint), dense.Whole(pulls), dense.Whole(points))
	l.addByPieces(slopes, curves, batch.Points, points, byPoint)
	return slopes
}

// addByPieces passes the slopes by the mapped points on to the weights.
func (l *evidence) addByPieces(slopes []float64, curves []prepare.Curve, raw, mapped, byPoint vector.Rows) {
	for j, curve := range curves {
		// A piece's weight moves the points in it by their part of its rise, and those above by all of it.
		var within, inside [mostPieces]float64
		for i := range raw.Len() {
			k := curve.Piece(raw.At(i)[j])
			within[k] += float64(byPoint.At(i)[j] * (mapped.At(i)[j] - curve.Heights[k]))
			inside[k] += byPoint.At(i)[j]
		}
		above := 0.0
		for k := len(curve.Knots) - 2; k >= 0; k-- {
			slope := within[k] + float64(above*(curve.Heights[k+1]-curve.Heights[k]))
			above += inside[k]
			slopes[l.firstPieceAt()+l.first[j]+k] = slope
			slopes[firstGroupAt+l.features[j].Group] += slope
			slopes[scaleAt] += slope
		}
	}
}
