package input

import (
	"github.com/topolearn/topolearn/engine/dataset"
	"github.com/topolearn/topolearn/engine/internal/scoring"
)

// The limits that docs/data.md states.
const (
	MaxColumns    = 1 << 20
	MaxLineBytes  = 64 << 20
	MaxClasses    = scoring.MostClasses
	MaxCategories = 10_000
	// MaxCells bounds what a header may declare.
	MaxCells = 1 << 34
	// The rows of a sparse file, its zeros if they are filled in, and a sheet's empty cells cost memory but no room in the file.
	MaxSparseRows    = 1 << 28
	MaxSparseCells   = dataset.MostExpandedCells
	MaxSheetCells    = 1 << 26
	MaxWorkbookBytes = 4 << 30
)

// CheckShape returns the rows and columns of an array, whose first axis is its rows.
func (in *File) CheckShape(shape []int) (rows, columns int, err error) {
	if len(shape) == 0 {
		return 0, 0, in.Errorf(0, "the array is a single value: give one with a row for each sample")
	}
	width := 1.0
	for _, length := range shape[1:] {
		width *= float64(max(length, 0))
	}
	switch {
	case shape[0] <= 0 || width == 0:
		return 0, 0, in.NoRows()
	case float64(shape[0])*width > MaxCells:
		return 0, 0, in.Errorf(0, "the shape %v has more than the limit of %d cells: if the file is sound, split it", shape, int64(MaxCells))
	case width > MaxColumns:
		return 0, 0, in.Errorf(0, "rows have %.0f columns and the limit is %d: give a row for each sample, or smaller images", width, MaxColumns)
	}
	return shape[0], int(width), nil
}
