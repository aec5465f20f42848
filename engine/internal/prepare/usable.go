package prepare

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
)

// IsEmpty reports a row with no values at all, of which no model can say anything.
func IsEmpty(row []float64) bool {
	return !slices.ContainsFunc(row, func(value float64) bool { return !math.IsNaN(value) })
}

// IsUsable reports whether a row can train a model: it has some value, and lacks
// none that the rule for missing values would not fill in.
func IsUsable(rule dataset.Missing, row []float64) bool {
	if rule.Fills() {
		return !IsEmpty(row)
	}
	return !slices.ContainsFunc(row, math.IsNaN)
}

// Usable returns the rows that can train a model. Close the result if it is not data itself.
func Usable(ctx context.Context, data *dataset.Large) (*dataset.Large, error) {
	rule := data.Outline().Schema().Missing
	if !data.MayLack() {
		return data, nil
	}
	var values []float64
	found := false
	usable, err := data.Select(ctx, func(row dataset.Row) bool {
		keep := false
		if row.Part.IsSparse() {
			// Most rows are seen to be whole without filling their zeros in.
			_, values = row.Part.SparseRow(values, row.At)
			keep = !slices.ContainsFunc(values, math.IsNaN)
		}
		if !keep {
			values = row.Part.Row(values, row.At)
			keep = IsUsable(rule, values)
		}
		found = found || keep
		return keep
	})
	switch {
	case found || !errors.As(err, new(*dataset.Error)):
		return usable, err
	case rule.Fills():
		return nil, data.Outline().Errorf(-1, "no row has a value: choose other columns")
	}
	return nil, data.Outline().Errorf(-1, "every row lacks a value: leave out the empty columns, or keep the gaps")
}
