package rows

import (
	"context"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/collective"
	"github.com/topolearn/topolearn/internal/exact"
)

// Crossing sums the weights of the rows that have each label in each group. Its fields travel between ranks.
type Crossing struct{ Cells map[GroupLabel]*CrossingCell }

// GroupLabel names a cell of a Crossing.
type GroupLabel struct {
	Group int
	Label string
}

// CrossingCell sums its rows' weights. Selves sums the part of each one's square that pairs a copy with itself.
type CrossingCell struct{ Weight, Selves exact.Sum }

// Add counts a row.
func (c *Crossing) Add(at GroupLabel, weight float64) {
	cell := c.cell(at)
	cell.Weight.Add(weight)
	cell.Selves.Add(weight * min(1, weight))
}

func (c *Crossing) cell(at GroupLabel) *CrossingCell {
	if c.Cells == nil {
		c.Cells = map[GroupLabel]*CrossingCell{}
	}
	if c.Cells[at] == nil {
		c.Cells[at] = &CrossingCell{}
	}
	return c.Cells[at]
}

// Pool adds the other ranks' cells to these.
func (c *Crossing) Pool(ctx context.Context, ranks dataset.Ranks) error {
	return collective.Merge(ctx, ranks, c, func(other *Crossing) {
		for at, cell := range other.Cells {
			c.cell(at).Weight.Merge(&cell.Weight)
			c.cell(at).Selves.Merge(&cell.Selves)
		}
	})
}
