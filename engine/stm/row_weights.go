package stm

import (
	"context"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/weights"
)

func (c Config) classWeights() weights.Classes {
	return weights.Classes{Named: c.ClassWeights, Balanced: c.Balanced}
}

// weighsRows reports whether some rows may count for more than others in training.
func (c Config) weighsRows(data *dataset.Dataset) bool {
	return data.RowWeights() != nil || c.classWeights().AreSet()
}

// weighed is [weights.Apply].
func (f *fitting) weighed(ctx context.Context, data *dataset.Large) (*dataset.Large, error) {
	f.weighted = f.weighsRows(data.Outline())
	classes := f.classWeights()
	if f.earlier != nil {
		// Later rows may lack some of the classes, or all.
		classes = classes.Among(data.Outline().Classes())
	}
	return weights.Apply(ctx, data, classes)
}

// WeighsRows reports whether the training rows had weights, so that a unit's hits are not its number of rows.
func (m *Model) WeighsRows() bool { return m.description.Weighted }
