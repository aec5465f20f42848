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
	// Sums has one for each score, over the rows that it applies to.
	Sums   []exact.Sum
	Labels scoring.Tally
	Misses scoring.Misses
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
	}
	t.Labels.Merge(other.Labels)
	t.Misses.Merge(&other.Misses)
}

// Mean returns that of one of the sums, or nil if no row counted.
func (t *Tally) Mean(sum int) *float64 {
	if t.Sums[sum].Count() == 0 {
		return nil
	}
	return new(t.Sums[sum].Mean())
}
