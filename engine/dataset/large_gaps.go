package dataset

import (
	"context"
	"math"
	"slices"

	"github.com/topolearn/topolearn/internal/collective"
)

// Gaps counts the missing values in each column, on all ranks together. It is nil
// if there are none, and then costs no pass unless some rows were left out.
func (l *Large) Gaps(ctx context.Context) ([]int, error) {
	if !l.outline.gaps {
		return nil, nil
	}
	counts, err := l.ownGaps(ctx)
	if err != nil {
		return nil, err
	}
	err = collective.Merge(ctx, l.options.Ranks, counts, func(other []int) {
		for j, count := range other {
			counts[j] += count
		}
	})
	if err != nil || slices.Max(counts) == 0 {
		return nil, err
	}
	return counts, nil
}

func (l *Large) ownGaps(ctx context.Context) ([]int, error) {
	counts := make([]int, len(l.outline.schema.Columns))
	values := make([]float64, len(counts))
	return counts, l.eachRow(ctx, func(row Row) bool {
		if !row.Part.needsCheck(values, row.At) {
			return true
		}
		values = row.Part.Row(values, row.At)
		for j, value := range values {
			if math.IsNaN(value) {
				counts[j]++
			}
		}
		return true
	})
}

// MayLack is false if no row lacks a value, which was found as the rows came in.
func (l *Large) MayLack() bool { return l.outline.gaps }

// hasEmptyColumn reports whether some column has no value in any row.
func (d *Dataset) hasEmptyColumn() bool {
	if !d.gaps {
		return false
	}
	// Rows in memory cannot fail to be read.
	counts, _ := d.Large().ownGaps(context.Background())
	return slices.Contains(counts, d.rows)
}
