// Package relevance learns a weight for each column, under which a point's near
// neighbours tend to share its class.
//
// It is neighbourhood components analysis (Goldberger and others, 2004) kept to
// a diagonal, so that columns keep their meaning. A point picks a neighbour with
// a chance that falls with their weighted distance, and the weights maximise the
// likelihood that it picks its own class. A prior holds them near each other, so
// that few rows move them little.
package relevance

import (
	"context"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/smnn/internal/cloud"
	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/parallel"
	"github.com/topolearn/topolearn/internal/simd"
)

// MostPoints is the most that are worth searching for neighbours.
const MostPoints = 1 << 15

// Widest is the most features that a Problem may have.
const Widest = 1024

const (
	// mostGaps are held: 128 MiB of them.
	mostGaps = 1 << 24
	// mostAnchors is how many points pick a neighbour, each among its nearest few.
	mostAnchors, mostNeighbours = 2048, 24
	// The neighbours are found anew in each round, under the weights so far.
	rounds, steps = 2, 12
	// stiffness is the prior's precision on the logarithm of a squared weight.
	stiffness = 3
	// strayChance is the likelihood that any label has, so that wrong ones pull little.
	strayChance                      = 0.02
	anchorsPerTask, anchorsPerSearch = 64, 256
)

// Problem is distinct labelled points, in a random order.
type Problem struct {
	Points  vector.Rows
	Classes []int
	// Columns holds the column of each feature: a category's features share one.
	Columns []int
	Kernels *simd.Kernels
	Threads int
}

type learner struct {
	Problem
	// logs holds the logarithm of each column's squared weight, and last that of
	// a sharpness that they all share.
	logs []float64
	// gaps has a row for each anchor, which holds for each neighbour the squared
	// differences of the features. same marks the neighbours of its own class.
	gaps       vector.Rows
	same       []bool
	neighbours int
}

// Weights returns one for each column. Their geometric mean is near 1.
func Weights(ctx context.Context, p Problem) ([]float64, error) {
	l := &learner{Problem: p, logs: make([]float64, slices.Max(p.Columns)+2), neighbours: min(mostNeighbours, p.Points.Len()-1)}
	anchors := min(mostAnchors, l.Points.Len(), mostGaps/(l.neighbours*p.Points.Width))
	l.gaps, l.same = vector.NewRows(anchors, l.neighbours*p.Points.Width), make([]bool, anchors*l.neighbours)
	for range rounds {
		if err := l.findNeighbours(ctx); err != nil {
			return nil, err
		}
		if err := l.descend(ctx); err != nil {
			return nil, err
		}
	}
	return l.weights(), nil
}

func (l *learner) weights() []float64 {
	weights := make([]float64, len(l.logs)-1)
	for j := range weights {
		weights[j] = exact.Exp(l.logs[j] / 2)
	}
	return weights
}

func (l *learner) findNeighbours(ctx context.Context) error {
	width, weights := l.Points.Width, l.weights()
	weighted := vector.Rows{Values: slices.Clone(l.Points.Values), Width: width}
	for i := range weighted.Len() {
		for k, j := range l.Columns {
			weighted.At(i)[k] *= weights[j]
		}
	}
	c, origin := cloud.New(weighted, nil, 0, l.Kernels), make([]float64, width)
	anchors := c.Itinerary(weighted.Slice(0, l.gaps.Len()))
	return parallel.Blocks(ctx, l.Threads, len(anchors), anchorsPerSearch, func(_, first, end int) {
		var queries []*backend.Query
		for _, i := range anchors[first:end] {
			queries = append(queries, &backend.Query{From: c.Points.At(i), Offset: origin, Level: math.Inf(1), Most: l.neighbours, Skip: int32(i)})
		}
		c.Index.NewSearcher().Search(queries)
		for at, q := range queries {
			i := anchors[first+at]
			gaps, reach := l.gaps.At(i), 0.0
			for n := range l.neighbours {
				other := q.Found[n].Point
				l.same[i*l.neighbours+n] = l.Classes[other] == l.Classes[i]
				reach += vector.SquaredDistance(weighted.At(i), weighted.At(int(other))) / float64(l.neighbours)
				vector.Subtract(gaps[n*width:][:width], l.Points.At(int(other)), l.Points.At(i))
			}
			// Like the network's coordinates, the chances take no note of density.
			scale := 8 / max(reach, 1e-100)
			for k, gap := range gaps {
				gaps[k] = gap * gap * scale
			}
		}
	})
}

// descend is resilient propagation (Riedmiller and Braun, 1993): each logarithm
// has its own step, which grows while its slope keeps its sign.
func (l *learner) descend(ctx context.Context) error {
	strides, last := slices.Repeat([]float64{0.2}, len(l.logs)), make([]float64, len(l.logs))
	for range steps {
		slopes, err := l.slopes(ctx)
		if err != nil {
			return err
		}
		for j, slope := range slopes {
			if turn := slope * last[j]; turn > 0 {
				strides[j] = min(1.2*strides[j], 0.5)
			} else if turn < 0 {
				strides[j], slope = strides[j]/2, 0
			}
			last[j] = slope
			if slope != 0 {
				l.logs[j] -= math.Copysign(strides[j], slope)
			}
		}
	}
	return nil
}

// slopes returns the gradient of minus the log posterior.
func (l *learner) slopes(ctx context.Context) ([]float64, error) {
	width, sharpness := l.Points.Width, len(l.logs)-1
	squares := make([]float64, width)
	for k, j := range l.Columns {
		squares[k] = exact.Exp(l.logs[j] + l.logs[sharpness])
	}
	parts := vector.NewRows((l.gaps.Len()+anchorsPerTask-1)/anchorsPerTask, width)
	err := parallel.Blocks(ctx, l.Threads, l.gaps.Len(), anchorsPerTask, func(_, first, end int) {
		pulls := make([]float64, l.neighbours)
		for i := first; i < end; i++ {
			if same := l.same[i*l.neighbours:][:l.neighbours]; slices.Contains(same, !same[0]) {
				l.pull(pulls, l.gaps.At(i), squares, same)
				l.Kernels.Combine(parts.At(first/anchorsPerTask), pulls, l.gaps.At(i), width)
			}
		}
	})
	slopes := make([]float64, len(l.logs))
	for part := range parts.Len() {
		for k, j := range l.Columns {
			slopes[j] += float64(parts.At(part)[k] * squares[k])
		}
	}
	slopes[sharpness] = vector.Sum(slopes) + l.logs[sharpness]
	vector.AddScaled(slopes[:sharpness], stiffness, l.logs)
	return slopes, err
}

// pull writes the slope of an anchor's loss along each neighbour's squared distance.
func (l *learner) pull(pulls, gaps, squares []float64, same []bool) {
	for n := range pulls {
		pulls[n] = -vector.Dot(squares, gaps[n*len(squares):])
	}
	l.Kernels.Softmax(pulls)
	right := 0.0
	for n, chance := range pulls {
		if same[n] {
			right += chance
		}
	}
	for n := range pulls {
		if same[n] {
			pulls[n] *= (1 - right) / (right + strayChance)
		} else {
			pulls[n] *= -right / (right + strayChance)
		}
	}
}
