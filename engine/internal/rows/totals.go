package rows

import (
	"context"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/weights"
	"github.com/topolearn/topolearn/internal/collective"
	"github.com/topolearn/topolearn/internal/exact"
)

// Totals sums the weights of each unit's rows, and each feature times them. Its fields travel between ranks.
type Totals struct {
	Hits, Sums []exact.Sum
	// Lacking holds the weight of the rows that have a gap in each feature.
	Lacking []exact.Sum
	// Squares sums the squares of the weights.
	Squares exact.Sum
}

// NewTotals returns those of no rows.
func NewTotals(units, features int) *Totals {
	return &Totals{Hits: make([]exact.Sum, units), Sums: make([]exact.Sum, features), Lacking: make([]exact.Sum, features)}
}

// Add takes in the rows of some data that were not skipped, given their table.
func (t *Totals) Add(data *dataset.Dataset, table *Table, winners []int32, skipped []bool) {
	scratch := make([]float32, len(t.Sums))
	for i, winner := range winners {
		if skipped[i] {
			continue
		}
		weight := weights.Of(data, i)
		t.Hits[winner].Add(weight)
		t.Squares.Add(weight * weight)
		if table.sparse {
			indices, values := table.chunk.Sparse.Row(i)
			for k, j := range indices {
				t.Sums[j].Add(float64(values[k]) * weight)
			}
			continue
		}
		for j, value := range table.Row(scratch, i) {
			if value != 0 {
				t.Sums[j].Add(float64(value) * weight)
			} else if table.measure.Gaps != nil && backend.IsGap(value) {
				t.Lacking[j].Add(weight)
			}
		}
	}
}

// Pool adds the other ranks' totals to these.
func (t *Totals) Pool(ctx context.Context, ranks dataset.Ranks) error {
	return collective.Merge(ctx, ranks, t, func(other *Totals) {
		t.Squares.Merge(&other.Squares)
		for unit := range t.Hits {
			t.Hits[unit].Merge(&other.Hits[unit])
		}
		for j := range t.Sums {
			t.Sums[j].Merge(&other.Sums[j])
			t.Lacking[j].Merge(&other.Lacking[j])
		}
	})
}
