package rows

import (
	"context"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/collective"
	"github.com/topolearn/topolearn/internal/exact"
)

// Totals counts each unit's rows, and sums each feature. Its fields travel between ranks.
type Totals struct {
	Hits []int64
	Sums []exact.Sum
}

// NewTotals returns those of no rows.
func NewTotals(units, features int) *Totals {
	return &Totals{make([]int64, units), make([]exact.Sum, features)}
}

// Add takes in the rows of a table that were not skipped.
func (t *Totals) Add(table *Table, winners []int32, skipped []bool) {
	scratch := make([]float32, len(t.Sums))
	for i, winner := range winners {
		if skipped[i] {
			continue
		}
		t.Hits[winner]++
		for j, value := range table.Row(scratch, i) {
			if value != 0 {
				t.Sums[j].Add(float64(value))
			}
		}
	}
}

// Pool adds the other ranks' totals to these.
func (t *Totals) Pool(ctx context.Context, ranks dataset.Ranks) error {
	return collective.Merge(ctx, ranks, t, func(other *Totals) {
		for unit, hits := range other.Hits {
			t.Hits[unit] += hits
		}
		for j := range t.Sums {
			t.Sums[j].Merge(&other.Sums[j])
		}
	})
}
