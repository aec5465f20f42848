package stm

import (
	"context"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/rows"
	"github.com/topolearn/topolearn/engine/internal/spelling"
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
	factors, err := classes.Factors(ctx, data)
	if err != nil {
		return nil, err
	}
	if factors != nil {
		f.classFactors = &classFactors{spelling.NewIndex(data.Outline().Classes()), factors}
	}
	return weights.Apply(ctx, data, factors)
}

// classFactors holds what multiplied the weights of each class's rows.
type classFactors struct {
	classes spelling.Index
	factors []float64
}

// plainHits returns the units' hits without the class weights, or nil if there are none.
func (f *fitting) plainHits(c *rows.Census) []float64 {
	if f.classFactors == nil {
		return nil
	}
	hits := make([]float64, f.Units)
	for _, alike := range votingRows(c) {
		factor := 1.0
		if alike.Class >= 0 {
			if at, found := f.classFactors.classes.Find(f.rows.Data.Classes()[alike.Class]); found {
				factor = f.classFactors.factors[at]
			}
		}
		hits[alike.Winner] += f.rows.Weight(float64(alike.count)) / factor
	}
	return hits
}

// plainHits returns the hits that new rows are compared with. Those get no class weights, so nor do these.
func (m *Model) plainHits() []float64 {
	if m.description.PlainHits != nil {
		return m.description.PlainHits
	}
	return rows.Converted[float64](m.hits)
}

// WeighsRows reports whether the training rows had weights, so that a unit's hits are not its number of rows.
func (m *Model) WeighsRows() bool { return m.description.Weighted }
