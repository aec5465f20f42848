package rows

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/weights"
	"github.com/topolearn/topolearn/internal/collective"
	"github.com/topolearn/topolearn/internal/exact"
)

// Reservoir keeps an even sample of the rows that pass, the same however they are
// cut into parts or shared among ranks. Its fields travel between ranks.
type Reservoir struct {
	Size int
	Rows []KeptRow
}

// KeptRow is a prepared row in a Reservoir.
type KeptRow struct {
	Point  []float32
	Weight float64
	Winner int32
	// Index counts within the row's part. The rows of least Key are kept.
	Index int
	Key   uint64
}

// Add takes in the rows of some data that were not skipped, given their table.
func (r *Reservoir) Add(data *dataset.Dataset, table *Table, found backend.Search, skipped []bool) {
	limit := r.trim()
	for i, winner := range found.Winners {
		// Rows of several files share a position, but seldom a distance too.
		key := exact.Random(math.Float64bits(found.Distances[i])).Fork(0).Hash(data.Position(i))
		weight := weights.Of(data, i)
		if skipped[i] || weight == 0 || key > limit {
			continue
		}
		r.Rows = append(r.Rows, KeptRow{slices.Clone(table.Row(nil, i)), weight, winner, i, key})
		if len(r.Rows) == 2*r.Size {
			limit = r.trim()
		}
	}
	r.trim()
}

// trim sorts the rows and drops the excess. It returns the key above which no row can enter.
func (r *Reservoir) trim() uint64 {
	slices.SortFunc(r.Rows, func(a, b KeptRow) int { return cmp.Compare(a.Key, b.Key) })
	if len(r.Rows) < r.Size {
		return math.MaxUint64
	}
	r.Rows = r.Rows[:r.Size]
	return r.Rows[r.Size-1].Key
}

// Pool takes in the other ranks' rows.
func (r *Reservoir) Pool(ctx context.Context, ranks dataset.Ranks) error {
	err := collective.Merge(ctx, ranks, r, func(other *Reservoir) { r.Rows = append(r.Rows, other.Rows...) })
	r.trim()
	return err
}
