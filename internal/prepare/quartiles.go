package prepare

import (
	"context"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/quantile"
)

// valuesAtOnce bounds the memory in which columns are sorted.
const valuesAtOnce = 1 << 23

// findQuartiles adds the median and the interquartile range to each summary.
func (p *Pipeline) findQuartiles(ctx context.Context, data *dataset.Dataset, columns []summary) error {
	mapper, rows := p.NewMapper(), data.Len()
	group := min(len(columns), max(1, valuesAtOnce/rows))
	values := make([]float64, group*rows)
	for first := 0; first < len(columns) && ctx.Err() == nil; first += group {
		end := min(first+group, len(columns))
		for i := range rows {
			row, _ := mapper.Row(data, i)
			for k, value := range row[first:end] {
				values[k*rows+i] = value
			}
		}
		for k := range end - first {
			table := quantile.New(values[k*rows:][:rows])
			const quarter = (quantile.Points - 1) / 4
			columns[first+k].median, columns[first+k].interquartile = table[2*quarter], table[3*quarter]-table[quarter]
		}
	}
	return ctx.Err()
}
