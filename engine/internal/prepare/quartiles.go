package prepare

import (
	"context"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/quantile"
)

// findQuartiles adds the quartiles to each summary.
func (p *Pipeline) findQuartiles(ctx context.Context, data *dataset.Dataset, columns []summary) error {
	return p.eachColumn(ctx, data, func(k int, values []float64) {
		const quarter = (quantile.Points - 1) / 4
		table := quantile.New(values)
		columns[k].lowerQuartile = table[quarter]
		columns[k].median = table[2*quarter]
		columns[k].upperQuartile = table[3*quarter]
	})
}
