// Package generation makes many rows from a map at once, within one limit, for
// both the command line and the C library.
package generation

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/topolearn/topolearn/engine/stm"
)

// mostValues limits the values of one call, which are all held in memory.
const mostValues = 1 << 27

// leastRowValues is what a narrow row counts for, since its point and its slice take room too.
const leastRowValues = 8

// CheckGrid refuses a map that has no points to generate from.
func CheckGrid(m *stm.Model) error {
	if m.Settings().Grid.Units() == 0 {
		return errors.New("only a map with a grid generates: train a SOM or an STM")
	}
	return nil
}

// CheckCount refuses more rows than one call may hold.
func CheckCount(m *stm.Model, rows int) error {
	most := mostValues / max(leastRowValues, len(m.Schema().Columns))
	if rows > most {
		return fmt.Errorf("%d rows are past the limit of %d for this model: ask for fewer at a time", rows, most)
	}
	return nil
}

// Rows returns the row that [stm.Model.GenerateSmoothed] gives for each point.
func Rows(ctx context.Context, m *stm.Model, points []stm.Point, smoothing float64) ([][]float64, error) {
	rows := make([][]float64, len(points))
	for i, point := range points {
		row, err := m.GenerateSmoothed(point, smoothing)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		rows[i] = row
	}
	return rows, nil
}
