package smnn

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/prepare"
	"github.com/topolearn/topolearn/engine/internal/weights"
	"github.com/topolearn/topolearn/engine/smnn/internal/vector"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/parallel"
)

const (
	// largestFeature keeps squared distances finite. Scaling can take a new row
	// past it, and then only the row's direction matters.
	largestFeature = 1e140
	rowsPerTask    = 1024
)

// copyFeatures keeps each value within ±largestFeature. dst may be features itself.
func copyFeatures(dst, features []float64) {
	for j, value := range features {
		// Adding 0 turns -0 into 0, so that equal rows have equal bits.
		dst[j] = max(-largestFeature, min(value, largestFeature)) + 0
	}
}

// prepareRows returns the features of every row. A row that lacks a value is
// marked as skipped, and left as zeros.
func prepareRows(ctx context.Context, pipeline *prepare.Pipeline, data *dataset.Dataset, threads int) (features vector.Rows, skipped []bool, err error) {
	features, skipped = vector.NewRows(data.Len(), len(pipeline.Features())), make([]bool, data.Len())
	err = parallel.Blocks(ctx, threads, data.Len(), rowsPerTask, func(_, first, end int) {
		mapper := pipeline.NewMapper()
		for i := first; i < end; i++ {
			row, ok := mapper.Row(data, i)
			skipped[i] = !ok
			if ok {
				copyFeatures(features.At(i), row)
			}
		}
	})
	return features, skipped, err
}

func hashValues(values []float64) (hash uint64) {
	for j, value := range values {
		if math.IsNaN(value) {
			value = math.MaxFloat64
		}
		hash += exact.Random(math.Float64bits(value + 0)).Hash(j)
	}
	// The bare sum would be the same over both diagonals of a square, and break no tie.
	return exact.Random(hash).Hash(0)
}

// pointSet is the distinct points of some labelled rows, in order of key. That
// order is as good as random and owes nothing to the rows' own, so neither does
// anything computed in it.
type pointSet struct {
	data     *dataset.Dataset
	pipeline *prepare.Pipeline
	points   vector.Rows
	// keys holds a hash of each point's unscaled values.
	keys []uint64
	// members holds each point's rows, in order of class or target.
	members [][]int
}

// newPointSet takes rows that all have a label or a target, and lack no value.
func newPointSet(ctx context.Context, pipeline *prepare.Pipeline, data *dataset.Dataset, threads int) (*pointSet, error) {
	features, _, err := prepareRows(ctx, pipeline, data, threads)
	if err != nil {
		return nil, err
	}
	rows, keys := make([]int, data.Len()), make([]uint64, data.Len())
	err = parallel.Blocks(ctx, threads, data.Len(), rowsPerTask, func(_, first, end int) {
		var values []float64
		for i := first; i < end; i++ {
			values = data.Row(values, i)
			rows[i], keys[i] = i, hashValues(values)
		}
	})
	if err != nil {
		return nil, err
	}
	compare := func(a, b int) int { return slices.Compare(features.At(a), features.At(b)) }
	slices.SortFunc(rows, func(a, b int) int {
		if order := compare(a, b); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(answerOf(data, a), answerOf(data, b)), cmp.Compare(weights.Of(data, a), weights.Of(data, b)), cmp.Compare(keys[a], keys[b]), a-b)
	})
	s := &pointSet{data: data, pipeline: pipeline}
	for first, end := 0, 1; first < len(rows); end++ {
		if end == len(rows) || compare(rows[first], rows[end]) != 0 {
			s.members = append(s.members, rows[first:end])
			first = end
		}
	}
	slices.SortFunc(s.members, func(a, b []int) int {
		if order := cmp.Compare(keys[a[0]], keys[b[0]]); order != 0 {
			return order
		}
		return compare(a[0], b[0])
	})
	firsts := make([]int, len(s.members))
	s.keys = make([]uint64, len(s.members))
	for p, members := range s.members {
		firsts[p] = members[0]
		s.keys[p] = keys[members[0]]
	}
	s.points = features.Select(firsts)
	return s, nil
}

func (s *pointSet) size() int { return len(s.keys) }

// subset returns the given points, which are in ascending order.
func (s *pointSet) subset(chosen []int) *pointSet {
	subset := &pointSet{data: s.data, pipeline: s.pipeline, points: s.points.Gather(chosen)}
	for _, p := range chosen {
		subset.keys, subset.members = append(subset.keys, s.keys[p]), append(subset.members, s.members[p])
	}
	return subset
}

// answerOf is a row's target, or the index of its class.
func answerOf(data *dataset.Dataset, i int) float64 {
	if data.TargetValues() != nil {
		return data.TargetValues()[i]
	}
	return float64(data.Class(i))
}

// mixed reports whether a point's rows differ in class or target.
func (s *pointSet) mixed(p int) bool {
	members := s.members[p]
	return answerOf(s.data, members[0]) != answerOf(s.data, members[len(members)-1])
}

// representative returns the first row of a point's commonest class, or of any with a target.
func (s *pointSet) representative(p int) int {
	members := s.members[p]
	best := s.members[p][:1]
	first := 0
	for at, i := range members {
		if s.data.Class(i) != s.data.Class(members[first]) {
			first = at
		}
		if at+1-first > len(best) {
			best = members[first : at+1]
		}
	}
	return slices.Min(best)
}

// class is 0 for every point of rows with a target.
func (s *pointSet) class(p int) int { return max(0, s.data.Class(s.representative(p))) }

// centroid is that of the rows, so a repeated point counts for each.
func (s *pointSet) centroid() []float64 {
	centroid := make([]float64, s.points.Width)
	rows := 0
	for p, members := range s.members {
		vector.AddScaled(centroid, float64(len(members)), s.points.At(p))
		rows += len(members)
	}
	for j := range centroid {
		centroid[j] /= float64(rows)
	}
	return centroid
}

// reach returns the distance from a centre to the farthest point.
func (s *pointSet) reach(centre []float64) (reach float64) {
	edge := make([]float64, len(centre))
	for p := range s.size() {
		vector.Subtract(edge, s.points.At(p), centre)
		reach = max(reach, vector.Norm(edge))
	}
	return reach
}

// indicesIn returns the index in another set of each point, or -1 if it lacks it.
func (s *pointSet) indicesIn(other *pointSet) []int32 {
	indices := make([]int32, s.size())
	for p, key := range s.keys {
		indices[p] = -1
		for at, _ := slices.BinarySearch(other.keys, key); at < other.size() && other.keys[at] == key; at++ {
			if slices.Equal(s.points.At(p), other.points.At(at)) {
				indices[p] = int32(at)
			}
		}
	}
	return indices
}
