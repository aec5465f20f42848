package rows

import (
	"context"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/quantile"
	"github.com/topolearn/topolearn/engine/internal/weights"
	"github.com/topolearn/topolearn/internal/collective"
	"github.com/topolearn/topolearn/internal/exact"
)

// EachTarget visits each of this rank's rows that has a target, in order, with its winner and its Count.
func (s *Session) EachTarget(ctx context.Context, visit func(winner int, target float64, count int)) error {
	first := 0
	for part, err := range s.set.All.Parts() {
		if err != nil {
			return err
		}
		found, err := s.searchRange(ctx, first, part.Len(), false)
		if err != nil {
			return err
		}
		for i, target := range part.TargetValues() {
			if !math.IsNaN(target) {
				visit(int(found.Winners[i]), target, int(s.set.CountOf(part, i)))
			}
		}
		first += part.Len()
	}
	return nil
}

// TargetSums holds, for each unit, its rows' gaps from a centre and their squares. Its fields travel between ranks.
type TargetSums struct{ Gaps, Squares []exact.Sum }

// SumTargets sums the targets about a value near them, which keeps their digits.
func (s *Session) SumTargets(ctx context.Context, centre float64) (*TargetSums, error) {
	sums := &TargetSums{make([]exact.Sum, s.units), make([]exact.Sum, s.units)}
	err := s.EachTarget(ctx, func(winner int, target float64, count int) {
		gap := target - centre
		sums.Gaps[winner].AddTimes(gap, count)
		sums.Squares[winner].AddTimes(gap*gap, count)
	})
	if err != nil {
		return nil, err
	}
	return sums, collective.Merge(ctx, s.set.ranks, sums, func(other *TargetSums) {
		for unit := range s.units {
			sums.Gaps[unit].Merge(&other.Gaps[unit])
			sums.Squares[unit].Merge(&other.Squares[unit])
		}
	})
}

// SampleTargets returns, in ascending order, enough of the known targets to find quantiles from.
func SampleTargets(ctx context.Context, data *dataset.Large, seed uint64) (sample []float64, err error) {
	draw := drawTargetsEvenly
	if data.Outline().RowWeights() != nil {
		draw = drawTargetsByWeight
	}
	copies, err := draw(ctx, data, seed)
	if err != nil {
		return nil, err
	}
	err = eachKnownTarget(ctx, data, func(number int, value float64) {
		for range copies(number) {
			// Adding 0 turns -0 into 0, so that nothing depends on how the sort leaves them.
			sample = append(sample, value+0)
		}
	})
	if err != nil {
		return nil, err
	}
	sample, err = collective.Concat(ctx, data.Options().Ranks, sample)
	slices.Sort(sample)
	return sample, err
}

// drawnCopies says how many times the row of some number is in a sample.
type drawnCopies func(number int) int

func drawTargetsEvenly(ctx context.Context, data *dataset.Large, seed uint64) (drawnCopies, error) {
	known := []int{0}
	if err := eachKnownTarget(ctx, data, func(int, float64) { known[0]++ }); err != nil {
		return nil, err
	}
	if err := collective.Add(ctx, data.Options().Ranks, known); err != nil {
		return nil, err
	}
	inSample := quantile.Sampler(seed, known[0])
	return func(number int) int {
		if inSample(number) {
			return 1
		}
		return 0
	}, nil
}

func drawTargetsByWeight(ctx context.Context, data *dataset.Large, seed uint64) (drawnCopies, error) {
	const about = 1 << 16
	known := data.Reweighted(func(part *dataset.Dataset, i int) float64 {
		if math.IsNaN(part.TargetValues()[i]) {
			return 0
		}
		return part.RowWeights()[i]
	})
	numbers, err := weights.Draw(ctx, known, about, exact.NewRandom(seed, "targets"))
	return func(number int) int {
		first, _ := slices.BinarySearch(numbers, number)
		end, _ := slices.BinarySearch(numbers, number+1)
		return end - first
	}, err
}

func eachKnownTarget(ctx context.Context, data *dataset.Large, visit func(number int, value float64)) error {
	return weights.EachRow(ctx, data, func(part *dataset.Dataset, i, number int) {
		value := part.TargetValues()[i]
		if !math.IsNaN(value) {
			visit(number, value)
		}
	})
}
