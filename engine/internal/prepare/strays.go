package prepare

import (
	"context"
	"math"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/wild"
)

// A stray is a wild value in a row that is otherwise ordinary. Once its column is
// scaled without it, it lies thousands of deviations out, and drags every mean that
// it takes part in. A row that is far in most columns is no stray: it belongs to a
// group of its own, and stays as far as it is.

// bulk is the middle half of a column.
type bulk struct{ lowerQuartile, upperQuartile float64 }

func newBulk(sorted []float64) bulk {
	if len(sorted) == 0 {
		return bulk{}
	}
	return bulk{sorted[len(sorted)/4], sorted[len(sorted)*3/4]}
}

// wildEnd is an end of a column that has wild values.
type wildEnd struct {
	tail Tail
	// row has the farthest of them.
	row witness
}

// wildEnds takes a column with and without its wild values. Each tail ends as
// many deviations out as standardising the whole column would put it, but at most
// √rows/2, so that one or two wild values cannot draw a k-means centre to themselves.
func wildEnds(feature int, whole, tame summary) (ends []wildEnd) {
	add := func(knee, farthest float64, row witness) {
		deviations := min(math.Abs(farthest-whole.mean)/whole.deviation, math.Sqrt(float64(whole.values))/2)
		length := max(float64(deviations*tame.deviation)-math.Abs(knee-tame.mean), tame.deviation)
		if length > 0 && math.Abs(farthest-knee) > length {
			ends = append(ends, wildEnd{newTail(feature, knee, farthest, length), row})
		}
	}
	add(tame.Lowest, whole.Lowest, whole.LowestRow)
	add(tame.Highest, whole.Highest, whole.HighestRow)
	return ends
}

// drawInStrays judges each end by the row of its farthest value.
func (p *Pipeline) drawInStrays(ctx context.Context, data *dataset.Large, ends []wildEnd, bulks []bulk) error {
	if ends == nil {
		return nil
	}
	var numbers []int
	for _, end := range ends {
		numbers = append(numbers, end.row.Number)
	}
	rows, err := data.Fetch(ctx, numbers)
	if err != nil {
		return err
	}
	var step drawIn
	mapper := p.NewMapper()
	for i, end := range ends {
		row, _ := mapper.Row(rows, i)
		if isOrdinaryBesides(row, end.tail.Feature, bulks) {
			step.Tails = append(step.Tails, end.tail)
		}
	}
	if step.Tails == nil {
		return nil
	}
	return p.add(&step)
}

// isOrdinaryBesides reports whether half or more of a row's other values are within
// Tukey's outer fences. A column that is nearly constant has no say.
func isOrdinaryBesides(row []float64, feature int, bulks []bulk) bool {
	ordinary, far := 0, 0
	for k, b := range bulks {
		if k == feature || math.IsNaN(row[k]) || wild.OnlyRounding(b.lowerQuartile, b.upperQuartile) {
			continue
		}
		reach := float64(3 * (b.upperQuartile - b.lowerQuartile))
		if row[k] < b.lowerQuartile-reach || row[k] > b.upperQuartile+reach {
			far++
		} else {
			ordinary++
		}
	}
	return ordinary > 0 && ordinary >= far
}
