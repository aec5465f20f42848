package rows

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/internal/wild"
	"github.com/topolearn/topolearn/internal/collective"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/parallel"
)

// Sample returns a fixed sample of the rows. It leaves out wild ones, which would
// dominate its spread and its axes.
func (s *Set) Sample(ctx context.Context) ([][]float64, error) {
	values, err := s.FetchValues(ctx, s.sample)
	if err != nil {
		return nil, err
	}
	sample := slices.Collect(slices.Chunk(Converted[float64](values), s.Width()))
	distances := make([]float64, len(sample))
	for i, row := range sample {
		// Centring has put the rows' middle at the origin, or near it.
		for _, value := range row {
			distances[i] += float64(value * value)
		}
		distances[i] = math.Sqrt(distances[i])
	}
	var tame [][]float64
	for _, i := range wild.Tame(distances) {
		tame = append(tame, sample[i])
	}
	return tame, nil
}

// ClassMeans returns the mean row of each class, from exact sums. A gap counts as its column's centre.
func (s *Set) ClassMeans(ctx context.Context) ([][]float64, error) {
	classes := len(s.Data.Classes())
	width := s.fixed.Limbs * s.Width()
	// A class has its totals, then its count, then padding that keeps threads off each other's cache lines.
	stride := width + 16
	sums := make([]int64, classes*stride)
	err := s.eachChunk(ctx, func(t *Table, classOf []int32) bool {
		return parallel.Blocks(ctx, s.Threads, classes, (classes+s.Threads-1)/s.Threads, func(_, first, end int) {
			scratch := make([]float32, s.Width())
			for i, class := range classOf {
				if int(class) >= first && int(class) < end {
					count := int64(1)
					if s.Weighted {
						count = int64(t.chunk.Weights[i])
					}
					own := sums[int(class)*stride:]
					t.addRow(s.fixed, own[:width], scratch, i, count)
					own[width] += count
				}
			}
		}) == nil
	})
	if err != nil {
		return nil, err
	}
	if err := collective.Total(ctx, s.ranks, sums); err != nil {
		return nil, err
	}
	var means [][]float64
	for own := range slices.Chunk(sums, stride) {
		mean := make([]float64, s.Width())
		exact.ReadSums(s.fixed, mean, own[:width], 0)
		for j := range mean {
			mean[j] /= float64(own[width])
		}
		means = append(means, mean)
	}
	return means, nil
}

// Distinct counts the different rows, up to a limit.
func (s *Set) Distinct(ctx context.Context, limit int) (int, error) {
	seen := map[exact.Random]bool{}
	scratch := make([]float32, s.Width())
	err := s.eachChunk(ctx, func(t *Table, _ []int32) bool {
		for i := 0; i < t.Len() && len(seen) < limit; i++ {
			seen[t.hashRow(scratch, i)] = true
		}
		return len(seen) < limit
	})
	if err != nil {
		return 0, err
	}
	err = collective.Merge(ctx, s.ranks, seen, func(other map[exact.Random]bool) { maps.Copy(seen, other) })
	return min(limit, len(seen)), err
}

// Hash is the same for rows of equal values.
func Hash(row []float32) (hash exact.Random) {
	// Adding 0 turns -0 into 0.
	bitsOf := func(j int) exact.Random { return exact.Random(math.Float32bits(row[j] + 0)) }
	// The terms do not wait for each other, and each takes two values.
	for j := 0; j < len(row); j += 2 {
		pair := bitsOf(j)<<32 | bitsOf(min(j+1, len(row)-1))
		hash += pair.Fork(j)
	}
	return hash
}
