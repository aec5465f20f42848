package rows

import (
	"context"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/scoring"
	"github.com/topolearn/topolearn/internal/collective"
	"github.com/topolearn/topolearn/internal/exact"
)

// Tally is what a map's scores are made from. Its fields travel between ranks.
type Tally struct {
	Rows, Skipped int
	// Sums has one for each score, over the rows that it applies to, times their weights.
	// Weights sums those, and stays empty for rows that have none.
	Sums, Weights  []exact.Sum
	Labels         scoring.Tally
	WeightedLabels scoring.WeightedTally
	Misses         scoring.Misses
}

// NewTally returns one with so many sums.
func NewTally(sums int) *Tally {
	return &Tally{Sums: make([]exact.Sum, sums), Weights: make([]exact.Sum, sums), Labels: scoring.Tally{}, WeightedLabels: scoring.WeightedTally{}}
}

// Add takes in a row's value for one of the sums. weight is nil if the rows have none.
func (t *Tally) Add(sum int, value float64, weight *float64) {
	if weight == nil {
		t.Sums[sum].Add(value)
		return
	}
	t.Sums[sum].Add(value * *weight)
	t.Weights[sum].Add(*weight)
}

// Pool adds the other ranks' tallies to this one.
func (t *Tally) Pool(ctx context.Context, ranks dataset.Ranks) error {
	return collective.Merge(ctx, ranks, t, t.Merge)
}

// Merge adds another tally to this one.
func (t *Tally) Merge(other *Tally) {
	t.Rows += other.Rows
	t.Skipped += other.Skipped
	for k := range t.Sums {
		t.Sums[k].Merge(&other.Sums[k])
		t.Weights[k].Merge(&other.Weights[k])
	}
	t.Labels.Merge(other.Labels)
	t.WeightedLabels.Merge(other.WeightedLabels)
	t.Misses.Merge(&other.Misses)
}

// Mean returns that of one of the sums, or nil if no row counted.
func (t *Tally) Mean(sum int) *float64 {
	if t.Sums[sum].Count() == 0 {
		return nil
	}
	if t.Weights[sum].Count() > 0 {
		return new(t.Sums[sum].Over(&t.Weights[sum]))
	}
	return new(t.Sums[sum].Mean())
}
