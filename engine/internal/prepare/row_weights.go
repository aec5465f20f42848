package prepare

import (
	"context"
	"math"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/weights"
	"github.com/topolearn/topolearn/internal/collective"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/parallel"
)

func (o Options) weighs(data *dataset.Large) bool {
	return o.WeighsRows && data.Outline().RowWeights() != nil
}

// drawByWeight returns about so many rows, each in proportion to its weight.
func (o Options) drawByWeight(ctx context.Context, data *dataset.Large, about int) (*dataset.Dataset, error) {
	numbers, err := weights.Draw(ctx, data, about, exact.NewRandom(o.Seed, "preparation"))
	if err != nil {
		return nil, err
	}
	sample, err := data.Fetch(ctx, numbers)
	if err != nil {
		return nil, err
	}
	return sample.WithRowWeights(nil)
}

// The sums of a column's weighted moments.
const (
	ofWeights = iota
	ofGaps
	ofSquares
	momentSums
)

// reweigh gives the columns the means and deviations that heed the rows' weights. It sums
// gaps from the plain mean, as shares of the column's reach, which keeps their digits.
func (s survey) reweigh(ctx context.Context, columns []summary) error {
	reaches := make([]float64, len(columns))
	for j := range columns {
		reach, _ := columns[j].reach()
		_, exponent := math.Frexp(reach)
		reaches[j] = math.Ldexp(1, exponent)
	}
	sums := make([][]exact.Sum, s.threads)
	mappers := make([]*Mapper, s.threads)
	for worker := range sums {
		sums[worker] = make([]exact.Sum, momentSums*len(columns))
		mappers[worker] = s.NewMapper()
	}
	for part, err := range s.data.Parts() {
		if err != nil {
			return err
		}
		err = parallel.Blocks(ctx, s.threads, part.Len(), rowsPerTask, func(worker, first, end int) {
			for i := first; i < end; i++ {
				row, _ := mappers[worker].Row(part, i)
				weight := part.RowWeights()[i]
				for j, value := range row {
					if math.IsNaN(value) || s.fences != nil && s.fences[j].Excludes(value) {
						continue
					}
					gap := (value - columns[j].mean) / reaches[j]
					own := sums[worker][momentSums*j:]
					own[ofWeights].Add(weight)
					own[ofGaps].Add(weight * gap)
					own[ofSquares].Add(weight * gap * gap)
				}
			}
		})
		if err != nil {
			return err
		}
	}
	all := sums[0]
	for _, other := range sums[1:] {
		for k := range all {
			all[k].Merge(&other[k])
		}
	}
	if err := collective.AddSums(ctx, s.data.Options().Ranks, all); err != nil {
		return err
	}
	for j := range columns {
		own := all[momentSums*j:]
		if weight := own[ofWeights].Total(); weight > 0 {
			shift := own[ofGaps].Total() / weight
			columns[j].mean += float64(shift * reaches[j])
			columns[j].deviation = math.Sqrt(max(0, own[ofSquares].Total()/weight-float64(shift*shift))) * reaches[j]
		}
	}
	return nil
}
