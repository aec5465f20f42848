package collectivetest

import (
	"context"
	"iter"

	"github.com/topolearn/topolearn/engine/dataset"
)

// Source reads a dataset as if from a file.
type Source struct {
	*dataset.Dataset
	// Ranged makes it a format that knows its length.
	Ranged bool
}

// Len implements dataset.Source.
func (s Source) Len() (int, bool) { return s.Dataset.Len(), s.Ranged }

// Parts implements dataset.Source.
func (s Source) Parts(bytes int) iter.Seq2[*dataset.Dataset, error] {
	return s.Range(0, s.Dataset.Len(), bytes)
}

// Range implements dataset.Source.
func (s Source) Range(first, end, bytes int) iter.Seq2[*dataset.Dataset, error] {
	return func(yield func(*dataset.Dataset, error) bool) {
		var rows []int
		for i := first; i < end; i++ {
			rows = append(rows, i)
			if i+1 < end && (bytes == 0 || 8*len(rows)*len(s.Schema().Columns) < bytes) {
				continue
			}
			if !yield(s.Subset(rows)) {
				return
			}
			rows = nil
		}
	}
}

// Placing is one way to hold a data set.
type Placing struct {
	Ranks     int
	MaxMemory int64
	Ranged    bool
}

// Placings has rows in memory and in a file, on one rank and on several.
var Placings = []Placing{
	{Ranks: 1, MaxMemory: 40_000}, {Ranks: 2, Ranged: true}, {Ranks: 3, MaxMemory: 60_000}, {Ranks: 5},
}

// Run calls do on each rank with its share of the data.
func (p Placing) Run(ctx context.Context, data *dataset.Dataset, do func(context.Context, *dataset.Large) error) error {
	return Run(ctx, p.Ranks, func(ctx context.Context, ranks dataset.Ranks) error {
		large, err := dataset.LoadLarge(ctx, Source{data, p.Ranged}, dataset.LargeOptions{MaxMemory: p.MaxMemory, Ranks: ranks})
		if err != nil {
			return err
		}
		defer large.Close()
		return do(ctx, large)
	})
}
