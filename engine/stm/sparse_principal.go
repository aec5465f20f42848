package stm

import (
	"context"
	"math"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/internal/rows"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/simd"
)

// sparseSample is some sparse rows with their mean, which is never taken from them: that would fill their zeros in.
type sparseSample struct {
	backend.SparseRows
	kernels *simd.Kernels
	mean    []float64
}

func (f *fitting) sparseSample(ctx context.Context) (sparseSample, error) {
	listed, err := f.rows.SparseSample(ctx)
	s := sparseSample{listed, f.rows.Kernels, make([]float64, f.rows.Width())}
	for k, j := range s.Indices {
		s.mean[j] += float64(s.Values[k])
	}
	for j := range s.mean {
		s.mean[j] /= float64(s.Len())
	}
	return s, err
}

// meanVariance is the mean, over columns, of the rows' variance.
func (s sparseSample) meanVariance() float64 {
	return max(0, exact.SquaredLength(s.Values)/float64(s.Len())-dot(s.mean, s.mean)) / float64(len(s.mean))
}

// scores returns each row's coordinate along a direction, from the mean.
func (s sparseSample) scores(direction []float64) []float64 {
	scores := make([]float64, s.Len())
	ofMean := dot(s.mean, direction)
	for i := range scores {
		indices, values := s.Row(i)
		for k, j := range indices {
			scores[i] += float64(float64(values[k]) * direction[j])
		}
		scores[i] -= ofMean
	}
	return scores
}

// combine writes Σ weights[i]·(row i - mean).
func (s sparseSample) combine(total, weights []float64) {
	clear(total)
	allWeights := 0.0
	for i, weight := range weights {
		indices, values := s.Row(i)
		for k, j := range indices {
			total[j] += float64(weight * float64(values[k]))
		}
		allWeights += weight
	}
	s.kernels.AddScaled(total, -allWeights, s.mean)
}

// principalAxes is the power iteration of dense rows. Where that takes each
// axis out of the rows, this takes it out of the later directions.
func (s sparseSample) principalAxes(count int) (axes []principalAxis) {
	for index := range count {
		direction, random := make([]float64, len(s.mean)), exact.NewRandom(0, "axis").Fork(index)
		for j := range direction {
			direction[j] = random.Uniform(j) - 0.5
		}
		for range powerIterations {
			s.combine(direction, s.scores(direction))
			// Twice, since what rounding leaves of an axis is all there is if the rows have no other.
			for range 2 {
				for _, earlier := range axes {
					s.kernels.AddScaled(direction, -dot(direction, earlier.direction), earlier.direction)
				}
			}
			rows.Normalise(direction)
		}
		scores := s.scores(direction)
		axes = append(axes, principalAxis{direction, scores, math.Sqrt(dot(scores, scores) / float64(max(1, s.Len()-1)))})
	}
	return axes
}

// shape takes 0 to be within every column's range.
func (s sparseSample) shape(axes int) sampleShape {
	shape := sampleShape{mean: s.mean, axes: s.principalAxes(axes), lowest: make([]float64, len(s.mean)), highest: make([]float64, len(s.mean))}
	for k, j := range s.Indices {
		shape.lowest[j] = min(shape.lowest[j], float64(s.Values[k]))
		shape.highest[j] = max(shape.highest[j], float64(s.Values[k]))
	}
	shape.rowFor = func(unit int) []float64 {
		row := make([]float64, len(s.mean))
		indices, values := s.Row(unit % s.Len())
		for k, j := range indices {
			row[j] = float64(values[k])
		}
		return row
	}
	return shape
}
