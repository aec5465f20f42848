package rows

import (
	"context"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/weights"
	"github.com/topolearn/topolearn/internal/exact"
)

// Counting turns rows' weights into whole counts, whose sums do not depend on their order.
// The heaviest row counts nearly 2^30. Without weights, each row counts 1.
type Counting struct {
	// Weighted says that the rows have weights, and MeanWeight is theirs.
	Weighted   bool
	MeanWeight float64
	// exponent is that of the power of two which a weight of 1 counts.
	exponent    int
	least, most int32
}

func newCounting(ctx context.Context, data *dataset.Large) (Counting, error) {
	if data.Outline().RowWeights() == nil {
		return Counting{MeanWeight: 1, least: 1, most: 1}, nil
	}
	summary, err := weights.Summarise(ctx, data)
	if err != nil {
		return Counting{}, err
	}
	_, top := math.Frexp(summary.Largest)
	c := Counting{Weighted: true, MeanWeight: summary.Positive.Mean(), exponent: 30 - top}
	c.least = c.count(summary.Least)
	c.most = c.count(summary.Largest)
	return c, nil
}

func (c Counting) count(weight float64) int32 {
	return int32(max(1, math.Round(math.Ldexp(weight, c.exponent))))
}

// CountOf returns that of row i of a part.
func (c Counting) CountOf(part *dataset.Dataset, i int) int32 {
	return c.count(weights.Of(part, i))
}

// Weight turns a count, or a sum that was taken by counts, back into one by weights.
func (c Counting) Weight(count float64) float64 {
	if !c.Weighted {
		return count
	}
	return math.Ldexp(count, -c.exponent)
}

// addCounts appends those of a part's rows, if they have weights.
func (s *Set) addCounts(part *dataset.Dataset) {
	for _, weight := range part.RowWeights() {
		s.counts = append(s.counts, s.count(weight))
	}
}

// drawSample returns the numbers of a fixed sample of about some size, in random order.
func (s *Set) drawSample(ctx context.Context, size int) ([]int, error) {
	random := exact.NewRandom(s.options.Seed, "sample")
	if !s.Weighted {
		return random.Sample(s.Len(), size), nil
	}
	drawn, err := weights.Draw(ctx, s.All, size, random)
	numbers := random.Fork(0).Sample(len(drawn), len(drawn))
	for at, k := range numbers {
		numbers[at] = drawn[k]
	}
	return numbers, err
}

// RelativeWeights returns the weights of the rows of some numbers, over the mean weight.
func (s *Set) RelativeWeights(ctx context.Context, numbers []int) ([]float64, error) {
	relative := slices.Repeat([]float64{1}, len(numbers))
	if !s.Weighted {
		return relative, nil
	}
	fetched, err := s.All.Fetch(ctx, numbers)
	if err != nil {
		return nil, err
	}
	for at, weight := range fetched.RowWeights() {
		relative[at] = weight / s.MeanWeight
	}
	return relative, nil
}
