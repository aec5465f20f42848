package prepare

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/topolearn/topolearn/engine/dataset"
)

// Usable returns the rows that can train a model: under MissingDrop, those with
// no missing value. Close the result if it is not data itself.
func Usable(ctx context.Context, data *dataset.Large) (*dataset.Large, error) {
	if data.Outline().Schema().Missing != dataset.MissingDrop {
		return data, nil
	}
	var values []float64
	found := false
	usable, err := data.Select(ctx, func(row dataset.Row) bool {
		values = row.Part.Row(values, row.At)
		complete := !slices.ContainsFunc(values, math.IsNaN)
		found = found || complete
		return complete
	})
	if !found && errors.As(err, new(*dataset.Error)) {
		return nil, data.Outline().Errorf(-1, "every row lacks a value: leave out the empty columns, or fill them with their mean")
	}
	return usable, err
}
