package prepare

import (
	"context"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/exact"
)

// sampleRows is the most rows that quartiles and principal axes are found from.
// Neither comes of sums that parts and ranks could add in any order.
const sampleRows = 65536

// Columns are sorted in groups of valuesAtOnce, or of leastColumnsAtOnce if that is more.
const valuesAtOnce, leastColumnsAtOnce = 1 << 21, 128

// sample returns the rows to fit something on, and says so if they are not all.
func (o Options) sample(ctx context.Context, data *dataset.Large, purpose string) (*dataset.Dataset, error) {
	if data.Len() > sampleRows {
		o.noticef("%s is fitted on a sample of %d of the %d rows", purpose, sampleRows, data.Len())
	}
	return o.draw(ctx, data, sampleRows)
}

// draw returns up to so many rows of smallest hash, in their own order.
func (o Options) draw(ctx context.Context, data *dataset.Large, most int) (*dataset.Dataset, error) {
	if o.weighs(data) {
		return o.drawByWeight(ctx, data, most)
	}
	if whole := data.Whole(); whole != nil && data.Len() <= most {
		return whole, nil
	}
	return data.Fetch(ctx, o.drawNumbers(data, most))
}

func (o Options) drawNumbers(data *dataset.Large, most int) []int {
	return exact.NewRandom(o.Seed, "preparation").Choose(data.Len(), most)
}

// eachColumn visits the pipeline's output so far, column by column. The values
// last for the call, which may reorder them.
func (p *Pipeline) eachColumn(ctx context.Context, data *dataset.Dataset, visit func(k int, values []float64)) error {
	mapper := p.NewMapper()
	rows, width := data.Len(), len(p.features)
	group := min(width, max(leastColumnsAtOnce, valuesAtOnce/rows))
	values := make([]float64, group*rows)
	for first := 0; first < width && ctx.Err() == nil; first += group {
		end := min(first+group, width)
		for i := range rows {
			row, _ := mapper.Row(data, i)
			for k, value := range row[first:end] {
				values[k*rows+i] = value
			}
		}
		for k := range end - first {
			visit(first+k, values[k*rows:][:rows])
		}
	}
	return ctx.Err()
}
