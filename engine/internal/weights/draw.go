package weights

import (
	"context"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/internal/collective"
	"github.com/topolearn/topolearn/internal/exact"
)

// drawsPerRow is enough for a sample of a small table to have nearly its weights.
const drawsPerRow = 16

// Draw returns the numbers of up to about so many rows, in ascending order. Each row comes in
// proportion to its weight, and perhaps many times, so the sample itself needs no weights.
func Draw(ctx context.Context, data *dataset.Large, about int, random exact.Random) ([]int, error) {
	s, err := Summarise(ctx, data)
	if err != nil || s.Largest == 0 {
		return nil, err
	}
	total := s.Positive.Total()
	size := float64(min(about, drawsPerRow*data.Len()))
	var numbers []int
	err = EachRow(ctx, data, func(part *dataset.Dataset, i, number int) {
		// Each row rounds its own due up or down by chance, so parts and ranks change nothing.
		due := float64(part.RowWeights()[i] / total * size)
		for range int(due + random.Uniform(number)) {
			numbers = append(numbers, number)
		}
	})
	if err != nil {
		return nil, err
	}
	numbers, err = collective.Concat(ctx, data.Options().Ranks, numbers)
	slices.Sort(numbers)
	return numbers, err
}
