package stm

import (
	"context"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/backend"
	"github.com/topolearn/topolearn/internal/collective"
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
func (f *fitting) kMeansStart(ctx context.Context, session backend.MapSession, random exact.Random) ([]float32, error) {
	rows := f.rows.all.Len()
	if rows <= startRows && f.rows.file == nil && f.rows.ranks == nil {
		return kMeansPlusPlus(ctx, f.Backend, evenPool(f.rows.table), f.Units, random)
	}
	numbers := countTo(min(rows, startRows))
	if rows > startRows {
		numbers = random.Fork(-1).Sample(rows, startRows)
	}
	weights := slices.Repeat([]float64{1}, len(numbers))
	for redraws := 0; ; redraws++ {
		sample, err := f.rows.fetch(ctx, numbers)
		if err != nil {
			return nil, err
		}
		prototypes, err := kMeansPlusPlus(ctx, f.Backend, pool{sample, weights}, f.Units, random)
		if err != nil || rows <= startRows || redraws == mostRedraws {
			return prototypes, err
		}
		missed, rowsEach, err := f.missedRows(ctx, session, sample, prototypes)
		if err != nil || missed == nil {
			return prototypes, err
		}
		// A weight of 1 is that of a sampled row, which stands for many.
		weight := rowsEach * startRows / float64(rows)
		numbers = append(numbers, missed...)
		weights = append(weights, slices.Repeat([]float64{weight}, len(missed))...)
	}
}

// missedRows finds the rows that lie farther from the prototypes than any of the
// sample, unless they are too slight a part of the inertia to deserve a unit. It
// returns the farthest of them, and how many each of those stands for.
func (f *fitting) missedRows(ctx context.Context, session backend.MapSession, sample *table, prototypes []float32) (numbers []int, rowsEach float64, err error) {
	sampled := newSearch(sample.Rows)
	if err := assign(ctx, f.Backend, sample, prototypes, sampled); err != nil {
		return nil, 0, err
	}
	if err := session.SetPrototypes(prototypes); err != nil {
		return nil, 0, err
	}
	reach := slices.Max(sampled.Distances)
	farthest := &shortlist{size: sampleRows + f.Units}
	sums := make([]exact.Sum, 2)
	inertia, beyond := &sums[0], &sums[1]
	err = f.rows.eachAssigned(ctx, session, func(first int, found backend.Search, _ []int32) {
		for at, squared := range found.Distances {
			inertia.Add(squared)
			if squared <= reach {
				continue
			}
			beyond.Add(squared)
			// Distances are in the order of their bits.
			if key := ^math.Float64bits(squared); farthest.wants(key) {
				farthest.add(key, f.rows.all.Number(first+at))
			}
		}
	})
	if err == nil {
		err = collective.AddSums(ctx, f.rows.ranks, sums)
	}
	const slight = 1.0 / 8 // of a unit's part of the inertia
	if err != nil || beyond.Total() <= slight*inertia.Total()/float64(f.Units) {
		return nil, 0, err
	}
	if err := farthest.settle(ctx, f.rows.ranks); err != nil {
		return nil, 0, err
	}
	return farthest.numbers(), float64(beyond.Count()) / float64(len(farthest.kept)), nil
}
