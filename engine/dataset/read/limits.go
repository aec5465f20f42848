package read

import "github.com/topolearn/topolearn/engine/internal/scoring"

// The limits that docs/data.md states.
const (
	maxColumns    = 1 << 20
	maxLineBytes  = 64 << 20
	maxClasses    = scoring.MostClasses
	maxCategories = 10_000
	// maxCells bounds what a header may declare.
	maxCells = 1 << 34
	// The empty cells of a sparse file or a sheet cost memory but no room in the file.
	maxSparseCells   = 1 << 30
	maxSheetCells    = 1 << 26
	maxWorkbookBytes = 4 << 30
)

// checkShape returns the rows and columns of an array, whose first axis is its rows.
func (in *input) checkShape(shape []int) (rows, columns int, err error) {
	if len(shape) == 0 {
		return 0, 0, in.errorf(0, "the array is a single value: give one with a row for each sample")
	}
	width := 1.0
	for _, length := range shape[1:] {
		width *= float64(max(length, 0))
	}
	switch {
	case shape[0] <= 0 || width == 0:
		return 0, 0, in.noRows()
	case float64(shape[0])*width > maxCells:
		return 0, 0, in.errorf(0, "the shape %v has more than the limit of %d cells: if the file is sound, split it", shape, int64(maxCells))
	case width > maxColumns:
		return 0, 0, in.errorf(0, "rows have %.0f columns and the limit is %d: give a row for each sample, or smaller images", width, maxColumns)
	}
	return shape[0], int(width), nil
}
