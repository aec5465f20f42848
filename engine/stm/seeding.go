package stm

import (
	"context"
	"slices"

	"github.com/topolearn/topolearn/engine/internal/rows"

	"github.com/topolearn/topolearn/internal/exact"
)

const (
	// startRows is the most rows that k-means++ draws from at first.
	startRows = 65536
	// mostRedraws ends the search for rows that a sample missed.
	mostRedraws = 4
)

// kMeansStart is k-means++ in which every row has a chance. Many rows give a
// sample to draw from. All of them are then measured against what was drawn, and
// those far from anything in the sample join it for another draw.
func (f *fitting) kMeansStart(ctx context.Context, random exact.Random) ([]float32, error) {
	count := f.rows.Len()
	if table := f.rows.InMemory(); table != nil && count <= startRows {
		return kMeansPlusPlus(ctx, evenPool(table), f.Units, random)
	}
	numbers := countTo(min(count, startRows))
	if count > startRows {
		numbers = random.Fork(-1).Sample(count, startRows)
	}
	weights := slices.Repeat([]float64{1}, len(numbers))
	for redraws := 0; ; redraws++ {
		sample, err := f.rows.Fetch(ctx, numbers)
		if err != nil {
			return nil, err
		}
		prototypes, err := kMeansPlusPlus(ctx, pool{sample, weights}, f.Units, random)
		if err != nil || count <= startRows || redraws == mostRedraws {
			return prototypes, err
		}
		missed, rowsEach, err := f.missedRows(ctx, sample, prototypes)
		if err != nil || missed == nil {
			return prototypes, err
		}
		// A weight of 1 is that of a sampled row, which stands for many.
		weight := rowsEach * startRows / float64(count)
		numbers = append(numbers, missed...)
		weights = append(weights, slices.Repeat([]float64{weight}, len(missed))...)
	}
}

// missedRows finds the rows that lie farther from the prototypes than any of the
// sample, unless they are too slight a part of the inertia to deserve a unit. It
// returns the farthest of them, and how many each of those stands for.
func (f *fitting) missedRows(ctx context.Context, sample *rows.Table, prototypes []float32) (numbers []int, rowsEach float64, err error) {
	sampled := rows.NewSearch(sample.Len())
	if err := sample.Assign(ctx, prototypes, sampled); err != nil {
		return nil, 0, err
	}
	if err := f.session.SetPrototypes(prototypes); err != nil {
		return nil, 0, err
	}
	survey, err := f.session.Survey(ctx, slices.Max(sampled.Distances))
	const slight = 1.0 / 8 // of a unit's part of the inertia
	if err != nil || survey.Beyond.Total() <= slight*survey.Inertia.Total()/float64(f.Units) {
		return nil, 0, err
	}
	return survey.Numbers(), float64(survey.Beyond.Count()) / float64(len(survey.Farthest)), nil
}
