package smnn

import (
	"context"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/weights"
	"github.com/topolearn/topolearn/internal/exact"
)

// Whole weights of up to [weights.MostCopies] become copies while they add up to at most mostCopiedRows, or copiesPerRow times the rows.
const mostCopiedRows, copiesPerRow = 100_000, 4

func (c Config) classWeights() weights.Classes {
	return weights.Classes{Named: c.ClassWeights, Balanced: c.Balanced}
}

// weighed applies the class weights, and leaves out rows that weigh nothing. Small whole
// weights become that many copies, so that every choice is just as for a table that
// repeats its rows. Other weights are scaled to a mean of 1.
func weighed(ctx context.Context, data *dataset.Dataset, c Config) (*dataset.Dataset, error) {
	given, err := withClassWeights(ctx, data, c)
	if given == nil || err != nil {
		return data, err
	}
	var total exact.Sum
	for _, weight := range given {
		total.Add(weight)
	}
	mean := total.Mean()
	if mean == 0 {
		return nil, weights.NoneError(data)
	}
	areWhole := !slices.ContainsFunc(given, func(weight float64) bool { return weight != math.Floor(weight) })
	asCopies := areWhole && slices.Max(given) <= weights.MostCopies && (mean <= copiesPerRow || mean*float64(len(given)) <= mostCopiedRows)
	var rows []int
	var kept []float64
	for i, weight := range given {
		if asCopies {
			rows = append(rows, slices.Repeat([]int{i}, int(weight))...)
		} else if weight/mean > 0 {
			rows = append(rows, i)
			kept = append(kept, weight/mean)
		}
	}
	data, err = data.Subset(rows)
	if err != nil {
		return nil, err
	}
	return data.WithRowWeights(kept)
}

// withClassWeights returns each row's whole weight, or nil if nothing gives any.
func withClassWeights(ctx context.Context, data *dataset.Dataset, c Config) ([]float64, error) {
	factors, err := c.classWeights().Factors(ctx, data.Large())
	if err != nil {
		return nil, err
	}
	return weights.ByClass(data.Large(), factors).Whole().RowWeights(), nil
}
