// Package weights says how many rows each training row counts for.
package weights

import (
	"cmp"
	"context"
	"math"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/quantile"
	"github.com/topolearn/topolearn/internal/collective"
	"github.com/topolearn/topolearn/internal/exact"
	"github.com/topolearn/topolearn/internal/option"
)

// mostCopiedValues is the size of table up to which whole weights become copies of their rows.
const mostCopiedValues = 1 << 22

// mostTotal is the largest total weight that can be counted as rows.
const mostTotal = 1 << 53

// MostCopies is the largest weight that becomes copies. With more, as in a survey, a few
// rows would pass for a great many, and get a map so large that it learns them by heart.
const MostCopies = 10

// ChanceCopies is [quantile.ChanceCopies], given whether weights became copies. Those
// stand for one row, and are no sign that a new row will be the same.
func ChanceCopies(copied bool) int {
	if copied {
		return quantile.ChanceCopies * MostCopies
	}
	return quantile.ChanceCopies
}

// Apply multiplies the rows' weights by their classes' factors, which may be nil, and leaves out rows that weigh nothing.
// In a small table small whole weights become that many copies, so that every choice is just as for a
// table that repeats its rows. Weights that average under 1 are taken for shares, and scaled up to
// that. Close the result, unless it is data itself, before data.
func Apply(ctx context.Context, data *dataset.Large, factors []float64) (*dataset.Large, error) {
	if data.Outline().RowWeights() == nil && factors == nil {
		return data, nil
	}
	weighted := ByClass(data, factors)
	s, err := Summarise(ctx, weighted)
	if err != nil {
		return nil, err
	}
	if s.Largest == 0 {
		return nil, NoneError(data.Outline())
	}
	if total := s.Positive.Total(); total > mostTotal {
		return nil, data.Outline().Errorf(-1, "the weights add up to %.3g, and a map counts no more than %.3g rows: divide them all by one number", total, float64(mostTotal))
	}
	copiedValues := s.Positive.Total() * float64(data.Outline().Schema().Width())
	if !s.HasFractions && (s.Largest == 1 || s.Largest <= MostCopies && copiedValues <= mostCopiedValues) {
		return weighted.Repeat(ctx, func(row dataset.Row) int { return int(row.Part.RowWeights()[row.At]) })
	}
	if mean := s.Positive.Mean(); mean < 1 {
		weighted = weighted.Reweighted(func(part *dataset.Dataset, i int) float64 { return part.RowWeights()[i] / mean })
	}
	return weighted.Select(ctx, func(row dataset.Row) bool { return row.Part.RowWeights()[row.At] > 0 })
}

// NoneError is that of rows which all weigh nothing.
func NoneError(data *dataset.Dataset) error {
	return data.Errorf(-1, "every row has the weight 0: check "+option.RowWeights)
}

// Of returns the weight of row i, which is 1 if the rows have none.
func Of(data *dataset.Dataset, i int) float64 {
	if data.RowWeights() == nil {
		return 1
	}
	return data.RowWeights()[i]
}

// Count rounds a total weight to a number of rows. Only no weight at all gives none.
func Count(total float64) int {
	if total == 0 {
		return 0
	}
	return int(max(1, min(math.Round(total), mostTotal)))
}

// Summary describes the weights above 0. Its fields travel between ranks.
type Summary struct {
	Positive       exact.Sum
	Least, Largest float64
	HasFractions   bool
}

// Summarise takes rows that have weights.
func Summarise(ctx context.Context, data *dataset.Large) (*Summary, error) {
	s := &Summary{Least: math.Inf(1)}
	err := EachRow(ctx, data, func(part *dataset.Dataset, i, _ int) {
		weight := part.RowWeights()[i]
		if weight > 0 {
			s.Positive.Add(weight)
			s.Least = min(s.Least, weight)
			s.Largest = max(s.Largest, weight)
			s.HasFractions = s.HasFractions || weight != math.Floor(weight)
		}
	})
	if err != nil {
		return nil, err
	}
	return s, collective.Merge(ctx, data.Options().Ranks, s, func(other *Summary) {
		s.Positive.Merge(&other.Positive)
		s.Least = min(s.Least, other.Least)
		s.Largest = max(s.Largest, other.Largest)
		s.HasFractions = s.HasFractions || other.HasFractions
	})
}

// EachRow visits this rank's rows, each with its number among all.
func EachRow(ctx context.Context, data *dataset.Large, visit func(part *dataset.Dataset, i, number int)) error {
	first := 0
	for part, err := range data.Parts() {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		for i := range part.Len() {
			visit(part, i, data.Number(first+i))
		}
		first += part.Len()
	}
	return nil
}
