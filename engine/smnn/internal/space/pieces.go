// Package space learns the space in which a table's rows are neighbours, and a
// smooth fit of their answers there.
//
// Each feature gets a rising, piecewise-linear map, whose slopes maximise the
// evidence of a Gaussian process. Kernel ridge regression then smooths the answers,
// and its gradients say in which directions to stretch the space.
package space

import (
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/internal/prepare"
	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
	"github.com/topolearn/topolearn/internal/exact"
)

const (
	mostPieces = 8
	// knotPoints is enough to place the knots.
	knotPoints = 8192
	// leastRange tells a constant feature, whose values may differ by rounding.
	leastRange = 1e-5
)

// Feature is what is known of one before its map is learnt.
type Feature struct {
	// Group numbers the features that share a weight, as those of one column of categories do.
	Group int
	// Indicator marks one of 0 and 1 that stands for a category or a gap.
	Indicator bool
}

// Pieces is the features, each cut at quantiles of its distinct values.
type Pieces struct {
	features []Feature
	// curves holds the maps with every weight at 1, and first the index of each one's first piece among all.
	curves        []prepare.Curve
	first         []int
	count, groups int
	// variance is the sum of those of the mapped features.
	variance float64
}

// Cut takes standardised points in a random order.
func Cut(points vector.Rows, features []Feature) *Pieces {
	p := &Pieces{features: features}
	values := make([]float64, min(points.Len(), knotPoints))
	for j, feature := range features {
		for i := range values {
			values[i] = points.At(i)[j]
		}
		curve := firstCurve(values, feature.Indicator)
		p.variance += varianceUnder(curve, values)
		p.curves = append(p.curves, curve)
		p.first = append(p.first, p.count)
		p.count += len(curve.Knots) - 1
		p.groups = max(p.groups, feature.Group+1)
	}
	return p
}

// firstCurve lies halfway between the values and their ranks, and has a variance of 1.
// A step between a feature's only two values is as long as one between two categories.
func firstCurve(values []float64, indicator bool) prepare.Curve {
	distinct := slices.Compact(slices.Sorted(slices.Values(values)))
	lowest, highest := distinct[0], distinct[len(distinct)-1]
	switch {
	case indicator:
		return prepare.Curve{Knots: []float64{0, 1}, Heights: []float64{0, 1}}
	case highest-lowest < leastRange*max(1, math.Abs(lowest)):
		return prepare.Curve{Knots: []float64{lowest, lowest + max(1, math.Abs(lowest))}, Heights: []float64{0, 1}}
	case len(distinct) == 2:
		return prepare.Curve{Knots: distinct, Heights: []float64{0, math.Sqrt2}}
	}
	var curve prepare.Curve
	for k := range mostPieces + 1 {
		curve.Knots = append(curve.Knots, distinct[(k*(len(distinct)-1)+mostPieces/2)/mostPieces])
	}
	// Values that differ only by rounding must not get a piece between them.
	curve.Knots = slices.CompactFunc(curve.Knots, func(later, earlier float64) bool { return math.Abs(later-earlier) < 1e-12*(highest-lowest) })
	curve.Heights = make([]float64, len(curve.Knots))
	for k := 1; k < len(curve.Knots); k++ {
		curve.Heights[k] = curve.Heights[k-1] + math.Sqrt(curve.Knots[k]-curve.Knots[k-1])
	}
	vector.Scale(curve.Heights, 1/math.Sqrt(varianceUnder(curve, values)))
	return curve
}

func varianceUnder(curve prepare.Curve, values []float64) float64 {
	sum, squares := 0.0, 0.0
	for _, value := range values {
		mapped := curve.At(value)
		sum += mapped
		squares += float64(mapped * mapped)
	}
	mean := sum / float64(len(values))
	return max(0, squares/float64(len(values))-float64(mean*mean))
}

// Shape is a learnt space: the logarithms of the process's signal and noise, of a
// scale for all the features, and of each group's and each piece's weight.
type Shape []float64

const (
	signalAt = iota
	noiseAt
	scaleAt
	firstGroupAt
)

func (p *Pieces) firstPieceAt() int { return firstGroupAt + p.groups }

// MeanShape returns the mean of some shapes.
func MeanShape(shapes []Shape) Shape {
	mean := make(Shape, len(shapes[0]))
	for _, shape := range shapes {
		vector.AddScaled(mean, 1/float64(len(shapes)), shape)
	}
	return mean
}

// Curves returns each feature's map under a shape.
func (p *Pieces) Curves(shape Shape) []prepare.Curve {
	curves := make([]prepare.Curve, len(p.curves))
	for j, plain := range p.curves {
		shared := shape[scaleAt] + shape[firstGroupAt+p.features[j].Group]
		heights := make([]float64, len(plain.Heights))
		for k := 1; k < len(heights); k++ {
			weight := exact.Exp(shared + shape[p.firstPieceAt()+p.first[j]+k-1])
			heights[k] = heights[k-1] + float64(weight*(plain.Heights[k]-plain.Heights[k-1]))
		}
		curves[j] = prepare.Curve{Knots: plain.Knots, Heights: heights}
	}
	return curves
}

// Mapped returns some points under their features' curves.
func Mapped(points vector.Rows, curves []prepare.Curve) vector.Rows {
	mapped := vector.NewRows(points.Len(), points.Width)
	for i := range points.Len() {
		row := mapped.At(i)
		for j, value := range points.At(i) {
			row[j] = curves[j].At(value)
		}
	}
	return mapped
}
