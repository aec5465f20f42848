package stm

import (
	"context"
	"math"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/parallel"
)

// Distances returns each row's distance to every unit, one row after another, as
// [Prediction] measures it. A row that Predict would skip gets NaN. The device may be nil.
func (m *Model) Distances(ctx context.Context, data *dataset.Dataset, device backend.Backend) ([]float64, error) {
	const rowsPerTask = 256
	a, err := m.assign(ctx, data, device, false)
	if err != nil {
		return nil, err
	}
	if m.IsSparse() {
		return m.sparseDistances(ctx, a)
	}
	units, width := len(m.hits), m.space.Width()
	distances := make([]float64, data.Len()*units)
	err = parallel.Blocks(ctx, parallel.Threads(device), data.Len(), rowsPerTask, func(_, first, end int) {
		scratch := make([]float32, width)
		ruler := a.table.NewRuler()
		for i := first; i < end; i++ {
			ruler.From(a.table.Row(scratch, i))
			for unit := range units {
				distances[i*units+unit] = math.NaN()
				if !a.skipped[i] {
					distances[i*units+unit] = m.space.Distance(ruler.To(m.prototype(unit)))
				}
			}
		}
	})
	return distances, err
}
