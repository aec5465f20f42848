package prepare

import (
	"context"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/wild"
)

const (
	// fenceRows is enough to see where the bulk of a column ends.
	fenceRows = 2048
	// Wild values are left out if they multiply a column's deviation by more than this.
	mostInflation = 1.5
)

// setAsideWildValues describes again, without them, each column that a few wild
// values would flatten. It draws in those that are strays.
func (p *Pipeline) setAsideWildValues(ctx context.Context, data *dataset.Large, columns []summary, options Options) error {
	sample, err := options.draw(ctx, data, fenceRows)
	if err != nil {
		return err
	}
	bulks := make([]bulk, len(columns))
	fences := make([]wild.Fence, len(columns))
	suspects := false
	err = p.eachColumn(ctx, sample, func(k int, values []float64) {
		values = slices.DeleteFunc(values, math.IsNaN)
		fences[k] = wild.FenceOf(values)
		bulks[k] = newBulk(values)
		suspects = suspects || fences[k].Excludes(columns[k].Lowest) || fences[k].Excludes(columns[k].Highest)
	})
	if err != nil || !suspects {
		return err
	}
	tamed, err := p.summarise(ctx, data, options, fences)
	if err != nil {
		return err
	}
	var ends []wildEnd
	for k, tame := range tamed {
		if columns[k].deviation <= mostInflation*tame.deviation {
			continue
		}
		tame.wild = columns[k].values - tame.values
		_, farthest := columns[k].reach()
		options.noticef("column %q is scaled without %d of its values, which lie far from the rest: check them, starting at row %d",
			p.features[k], tame.wild, farthest.Position)
		ends = append(ends, wildEnds(k, columns[k], tame)...)
		columns[k] = tame
	}
	return p.drawInStrays(ctx, data, ends, bulks)
}

// withoutWildRows leaves out the rows that lie far from the rest in scaled space,
// since each would take a principal axis for itself.
func (p *Pipeline) withoutWildRows(data *dataset.Dataset) (*dataset.Dataset, error) {
	mapper := p.NewMapper()
	distances := make([]float64, data.Len())
	for i := range distances {
		row, _ := mapper.Row(data, i)
		for _, value := range row {
			distances[i] = max(distances[i], math.Abs(value))
		}
	}
	rows := wild.Tame(distances)
	if len(rows) == data.Len() || len(rows) < p.settings.Components {
		return data, nil
	}
	return data.Subset(rows)
}
